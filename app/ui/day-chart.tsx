import { DAY, startOfDay } from "#catalog/util/time.ts";

interface DayChartProps {
  label: string;
  /** Oldest first. */
  points: { day: string; value: number }[];
  /** The day on which the chart ends. */
  until: string;
  format(value: number): string;
  /** Bars count what happened on each day; steps show a level that holds until it changes. */
  shape: "bars" | "steps";
  /** Drawn as a line. Bars that pass it stand out. */
  limit?: number;
}

const HEIGHT = 100;

/** Plain SVG, so that it needs no script and follows the theme. */
export function DayChart({ label, points, until, format, shape, limit }: DayChartProps) {
  const from = points[0]?.day ?? until;
  const x = (day: string) => (startOfDay(day) - startOfDay(from)) / DAY;
  const width = x(until) + 1;
  const highest = Math.max(limit ?? 0, ...points.map(({ value }) => value));
  const y = (value: number) => HEIGHT - (value / (highest || 1)) * (HEIGHT - 2);
  const spans = points.map((point, index) => {
    const next = points[index + 1];
    return {
      ...point,
      start: x(point.day),
      end: shape === "bars" ? x(point.day) + 0.8 : next ? x(next.day) : width,
    };
  });
  const outline = `M${spans.map(({ start, end, value }) => `${start},${y(value)}H${end}`).join("L")}`;

  return (
    <figure className="text-muted text-xs tabular-nums">
      <div className="border-b border-dashed pb-0.5">{format(highest)}</div>
      <svg
        role="img"
        aria-label={label}
        viewBox={`0 0 ${width} ${HEIGHT}`}
        preserveAspectRatio="none"
        className="h-28 w-full border-b"
      >
        {spans.map(({ day, value, start, end }) => (
          <rect
            key={day}
            x={start}
            y={y(value)}
            width={end - start}
            height={HEIGHT - y(value)}
            shapeRendering={shape === "steps" ? "crispEdges" : undefined}
            className={
              shape === "bars"
                ? value > (limit ?? value)
                  ? "fill-bad"
                  : "fill-sun hover:fill-accent"
                : "fill-sun/15 hover:fill-sun/40"
            }
          >
            <title>{`${day}: ${format(value)}`}</title>
          </rect>
        ))}
        {shape === "steps" && spans.length > 0 && (
          <path
            d={outline}
            vectorEffect="non-scaling-stroke"
            strokeWidth={2}
            className="pointer-events-none fill-none stroke-sun"
          />
        )}
        {limit !== undefined && (
          <path
            d={`M0,${y(limit)}H${width}`}
            vectorEffect="non-scaling-stroke"
            strokeDasharray="4 3"
            className="stroke-bad"
          />
        )}
      </svg>
      <figcaption className="flex justify-between pt-1">
        <span>{from}</span>
        {until !== from && <span>{until}</span>}
      </figcaption>
    </figure>
  );
}
