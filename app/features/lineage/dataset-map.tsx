import { Link } from "@remix-run/react";
import { ArrowRight, Database, Waypoints } from "lucide-react";
import { useState } from "react";
import { assetPath, withParams } from "#app/paths.ts";
import { ButtonLink } from "#app/ui/button.tsx";
import { EmptyState } from "#app/ui/empty-state.tsx";
import { FilterBox } from "#app/ui/filter-box.tsx";
import { Card } from "#app/ui/layout.tsx";
import { Table } from "#app/ui/table.tsx";
import { formatEdge, parseIds } from "#catalog/lineage/explorer/state.ts";
import type { DatasetMap, FlowDetail } from "#catalog/lineage/map.ts";
import { countOf, formatNumber } from "#catalog/model/format.ts";
import { AssetLink } from "../asset/asset-link.tsx";
import type { Emphasis } from "./canvas/scene.ts";
import { Stage } from "./canvas/stage.tsx";
import { CardFrame, CardHeader } from "./card-frame.tsx";
import { HEIGHTS } from "./graph-scene.ts";
import { Hint, LayerLegend } from "./legend.tsx";
import { NodeName } from "./node-name.tsx";
import { Panel } from "./panel.tsx";
import { Notice, Toolbar, useViews } from "./toolbar.tsx";
import { useAddress } from "./use-address.ts";

type Dataset = DatasetMap["datasets"][number];

interface MapProps {
  map: DatasetMap;
  flow: FlowDetail | null;
}

const datasetIn = ({ datasets }: DatasetMap, id: number) => datasets.find((it) => it.id === id) as Dataset;

function DatasetLink({ dataset }: { dataset: Dataset }) {
  return <AssetLink asset={{ ...dataset, kind: "dataset", shortName: dataset.dataset }} />;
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

function MapToolbar({ map }: { map: DatasetMap }) {
  return (
    <>
      <Toolbar>
        <span className="ml-auto text-muted text-xs">
          {countOf(map.datasets.length, "dataset")}, {countOf(map.flows.length, "flow")}
        </span>
        <FilterBox label="Filter datasets" />
      </Toolbar>
      {map.truncated && (
        <Notice>
          These are the busiest of {formatNumber(map.flowCount)} flows. Filter by a dataset's name to see its
          own.
        </Notice>
      )}
    </>
  );
}

function MapGraph({ map, flow }: MapProps) {
  const { params, change } = useAddress();
  const [selectedId] = parseIds(params.get("node"));
  const selected = map.datasets.find(({ id }) => id === selectedId);
  const [pointedId, setPointedId] = useState<number>();
  const lit = pointedId ?? selected?.id;

  const middle = (id: number) => ({ box: String(id), y: HEIGHTS.header / 2 });
  const scene = {
    boxes: map.datasets.map(({ id }) => ({ id: String(id), height: HEIGHTS.header })),
    wires: map.flows.map((it) => ({
      id: formatEdge(it),
      from: middle(it.from),
      to: middle(it.to),
      width: Math.min(1.25 + Math.log2(it.count), 6),
    })),
  };

  function emphasisOf(wireId: string): Emphasis {
    if (wireId === params.get("edge")) return "strong";
    if (lit === undefined) return "quiet";
    return parseIds(wireId).includes(lit) ? "strong" : "faded";
  }

  function renderCard(boxId: string) {
    const { id, name, project, dataset, layer, assetCount } = datasetIn(map, Number(boxId));
    const isSelected = id === selectedId;
    return (
      <CardFrame layer={layer} selected={isSelected}>
        <CardHeader
          title={name}
          aria-pressed={isSelected}
          above={project}
          icon={<Database aria-hidden className="size-3.5 shrink-0 text-muted" />}
          name={dataset}
          marks={<span className="shrink-0">{countOf(assetCount, "table")}</span>}
          onClick={() => change({ node: !isSelected && id, edge: null }, { replace: true })}
          onPointerEnter={() => setPointedId(id)}
          onPointerLeave={() => setPointedId(undefined)}
        />
      </CardFrame>
    );
  }

  return (
    <Stage
      label="Map of the warehouse"
      fileName="lineage-map.png"
      scene={scene}
      subject={params.get("filter") ?? ""}
      renderCard={renderCard}
      emphasisOf={emphasisOf}
      onPick={(edge) => change({ edge, node: null }, { replace: true })}
      listAddress={useViews().list}
      toolbar={<MapToolbar map={map} />}
      panel={flow ? <FlowPanel flow={flow} /> : selected && <DatasetPanel map={map} dataset={selected} />}
      legend={
        <>
          <LayerLegend drawn={map.datasets} />
          <Hint>Click a line for its tables.</Hint>
        </>
      }
    />
  );
}

function DatasetPanel({ map, dataset }: { map: DatasetMap; dataset: Dataset }) {
  const { params } = useAddress();
  const flows = map.flows.filter(({ from, to }) => from === dataset.id || to === dataset.id);
  return (
    <Panel label="Selected dataset" heading={<DatasetLink dataset={dataset} />}>
      <p className="text-[13px] text-muted">
        {countOf(dataset.assetCount, "table")}, with {countOf(dataset.edgesWithin, "link")} among them.
      </p>
      <ul className="space-y-1 border-t pt-3 text-xs">
        {flows.map((it) => (
          <li key={formatEdge(it)} className="flex justify-between gap-3">
            <span className="truncate">
              <span className="text-muted">{it.to === dataset.id ? "from" : "to"} </span>
              <span className="font-mono">
                {datasetIn(map, it.to === dataset.id ? it.from : it.to).dataset}
              </span>
            </span>
            <Link
              replace
              preventScrollReset
              className="link shrink-0"
              to={withParams(params, { edge: formatEdge(it), node: null })}
            >
              {countOf(it.count, "link")}
            </Link>
          </li>
        ))}
      </ul>
      <ButtonLink small preventScrollReset to={withParams(params, { filter: dataset.name, node: null })}>
        Only its neighbours
      </ButtonLink>
    </Panel>
  );
}

function FlowPanel({ flow: { from, to, pairs, total } }: { flow: FlowDetail }) {
  const arrow = <ArrowRight aria-label="feeds" className="mt-0.5 size-3.5 shrink-0 text-muted" />;
  const heading = (
    <span className="flex flex-wrap gap-x-2">
      <NodeName node={from} /> {arrow} <NodeName node={to} />
    </span>
  );
  return (
    <Panel label="Tables in this flow" heading={heading}>
      <ul className="space-y-1 border-t pt-3 font-mono text-xs">
        {pairs.map(({ from, to }) => {
          const edge = formatEdge({ from: from.id, to: to.id });
          return (
            <li key={edge}>
              <Link
                to={assetPath(to.name, "lineage") + withParams("", { edge })}
                className="wrap-anywhere flex flex-wrap gap-x-1.5 hover:text-accent"
              >
                {from.shortName} {arrow} {to.shortName}
              </Link>
            </li>
          );
        })}
      </ul>
      {total > pairs.length && (
        <p className="text-muted text-xs">and {formatNumber(total - pairs.length)} more</p>
      )}
    </Panel>
  );
}
