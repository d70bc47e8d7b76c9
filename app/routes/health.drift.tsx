import { useLoaderData } from "@remix-run/react";
import { CircleCheck, FileCode } from "lucide-react";
import { z } from "zod";
import { Badge, ButtonLink, Card, EmptyState, Pagination, Time } from "#app/ui/index.ts";
import { countDrift, pageOfDrift } from "#catalog/declared";
import { isMonitored } from "#catalog/health";
import { DRIFT_KINDS, DRIFT_TITLES, type DriftFinding } from "#catalog/model/declared.ts";
import { countOf } from "#catalog/util/format.ts";
import { AssetLink } from "../features/asset/asset-link.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(({ catalog, query, paging }) => {
  const { kind } = query(z.object({ kind: z.enum(DRIFT_KINDS).optional() }));
  const counted = countDrift(catalog);
  return {
    ...pageOfDrift(catalog, { kind, ...paging(50) }),
    kind,
    kinds: DRIFT_KINDS.map((kind) => ({
      kind,
      count: counted.reduce((sum, row) => sum + (row.kind === kind ? row.count : 0), 0),
    })).filter(({ count }) => count > 0),
    isCompared: isMonitored(catalog, "drift"),
  };
});

export const meta = pageTitle("Drift");

function Finding({ asset, kind, severity, message, advice, file, since }: DriftFinding) {
  return (
    <li className="grid gap-x-4 gap-y-1 px-4 py-3 text-[13px] md:grid-cols-[minmax(0,1fr)_minmax(0,2fr)_auto]">
      <div className="flex flex-wrap content-start items-start gap-x-2 gap-y-1 md:flex-col">
        <AssetLink asset={asset} />
        <Badge tone={severity === "error" ? "bad" : "warn"}>{DRIFT_TITLES[kind]}</Badge>
      </div>
      <div className="wrap-anywhere">
        <p>{message}</p>
        <p className="text-muted">{advice}</p>
        {file && <p className="mt-0.5 font-mono text-muted text-xs">{file}</p>}
      </div>
      <p className="text-muted text-xs md:w-36 md:text-right">
        Found <Time at={since} />
      </p>
    </li>
  );
}

export default function Drift() {
  const { total, items, kind, kinds, isCompared } = useLoaderData<typeof loader>();
  const filters = kinds.map((it) => (
    <ButtonLink
      key={it.kind}
      small
      to={it.kind === kind ? "." : `?kind=${it.kind}`}
      variant={it.kind === kind ? "primary" : undefined}
      aria-current={it.kind === kind}
    >
      {DRIFT_TITLES[it.kind]} <span className="tabular-nums">{it.count}</span>
    </ButtonLink>
  ));
  return (
    <Card
      flush
      title={countOf(total, "finding")}
      description="Where the code and the warehouse disagree."
      actions={filters}
    >
      {total > 0 ? (
        <ul className="divide-y">
          {items.map((finding) => (
            <Finding key={`${finding.asset.id} ${finding.kind}`} {...finding} />
          ))}
        </ul>
      ) : isCompared ? (
        <EmptyState icon={CircleCheck} title={kind ? "No drift of this kind" : "No drift"}>
          As far as the crawls have seen, the warehouse is as declared.
        </EmptyState>
      ) : (
        <EmptyState icon={FileCode} title="Not monitored">
          Drift takes two sources: dbt or Dagster, and the warehouse in which it builds its tables.
        </EmptyState>
      )}
      <Pagination total={total} />
    </Card>
  );
}
