import { Link } from "@remix-run/react";
import clsx from "clsx";
import type { Health, SignalState } from "#catalog/health";
import { SIGNAL_TITLES, type Signal } from "#catalog/model/signals.ts";
import { countOf, formatBytes } from "#catalog/util/format.ts";
import { LIGHTS, LightIcon } from "./lights.tsx";

const WORDS: Record<Signal, { green: string; none: string }> = {
  crawls: { green: "Every source was read", none: "No crawl has ended yet" },
  freshness: { green: "No table is late", none: "Needs a job log, limits or recent checks" },
  volume: { green: "No sudden change", none: "Needs crawls of a warehouse on two days" },
  tests: { green: "No test fails", none: "Needs recent results from dbt or Great Expectations" },
  runs: { green: "No job fails", none: "Needs a job log, or recent runs from a tool" },
  drift: { green: "As declared", none: "Needs both a warehouse and dbt or Dagster" },
  upstream: { green: "Sources and warehouse agree", none: "Onboard a table" },
  spend: { green: "Within the daily limit", none: "Set a daily limit" },
};

interface Bar {
  day: string;
  label: string;
  /** From the bottom up. */
  parts: { value: number; fill: string }[];
}

const HEIGHT = 32;

function Trend({ bars, line }: { bars: Bar[]; line?: number }) {
  const totalOf = (parts: Bar["parts"]) => parts.reduce((sum, { value }) => sum + value, 0);
  const scale = (HEIGHT - 1) / Math.max(line ?? 3, ...bars.map(({ parts }) => totalOf(parts)));
  return (
    <svg
      aria-hidden
      viewBox={`0 0 ${bars.length || 1} ${HEIGHT}`}
      preserveAspectRatio="none"
      className="mt-auto h-9 w-full pt-1"
    >
      {bars.map(({ day, label, parts }, x) => (
        <g key={day}>
          <title>{`${day}: ${label}`}</title>
          <rect x={x} y={HEIGHT - 2} width={0.75} height={2} className="fill-line-strong" />
          {parts.map(({ value, fill }, index) => (
            <rect
              key={fill}
              x={x}
              y={HEIGHT - totalOf(parts.slice(0, index + 1)) * scale}
              width={0.75}
              height={value * scale}
              className={fill}
            />
          ))}
        </g>
      ))}
      {line && (
        <path
          d={`M0,${HEIGHT - line * scale}H${bars.length}`}
          vectorEffect="non-scaling-stroke"
          strokeDasharray="3 3"
          className="stroke-muted"
        />
      )}
    </svg>
  );
}

const alertBars = ({ trend }: SignalState): Bar[] =>
  trend.map(({ day, red, amber }) => ({
    day,
    label: countOf(red + amber, "alert"),
    parts: [
      { value: red, fill: "fill-bad" },
      { value: amber, fill: "fill-sun" },
    ],
  }));

const spendBars = ({ days, limitBytes }: Health["spend"]): Bar[] =>
  days.map(({ day, bytes }) => ({
    day,
    label: formatBytes(bytes),
    parts: [{ value: bytes, fill: bytes > (limitBytes ?? bytes) ? "fill-bad" : "fill-line-strong" }],
  }));

export function SignalTiles({ health, chosen }: { health: Health; chosen?: Signal }) {
  const { spend } = health;
  return (
    <ul
      aria-label="Signals"
      className="grid grid-cols-2 gap-3 md:grid-cols-4 xl:auto-cols-fr xl:grid-flow-col xl:grid-cols-none"
    >
      {health.signals.map((state) => {
        const { signal, light, red, amber } = state;
        const isTroubled = light === "red" || light === "amber";
        return (
          <li key={signal}>
            <Link
              to={signal === chosen ? "/health" : `/health?signal=${signal}`}
              preventScrollReset
              aria-current={signal === chosen || undefined}
              className={clsx(
                "flex h-full flex-col gap-1 rounded-lg border bg-surface p-3 hover:border-line-strong",
                signal === chosen && "ring-2 ring-accent",
              )}
            >
              <span className="flex items-center justify-between gap-2 font-semibold text-[13px]">
                {SIGNAL_TITLES[signal]}
                <LightIcon light={light} className="size-5" />
              </span>
              {light === "none" && <span className="font-medium text-[13px]">{LIGHTS.none.label}</span>}
              <span
                className={
                  isTroubled ? clsx("font-semibold text-[15px]", LIGHTS[light].text) : "text-muted text-xs"
                }
              >
                {isTroubled ? countOf(red + amber, "alert") : WORDS[signal][light]}
              </span>
              {signal === "spend" && spend.days.length > 0 ? (
                <Trend bars={spendBars(spend)} line={spend.limitBytes ?? undefined} />
              ) : (
                <Trend bars={alertBars(state)} />
              )}
            </Link>
          </li>
        );
      })}
    </ul>
  );
}
