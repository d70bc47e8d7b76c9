import { and, eq, ne, type SQL } from "drizzle-orm";
import { z } from "zod";
import type { VisibleCatalog } from "#catalog/access";
import { listDatasets } from "#catalog/inventory";
import type { Edge } from "#catalog/model/graph.ts";
import { type Catalog, IS_CURRENT, JOINS, jobsSince } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { type Paging, sliceOf } from "#catalog/util/paging.ts";
import { filterParam } from "#catalog/util/validation.ts";
import { params, preparedFor } from "#db/queries.ts";
import { assets } from "#db/schema/inventory.ts";
import { datasetFlows } from "#db/schema/lineage.ts";
import { write } from "#db/write.ts";
import { LineageGraph } from "./graph.ts";
import { describeNodes, type LineageNode } from "./nodes.ts";

type DatasetFlow = typeof datasetFlows.$inferSelect;

/** Counts the edges between each two datasets, for the map. */
export async function countDatasetFlows(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const flows = db
    .$prepare<{ jobsSince: number }, DatasetFlow>(`
      select fromDatasetId, toDatasetId, count(*) as edgeCount from (
        select distinct origin.dataset_id as fromDatasetId, target.dataset_id as toDatasetId,
          parent.node, child.node
        from ${JOINS.up}
        cross join assets origin on origin.id = parent.node
        where child.node > 0 and parent.node <> child.node and origin.kind <> 'routine' and ${IS_CURRENT})
      group by 1, 2 order by 1, 2`)
    .all({ jobsSince: jobsSince(catalog) });

  const stored = db.select().from(datasetFlows).orderBy(datasetFlows.fromDatasetId, datasetFlows.toDatasetId);
  if (JSON.stringify(flows) === JSON.stringify(stored.all())) return;
  const add = db
    .insert(datasetFlows)
    .values(params("fromDatasetId", "toDatasetId", "edgeCount"))
    .prepare();
  await write(db, () => {
    db.delete(datasetFlows).run();
    for (const flow of flows) add.run(flow);
  });
}

/** A list is read from the top. A drawing folds its datasets into groups, and so has room for many more. */
const LIMITS = { list: { datasets: 80, flows: 240 }, drawing: { datasets: 1_000, flows: 3_000 } };
const UNCONNECTED_SHOWN = 60;
const PAIRS_SHOWN = 50;

export const mapQuery = z.object({
  filter: filterParam.describe("Keep the datasets whose names hold this, and their neighbours"),
});

const allFlows = preparedFor((db) =>
  db
    .select({
      from: datasetFlows.fromDatasetId,
      to: datasetFlows.toDatasetId,
      count: datasetFlows.edgeCount,
    })
    .from(datasetFlows),
);

interface MapOptions {
  purpose?: keyof typeof LIMITS;
  /** A filter that is a dataset's name keeps that one, without those whose names only hold it. */
  prefersExact?: boolean;
}

/** How data moves between datasets. Of a warehouse too large to draw it keeps the busiest flows. */
export function readMap(
  catalog: VisibleCatalog,
  { filter, purpose = "list", prefersExact }: z.output<typeof mapQuery> & MapOptions,
) {
  const limits = LIMITS[purpose];
  const visible = listDatasets(catalog);
  const wanted = filter.toLowerCase();
  const named = visible.filter(
    ({ name, dataset }) => prefersExact && [name, dataset].some((it) => it.toLowerCase() === wanted),
  );
  const matches = new Map(
    visible.map((it) => [
      it.id,
      named.length > 0 ? named.includes(it) : it.name.toLowerCase().includes(wanted),
    ]),
  );
  const counted = allFlows(catalog.db)
    .all()
    .filter(({ from, to }) => matches.has(from) && matches.has(to));
  const between = counted
    .filter(({ from, to }) => from !== to && (matches.get(from) || matches.get(to)))
    .sort((a, b) => b.count - a.count);

  const drawn = new Set<number>();
  const flows: typeof between = [];
  for (const flow of between) {
    const added = [flow.from, flow.to].filter((id) => !drawn.has(id));
    if (drawn.size + added.length > limits.datasets || flows.length >= limits.flows) continue;
    for (const id of added) drawn.add(id);
    flows.push(flow);
  }

  const edgesWithin = new Map(
    counted.filter(({ from, to }) => from === to).map(({ from, count }) => [from, count]),
  );
  const datasets = visible.map(({ id, name, project, dataset, layer, assetCount }) => {
    return { id, name, project, dataset, layer, assetCount, edgesWithin: edgesWithin.get(id) ?? 0 };
  });
  const connected = new Set(between.flatMap(({ from, to }) => [from, to]));
  const unconnected = datasets.filter(({ id }) => matches.get(id) && !connected.has(id));
  return {
    datasets: datasets.filter(({ id }) => drawn.has(id)),
    /** The ids of those that the filter found, as opposed to their neighbours. */
    matches: wanted ? [...drawn].filter((id) => matches.get(id)) : [],
    flows,
    flowCount: between.length,
    truncated: flows.length < between.length,
    unconnected: unconnected.slice(0, UNCONNECTED_SHOWN),
    unconnectedCount: unconnected.length,
  };
}

export type DatasetMap = ReturnType<typeof readMap>;

/** The edges between tables that make up one flow of the map. */
export function readFlow(catalog: VisibleCatalog, flow: Edge, paging: Paging = { limit: PAIRS_SHOWN }) {
  const graph = new LineageGraph(catalog);
  const ends = describeNodes(graph, [flow.from, flow.to]);
  const [from, to] = [ends.get(flow.from), ends.get(flow.to)];
  if (from?.kind !== "dataset" || to?.kind !== "dataset")
    throw new HeliosError("not-found", "The map has no such flow.");

  const idsIn = (datasetId: number, condition?: SQL) =>
    catalog.db
      .select({ id: assets.id })
      .from(assets)
      .where(and(eq(assets.datasetId, datasetId), condition))
      .all()
      .map(({ id }) => id);
  // A call moves no data: what a routine reads has edges of its own to the callers.
  const sources = new Set(idsIn(from.id, ne(assets.kind, "routine")));
  const edges = graph.edgesOf(idsIn(to.id), "up").filter((edge) => sources.has(edge.from));
  const { items: shown, ...list } = sliceOf(edges, paging);
  const nodes = describeNodes(
    graph,
    shown.flatMap(({ from, to }) => [from, to]),
  );
  const pairs = shown.map((edge) => ({
    from: nodes.get(edge.from) as LineageNode,
    to: nodes.get(edge.to) as LineageNode,
  }));
  return { from, to, ...list, items: pairs };
}

export type FlowDetail = ReturnType<typeof readFlow>;
