import { Link } from "@remix-run/react";
import { Waypoints } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { withParams } from "#app/paths.ts";
import { Choice } from "#app/ui/choice.tsx";
import { EmptyState } from "#app/ui/empty-state.tsx";
import { FilterBox } from "#app/ui/filter-box.tsx";
import { Card } from "#app/ui/layout.tsx";
import { Table } from "#app/ui/table.tsx";
import type { DatasetMap, FlowDetail } from "#catalog/lineage";
import { formatEdge, formatIds, parseIds } from "#catalog/model/explorer-state.ts";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { useLayerColour } from "../asset/badges.tsx";
import type { Emphasis } from "./canvas/scene.ts";
import { Stage } from "./canvas/stage.tsx";
import { CardFrame, CardHeader, MoreCard } from "./card-frame.tsx";
import { Hint, LayerLegend } from "./legend.tsx";
import { FoldedCard, FrameTitle } from "./map-cards.tsx";
import { DatasetLink, DatasetPanel, datasetIn, FlowPanel } from "./map-panels.tsx";
import {
  type DatasetGroup,
  groupingsOf,
  isUngrouped,
  MAP_BOX_WIDTH,
  type MapCard,
  mapSceneOf,
} from "./map-scene.ts";
import { Notice, Toolbar, useViews } from "./toolbar.tsx";
import { useAddress } from "./use-address.ts";

/** So many wires, the busiest, stand out until a card is pointed at. */
const MAIN_WIRES = 20;

interface MapProps {
  map: DatasetMap;
  flow: FlowDetail | null;
}

export function WarehouseMap({ map, flow }: MapProps) {
  const { params } = useAddress();
  const { isList } = useViews();
  if (!isList && map.flows.length > 0) return <MapGraph map={map} flow={flow} />;
  return (
    <>
      {flow && (
        <div id="evidence" className="scroll-mt-16">
          <FlowPanel flow={flow} />
        </div>
      )}
      <Card flush>
        <div className="border-b">
          <MapToolbar map={map} />
        </div>
        {map.flows.length === 0 ? (
          <EmptyState icon={Waypoints} title="No flows between datasets">
            {params.get("filter")
              ? "No dataset with such a name feeds another or is fed by one. Try a shorter filter."
              : "They appear once a crawl finds a view or a logged job that reads one dataset and writes another."}
          </EmptyState>
        ) : (
          <Table
            label="Flows between datasets"
            rows={map.flows}
            rowKey={(it) => formatEdge(it)}
            columns={[
              { header: "From", cell: ({ from }) => <DatasetLink dataset={datasetIn(map, from)} /> },
              { header: "To", cell: ({ to }) => <DatasetLink dataset={datasetIn(map, to)} /> },
              {
                header: "Between tables",
                numeric: true,
                cell: (it) => (
                  <Link
                    preventScrollReset
                    className="link"
                    to={`${withParams(params, { edge: formatEdge(it) })}#evidence`}
                  >
                    {countOf(it.count, "link")}
                  </Link>
                ),
              },
            ]}
          />
        )}
      </Card>
    </>
  );
}

function MapToolbar({ map, children }: { map: DatasetMap; children?: ReactNode }) {
  return (
    <>
      <Toolbar>
        {children}
        <span className="ml-auto text-muted text-xs">
          {countOf(map.datasets.length, "dataset")}, {countOf(map.flows.length, "flow")}
        </span>
        <FilterBox label="Find a dataset" />
      </Toolbar>
      {map.truncated && (
        <Notice>
          These are the busiest of {formatNumber(map.flowCount)} flows. Find a dataset to see its own.
        </Notice>
      )}
    </>
  );
}

