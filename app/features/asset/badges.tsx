import { BadgeCheck } from "lucide-react";
import { useCallback } from "react";
import { Badge, type Tone } from "#app/ui/index.ts";
import type { AssetProfile, AssetStatus } from "#catalog/model/asset.ts";
import { useShell } from "../shell/shell-data.ts";

const SERIES_COUNT = 6;

/** A CSS colour for each configured layer, the same wherever the layer is drawn. */
export function useLayerColour(): (layer: string | null) => string {
  const { layers } = useShell();
  return useCallback(
    (layer) => {
      const index = layers.indexOf(layer ?? "");
      return index < 0 ? "var(--color-line-strong)" : `var(--color-series-${(index % SERIES_COUNT) + 1})`;
    },
    [layers],
  );
}

export function LayerDot({ layer }: { layer: string | null }) {
  return (
    <span
      aria-hidden
      className="inline-block size-2 shrink-0 rounded-full"
      style={{ background: useLayerColour()(layer) }}
    />
  );
}

export function LayerBadge({ layer }: { layer: string | null }) {
  if (!layer) return null;
  return (
    <Badge title="Layer">
      <LayerDot layer={layer} />
      {layer}
    </Badge>
  );
}

export const STATUSES: Record<AssetStatus, { label: string; tone: Tone }> = {
  present: { label: "Present", tone: "good" },
  missing: { label: "Missing", tone: "bad" },
  unreachable: { label: "Unreachable", tone: "warn" },
  "out-of-scope": { label: "No longer crawled", tone: "neutral" },
  declared: { label: "Declared only", tone: "info" },
};

/** Every dashboard has the status "declared", so it gets no mark for that. */
export function statusMarkOf({ status, kind }: Pick<AssetProfile, "status" | "kind">) {
  if (status === "present" || (kind === "dashboard" && status === "declared")) return undefined;
  if (kind === "dashboard" && status === "out-of-scope")
    return { ...STATUSES[status], label: "No longer seen" };
  return STATUSES[status];
}

/** The signals that should be seen before anyone relies on an asset. Most assets have none. */
export function TrustBadges({
  asset,
}: {
  asset: Pick<AssetProfile, "status" | "kind" | "certified" | "deprecation">;
}) {
  const mark = statusMarkOf(asset);
  return (
    <>
      {mark && <Badge tone={mark.tone}>{mark.label}</Badge>}
      {asset.deprecation && <Badge tone="warn">Deprecated</Badge>}
      {asset.certified && (
        <Badge tone="good">
          <BadgeCheck aria-hidden /> Certified
        </Badge>
      )}
    </>
  );
}
