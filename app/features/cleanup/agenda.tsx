import { Link, useHref } from "@remix-run/react";
import clsx from "clsx";
import { Download } from "lucide-react";
import { useEffect, useRef } from "react";
import { assetPath } from "#app/paths.ts";
import { buttonClass, Card, Stat, StatRow, Table, Unknown } from "#app/ui/index.ts";
import { STATUSES, tally } from "#catalog/model/decisions.ts";
import { formatMoney } from "#catalog/util/format.ts";
import type { SessionData } from "./session-card.tsx";
import { StatusBadge } from "./verdicts.tsx";

export function Agenda({ agenda, current, currency }: SessionData) {
  const list = useRef<HTMLOListElement>(null);
  const position = current?.position;
  useEffect(() => {
    const row = list.current?.querySelector<HTMLElement>(`[data-position="${position}"]`);
    if (row) list.current?.scrollTo({ top: row.offsetTop - 160 });
  }, [position]);

  return (
    <Card flush title="Agenda">
      <ol ref={list} className="relative max-h-[32rem] overflow-y-auto text-xs">
        {agenda.map((item, index) => (
          <li
            key={item.position}
            data-position={item.position}
            className={clsx(index > 0 && agenda[index - 1]?.groupNumber !== item.groupNumber && "border-t")}
          >
            <Link
              replace
              to={`?at=${item.position}`}
              title={item.name}
              aria-current={item.position === position ? "step" : undefined}
              className={clsx(
                "flex h-8 items-center justify-between gap-2 px-4 -outline-offset-2",
                item.position === position ? "bg-accent-soft" : "hover:bg-sunken",
              )}
            >
              <span className="truncate font-mono">{item.shortName}</span>
              {item.status !== "undecided" ? (
                <StatusBadge {...item} />
              ) : (
                <span className="text-muted tabular-nums">{formatMoney(item.cost, currency)}</span>
              )}
            </Link>
          </li>
        ))}
      </ol>
    </Card>
  );
}

const TALLY_LABELS = {
  keep: "Kept",
  drop: "To drop",
  ask: "Asked",
  defer: "Deferred",
  "called-off": "Called off",
};

export function Minutes({ id, agenda, currency, closedAt }: SessionData) {
  const address = useHref(`/api/v1/cleanup/reviews/${id}/minutes`);
  const download = (format: string, label: string) => (
    <a download href={`${address}?format=${format}`} className={buttonClass({ small: true })}>
      <Download aria-hidden /> {label}
    </a>
  );
  return (
    <Card
      flush
      title="Minutes"
      actions={
        <>
          {download("md", "Markdown")}
          {download("csv", "CSV")}
        </>
      }
    >
      <div className="border-b px-4 py-3">
        <StatRow>
          {(Object.keys(TALLY_LABELS) as (keyof typeof TALLY_LABELS)[]).map((status) => {
            const { items, cost } = tally(agenda, status);
            if (status === "called-off" && items.length === 0) return null;
            return (
              <Stat key={status} label={TALLY_LABELS[status]} note={`${formatMoney(cost, currency)} a month`}>
                {items.length}
              </Stat>
            );
          })}
        </StatRow>
      </div>
      <Table
        label="Decisions"
        rows={STATUSES.flatMap((status) => tally(agenda, status).items)}
        rowKey={({ position }) => position}
        columns={[
          {
            header: "Asset",
            className: "w-3/5 md:w-1/3",
            cell: ({ name, dataset, shortName, position }) => (
              <Link
                to={closedAt ? assetPath(name, "cleanup") : `?at=${position}`}
                className="wrap-anywhere font-mono hover:text-accent"
              >
                {dataset}.<wbr />
                {shortName}
              </Link>
            ),
          },
          {
            header: "Decision",
            cell: (item) => (item.status === "undecided" ? <Unknown /> : <StatusBadge {...item} />),
          },
          {
            header: "Reason",
            wideOnly: true,
            className: "wrap-anywhere text-muted",
            cell: ({ outcome, note }) => outcome?.reason ?? note,
          },
          { header: "By", wideOnly: true, cell: ({ outcome }) => outcome?.by },
          { header: "A month", numeric: true, cell: ({ cost }) => formatMoney(cost, currency) },
        ]}
      />
    </Card>
  );
}