function MapGraph({ map, flow }: MapProps) {
  const { params, change } = useAddress();
  const groupings = groupingsOf(map.datasets);
  const by = groupings.find((it) => it === params.get("by")) ?? groupings[0] ?? "project";
  const asked = params.get("unfold");
  const colourOf = useLayerColour();
  const { scene, cards, flows, opened } = useMemo(() => {
    const { cards, flows, opened, ...scene } = mapSceneOf(
      map,
      by,
      asked ? parseIds(asked) : undefined,
      colourOf,
    );
    return { scene, cards, flows, opened };
  }, [map, by, asked, colourOf]);

  // No dataset has the id 0, so it says that all is folded, where no `unfold` at all means the default.
  const setOpened = (ids: number[]) =>
    change({ unfold: formatIds(ids.filter(Boolean)) || "0", node: null, edge: null });
  const unfold = (...groups: DatasetGroup[]) => setOpened([...opened, ...groups.map(({ id }) => id)]);

  const [selectedId] = parseIds(params.get("node"));
  const selected = map.datasets.find(({ id }) => id === selectedId);
  const [pointed, setPointed] = useState<string>();
  const lit = [pointed, String(selectedId)].find(
    (id = "") => cards.has(id) && cards.get(id)?.kind !== "title",
  );
  const litWires = scene.wires.filter(({ from, to }) => from.box === lit || to.box === lit);
  const litBoxes = new Set(litWires.flatMap(({ from, to }) => [from.box, to.box]));
  const mainWires = scene.wires
    .filter(({ from, to }) => [from, to].every(({ box }) => cards.get(box)?.kind !== "rest"))
    .slice(0, isUngrouped(map) ? undefined : MAIN_WIRES);
  const standingOut = new Set((lit ? litWires : mainWires).map(({ id }) => id));

  function emphasisOf(wireId: string): Emphasis {
    if (wireId === params.get("edge")) return "strong";
    if (!standingOut.has(wireId)) return "faded";
    return lit ? "strong" : "plain";
  }

  /** A wire that stands for one flow shows its tables. One that stands for several unfolds its ends. */
  function pick(wireId?: string) {
    const wire = scene.wires.find(({ id }) => id === wireId);
    if (!wire || flows.get(wire.id)?.length === 1)
      return change({ edge: wireId, node: null }, { replace: true });
    const ends = [wire.from, wire.to].map(({ box }) => cards.get(box) as MapCard);
    unfold(...ends.flatMap((card) => (card.kind === "dataset" ? [] : card.group)));
  }

  function contentOf(card: MapCard, faded: boolean) {
    if (card.kind === "dataset") {
      const { id, name, project, dataset, layer, assetCount } = card.dataset;
      const isSelected = id === selectedId;
      return (
        <CardFrame
          layer={layer}
          look={map.matches.includes(id) ? "main" : "plain"}
          selected={isSelected}
          faded={faded}
        >
          <CardHeader
            title={name}
            aria-pressed={isSelected}
            width={MAP_BOX_WIDTH}
            above={card.isInProject ? (layer ?? "Dataset") : project}
            name={dataset}
            marks={<span className="shrink-0">{countOf(assetCount, "asset")}</span>}
            onClick={() => change({ node: !isSelected && id, edge: null }, { replace: true })}
          />
        </CardFrame>
      );
    }
    const { kind, group } = card;
    if (kind === "folded")
      return <FoldedCard group={group} by={by} faded={faded} onUnfold={() => unfold(group)} />;
    if (kind === "title")
      return <FrameTitle group={group} onFold={() => setOpened(opened.filter((id) => id !== group.id))} />;
    return (
      <MoreCard
        title="Show the busiest of them"
        count={group.datasets.length - group.shown}
        where={group.name}
        onClick={() => unfold(group)}
      />
    );
  }

  const groupingOptions = groupings.map((it) => ({
    label: it === "layer" ? "By layer" : "By project",
    to: withParams(params, { by: it, unfold: null, node: null, edge: null }),
    isCurrent: it === by,
  }));
  return (
    <Stage
      label="Map of the warehouse"
      fileName="lineage-map.png"
      scene={scene}
      focus={[String(map.matches[0]), scene.wires[0]?.to.box].find((id = "") => cards.has(id))}
      subject={`${by} ${map.matches}`}
      renderCard={(id) => (
        <div
          className="size-full"
          onPointerEnter={() => setPointed(id)}
          onPointerLeave={() => setPointed(undefined)}
        >
          {contentOf(cards.get(id) as MapCard, lit !== undefined && id !== lit && !litBoxes.has(id))}
        </div>
      )}
      emphasisOf={emphasisOf}
      onPick={pick}
      listAddress={useViews().list}
      toolbar={
        <MapToolbar map={map}>
          {groupings.length > 1 && !isUngrouped(map) && <Choice label="Grouping" options={groupingOptions} />}
        </MapToolbar>
      }
      panel={flow ? <FlowPanel flow={flow} /> : selected && <DatasetPanel map={map} dataset={selected} />}
      legend={
        <>
          <LayerLegend drawn={map.datasets} />
          <Hint>Point at a card for its flows. Click a line for its tables.</Hint>
        </>
      }
    />
  );
}
