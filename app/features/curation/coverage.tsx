import type { SerializeFrom } from "@remix-run/node";
import { Card, formatDay, type TableColumn } from "#app/ui/index.ts";
import type { Coverage, coverageTrend } from "#catalog/stewardship";
import { countOf, formatCompact, formatDuration, formatNumber } from "#catalog/util/format.ts";
import { startOfDay } from "#catalog/util/time.ts";

type Trend = SerializeFrom<ReturnType<typeof coverageTrend>>;
type Measure = keyof Coverage["shares"];

/** Rounded down, so that 100% means that nothing is left. */
const percent = (share: number) => `${Math.floor(share * 100 + 1e-9)}%`;

interface CoverageTilesProps {
  coverage: Coverage;
  trend?: Trend;
  /** On an owner's page everything has an owner, so that tile is left out. */
  ofOwner?: boolean;
}

export function CoverageTiles({ coverage, trend = [], ofOwner }: CoverageTilesProps) {
  const { assets, columns, byUse } = coverage;
  const of = (lacking: number, whole: number, noun: string) =>
    `${formatNumber(whole - lacking)} of ${countOf(whole, noun)}`;
  const tiles: [Measure, string, string][] = [
    [
      "described",
      byUse ? "Described, weighted by use" : "Described",
      of(coverage.undescribed, assets, "asset"),
    ],
    ["owned", byUse ? "Owned, weighted by use" : "Owned", of(coverage.unowned, assets, "asset")],
    ["columns", "Columns described", of(coverage.undescribedColumns, columns, "column")],
  ];
  return (
    <div className="grid auto-cols-fr gap-3 md:grid-flow-col">
      {tiles
        .filter(([measure]) => !ofOwner || measure !== "owned")
        .map(([measure, title, count]) => (
          <Card key={measure}>
            <div className="flex items-end justify-between gap-3">
              <div className="shrink-0">
                <h2 className="text-muted text-xs">{title}</h2>
                <p className="font-semibold text-2xl tabular-nums tracking-tight">
                  {percent(coverage.shares[measure])}
                </p>
                <p className="text-muted text-xs">{count}</p>
              </div>
              <TrendLine trend={trend} measure={measure} />
            </div>
          </Card>
        ))}
    </div>
  );
}

function TrendLine({ trend, measure }: { trend: Trend; measure: Measure }) {
  const [first, last] = [trend[0], trend.at(-1)];
  if (!first || !last) return null;
  if (first === last) return <p className="text-right text-muted text-xs">A trend shows from tomorrow</p>;

  const values = trend.map((point) => point[measure]);
  const lowest = Math.min(...values);
  // At least five points tall, so that a flat line stays flat.
  const range = Math.max(0.05, Math.max(...values) - lowest);
  const x = (day: string) =>
    (100 * (startOfDay(day) - startOfDay(first.day))) / (startOfDay(last.day) - startOfDay(first.day));
  const points = trend.map((point) => `${x(point.day)},${38 - (36 * (point[measure] - lowest)) / range}`);
  const gain = Math.round(100 * (last[measure] - first[measure]));
  const change = gain === 0 ? "No change" : `${gain > 0 ? "+" : "−"}${countOf(Math.abs(gain), "point")}`;
  return (
    <figure
      className="min-w-0 max-w-44 flex-1"
      title={`Since ${formatDay(first.day)}, without restricted datasets`}
    >
      <svg
        role="img"
        aria-label={`${change} since ${formatDay(first.day)}`}
        viewBox="0 0 100 40"
        preserveAspectRatio="none"
        className="h-10 w-full"
      >
        <polyline
          points={points.join(" ")}
          vectorEffect="non-scaling-stroke"
          strokeWidth={2}
          strokeLinejoin="round"
          className="fill-none stroke-sun"
        />
      </svg>
      <figcaption className="text-right text-muted text-xs">
        {change} in {formatDuration(startOfDay(last.day) - startOfDay(first.day))}
      </figcaption>
    </figure>
  );
}

function Meter({ share }: { share: number }) {
  return (
    <span className="inline-flex items-center gap-2 align-top">
      <span aria-hidden className="h-1.5 w-14 overflow-clip rounded-full bg-line max-sm:hidden">
        <span className="block h-full bg-sun" style={{ width: percent(share) }} />
      </span>
      <span className="w-9 text-right">{percent(share)}</span>
    </span>
  );
}

/** The figures of a table whose rows are datasets or owners. */
export const COVERAGE_COLUMNS: TableColumn<Coverage>[] = [
  { header: "Assets", numeric: true, wideOnly: true, cell: ({ assets }) => formatNumber(assets) },
  { header: "Reads, 30 days", numeric: true, wideOnly: true, cell: ({ reads }) => formatCompact(reads) },
  { header: "Described", numeric: true, cell: ({ shares }) => <Meter share={shares.described} /> },
  {
    header: "Columns",
    numeric: true,
    wideOnly: true,
    cell: ({ shares }) => <Meter share={shares.columns} />,
  },
];
