import { ChevronDown, ChevronUp } from "lucide-react";
import { countOf } from "#catalog/util/format.ts";
import { CardFrame, CardHeader } from "./card-frame.tsx";
import { HEIGHTS } from "./graph-scene.ts";
import { type DatasetGroup, type Grouping, MAP_BOX_WIDTH, NAMED_WHEN_FOLDED } from "./map-scene.ts";
import { FittedName } from "./shorten.tsx";

interface FoldedCardProps {
  group: DatasetGroup;
  by: Grouping;
  faded: boolean;
  onUnfold(): void;
}

/** A project or layer, with the names of its busiest datasets. A click anywhere on it unfolds it. */
export function FoldedCard({ group: { name, layer, datasets }, by, faded, onUnfold }: FoldedCardProps) {
  const tables = datasets.reduce((sum, { assetCount }) => sum + assetCount, 0);
  return (
    <CardFrame layer={layer} faded={faded}>
      <CardHeader
        title={`Unfold ${name}`}
        aria-expanded={false}
        width={MAP_BOX_WIDTH}
        above={by === "layer" ? "Layer" : "Project"}
        name={name}
        marks={<span className="shrink-0">{countOf(tables, "asset")}</span>}
        className="after:absolute after:inset-0"
        onClick={onUnfold}
      />
      <ul className="px-4 font-mono text-muted text-xs" style={{ lineHeight: `${HEIGHTS.row}px` }}>
        {datasets.slice(0, NAMED_WHEN_FOLDED).map(({ id, dataset }) => (
          <li key={id} className="truncate">
            <FittedName name={dataset} room={MAP_BOX_WIDTH - 32} size={12} />
          </li>
        ))}
      </ul>
      <p
        style={{ height: HEIGHTS.footer }}
        className="flex items-center gap-0.5 border-t px-4 text-[11px] text-accent"
      >
        {countOf(datasets.length, "dataset")}
        <ChevronDown aria-hidden className="size-3" />
      </p>
    </CardFrame>
  );
}

export function FrameTitle({ group: { name }, onFold }: { group: DatasetGroup; onFold(): void }) {
  return (
    <button
      type="button"
      title={`Fold ${name}`}
      aria-expanded
      className="flex size-full items-center gap-1 whitespace-nowrap rounded bg-sunken px-1 font-mono font-semibold text-[13px] hover:text-accent"
      onClick={onFold}
    >
      <FittedName name={name} room={MAP_BOX_WIDTH - 26} size={13} />
      <ChevronUp aria-hidden className="size-3.5 shrink-0 text-muted" />
    </button>
  );
}
