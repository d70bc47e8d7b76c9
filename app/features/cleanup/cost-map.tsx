import type { SerializeFrom } from "@remix-run/node";
import { useNavigate } from "@remix-run/react";
import { assetPath, withParams } from "#app/paths.ts";
import type { readCostSummary, Share } from "#catalog/cleanup";
import { formatMoney, formatNumber } from "#catalog/util/format.ts";
import type { layOutTreemap } from "./treemap.server.ts";
import { SHARE_LOOKS } from "./verdicts.tsx";

interface Props extends Pick<ReturnType<typeof readCostSummary>, "totals" | "currency"> {
  tiles: SerializeFrom<ReturnType<typeof layOutTreemap>>;
}

/** For sighted mouse users only. The legend and the queue's filters offer the same by keyboard. */
export function CostMap({ tiles, totals, currency }: Props) {
  const navigate = useNavigate();
  const shares = (Object.keys(SHARE_LOOKS) as Share[]).filter((share) => totals[share].assetCount > 0);
  return (
    <div className="space-y-3">
      {tiles.length > 0 && (
        <div aria-hidden className="relative -mx-px h-56">
          {tiles.map(({ name, dataset, share, cost, box: { left, top, width, height } }) => {
            const { label, colour } = SHARE_LOOKS[share];
            const isCandidate = share === "unused" || share === "dead-end";
            return (
              <button
                type="button"
                tabIndex={-1}
                key={name + share}
                title={`${name}: ${label.toLowerCase()}, ${formatMoney(cost, currency)} a month`}
                onClick={() =>
                  navigate(
                    isCandidate
                      ? `${withParams("", { dataset: name, verdict: share })}#queue`
                      : assetPath(name),
                  )
                }
                className="@container absolute flex flex-col overflow-hidden rounded border border-surface text-left text-xs hover:brightness-95"
                style={{
                  left: `${left}%`,
                  top: `${top}%`,
                  width: `${width}%`,
                  height: `${height}%`,
                  background: `color-mix(in srgb, ${colour} ${isCandidate ? 42 : 22}%, var(--color-surface))`,
                }}
              >
                {height > 17 && (
                  <span className="@max-[3.5rem]:hidden w-full px-1.5 pt-1">
                    <span className="block truncate font-medium font-mono">{dataset}</span>
                    {formatMoney(cost, currency)}
                  </span>
                )}
              </button>
            );
          })}
        </div>
      )}
      <ul aria-label="Monthly cost by verdict" className="flex flex-wrap gap-x-5 gap-y-1 text-xs">
        {shares.map((share) => (
          <li key={share} className="flex items-center gap-1.5">
            <span
              aria-hidden
              className="size-2.5 rounded-xs opacity-70"
              style={{ background: SHARE_LOOKS[share].colour }}
            />
            {SHARE_LOOKS[share].label}
            <span className="text-muted tabular-nums">
              {formatNumber(totals[share].assetCount)} ·{" "}
              {formatMoney(Math.max(0, totals[share].cost), currency)}
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}
