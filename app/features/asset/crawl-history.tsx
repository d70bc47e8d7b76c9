import type { SerializeFrom } from "@remix-run/node";
import { Card, DayChart, Time } from "#app/ui/index.ts";
import type { readHistory } from "#catalog/inventory";
import type { AssetEvent } from "#catalog/store";
import { formatBytes, formatNumber } from "#catalog/util/format.ts";
import { STATUSES } from "./badges.tsx";
import { ColumnChanges } from "./column-changes.tsx";

type History = SerializeFrom<ReturnType<typeof readHistory>>;

const MEASURES = [
  { title: "Rows", field: "rowCount", format: formatNumber },
  { title: "Size", field: "sizeBytes", format: formatBytes },
] as const;

export function SizeCharts({ sizes, today }: Pick<History, "sizes"> & { today: string }) {
  if (!sizes.some(({ rowCount, sizeBytes }) => rowCount || sizeBytes)) return null;
  const isFirstDay = sizes[0]?.day === today;
  return (
    <div className="grid gap-4 md:grid-cols-2">
      {MEASURES.map(({ title, field, format }) => {
        const points = sizes.flatMap(({ day, [field]: value }) => (value === null ? [] : { day, value }));
        return (
          <Card key={field} title={title}>
            {isFirstDay ? (
              <p className="text-muted">
                <span className="font-semibold text-ink">{format(points[0]?.value ?? 0)}</span> today. A chart
                appears after the next day's crawl.
              </p>
            ) : (
              <DayChart
                shape="steps"
                label={`${title} by day`}
                points={points}
                until={today}
                format={format}
              />
            )}
          </Card>
        );
      })}
    </div>
  );
}

export function WarehouseEvents({ events, firstSeenAt }: Omit<History, "sizes">) {
  const row = "grid gap-x-4 px-4 py-2.5 text-[13px] sm:grid-cols-[7rem_minmax(0,1fr)]";
  return (
    <Card flush title="Changes in the warehouse">
      <ol className="divide-y">
        {events.items.map((event) => (
          <li key={event.id} className={row}>
            <span className="text-muted">
              <Time at={event.at} />
            </span>
            <EventText event={event} />
          </li>
        ))}
        <li className={row}>
          <span className="text-muted">
            <Time at={firstSeenAt} />
          </span>
          First seen by a crawl
        </li>
      </ol>
    </Card>
  );
}

function EventText({ event }: { event: AssetEvent }) {
  switch (event.type) {
    case "schema":
      return <ColumnChanges changes={event.changes} />;
    case "deprecated":
      return (
        <p>
          Deprecated by the label <span className="wrap-anywhere font-mono">{event.label}</span>
        </p>
      );
    case "renamed":
      return (
        <p>
          Renamed from <span className="wrap-anywhere font-mono">{event.from}</span>
        </p>
      );
    case "status":
      return (
        <p>
          {STATUSES[event.from].label} → <span className="font-medium">{STATUSES[event.to].label}</span>
        </p>
      );
  }
}
