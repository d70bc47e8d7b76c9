import { Link } from "@remix-run/react";
import clsx from "clsx";
import type { FindingKind } from "#catalog/sensitivity";
import { formatNumber } from "#catalog/util/format.ts";

const KINDS = [
  {
    kind: "exposed",
    title: "Unprotected copies",
    meaning:
      "They hold the values of a policy-tagged column, and have no policy tag. Tag them in BigQuery, or stop copying.",
  },
  {
    kind: "personal",
    title: "Possibly personal data",
    meaning:
      "Their name, type or description suggests it. A tag that you accept follows the value downstream.",
  },
] as const;

export function KindSwitch({ current, open }: { current: FindingKind; open: Record<FindingKind, number> }) {
  return (
    <nav aria-label="Findings" className="grid gap-3 sm:grid-cols-2">
      {KINDS.map(({ kind, title, meaning }) => (
        <Link
          key={kind}
          to={`?kind=${kind}`}
          aria-current={kind === current ? "page" : undefined}
          className={clsx(
            "rounded-lg border bg-surface p-4",
            kind === current ? "border-accent" : "hover:bg-sunken",
          )}
        >
          <span className="flex items-baseline justify-between gap-3 font-semibold">
            {title}
            <span
              className={clsx("text-lg tabular-nums", kind === "exposed" && open.exposed > 0 && "text-bad")}
            >
              {formatNumber(open[kind])}
            </span>
          </span>
          <span className="mt-1 block text-[13px] text-muted">{meaning}</span>
        </Link>
      ))}
    </nav>
  );
}
