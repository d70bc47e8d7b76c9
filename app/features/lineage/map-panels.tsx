import { Link } from "@remix-run/react";
import { ArrowRight } from "lucide-react";
import { assetPath, withParams } from "#app/paths.ts";
import { ButtonLink } from "#app/ui/button.tsx";
import type { DatasetMap, FlowDetail } from "#catalog/lineage";
import { formatEdge } from "#catalog/model/explorer-state.ts";
import { countOf, formatNumber } from "#catalog/util/format.ts";
import { AssetLink } from "../asset/asset-link.tsx";
import type { Dataset } from "./map-scene.ts";
import { NodeName } from "./node-name.tsx";
import { EdgeLinks, Panel } from "./panel.tsx";
import { useAddress } from "./use-address.ts";

export const datasetIn = ({ datasets }: DatasetMap, id: number) =>
  datasets.find((it) => it.id === id) as Dataset;

export function DatasetLink({ dataset }: { dataset: Dataset }) {
  return <AssetLink asset={{ ...dataset, kind: "dataset", shortName: dataset.dataset }} />;
}

export function DatasetPanel({ map, dataset }: { map: DatasetMap; dataset: Dataset }) {
  const { params } = useAddress();
  const flows = map.flows.filter(({ from, to }) => from === dataset.id || to === dataset.id);
  return (
    <Panel label="Selected dataset" heading={<DatasetLink dataset={dataset} />}>
      <p className="text-[13px] text-muted">
        {countOf(dataset.assetCount, "asset")}, with {countOf(dataset.edgesWithin, "link")} among them.
      </p>
      <EdgeLinks
        label="Its flows"
        links={flows.map((edge) => {
          const way = edge.to === dataset.id ? "from" : "to";
          return { edge, way, name: datasetIn(map, edge[way]).dataset, text: countOf(edge.count, "link") };
        })}
      />
      <ButtonLink
        small
        preventScrollReset
        to={withParams(params, { filter: dataset.name, node: null, unfold: null })}
      >
        Only its neighbours
      </ButtonLink>
    </Panel>
  );
}

export function FlowPanel({ flow: { from, to, items: pairs, total } }: { flow: FlowDetail }) {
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
