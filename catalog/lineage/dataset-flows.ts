import { type Catalog, IS_CURRENT, JOINS, jobsSince } from "#catalog/store";
import { params } from "#db/queries.ts";
import { datasetFlows } from "#db/schema/lineage.ts";
import { write } from "#db/write.ts";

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
        where child.node > 0 and parent.node <> child.node and ${IS_CURRENT})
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
