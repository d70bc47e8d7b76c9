import { Link } from "@remix-run/react";
import { Waypoints } from "lucide-react";
import { useState } from "react";
import { withParams } from "#app/paths.ts";
import { EmptyState } from "#app/ui/empty-state.tsx";
import { FilterBox } from "#app/ui/filter-box.tsx";
import { Card } from "#app/ui/layout.tsx";
import { RowIcon } from "#app/ui/row-icon.tsx";
import { Table } from "#app/ui/table.tsx";
import type { DatasetMap, FlowDetail } from "#catalog/lineage";
import { formatEdge, parseIds } from "#catalog/model/explorer-state.ts";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import type { Emphasis } from "./canvas/scene.ts";
import { Stage } from "./canvas/stage.tsx";
import { CardFrame, CardHeader } from "./card-frame.tsx";
import { HEIGHTS } from "./graph-scene.ts";
import { Hint, LayerLegend } from "./legend.tsx";
import { DatasetLink, DatasetPanel, datasetIn, FlowPanel } from "./map-panels.tsx";
import { Notice, Toolbar, useViews } from "./toolbar.tsx";
import { useAddress } from "./use-address.ts";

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
          icon={<RowIcon name="database" className="size-3.5 text-muted" />}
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
