import { inList } from "#db/queries.ts";
import { declaredNodes } from "#db/schema/declared.ts";
import type { Catalog } from "../catalog.ts";
import { sightingsOf } from "../lineage/edges.ts";

/** Ids of the declared dashboards and of everything that they stand on, however far upstream. */
export function behindDashboards(catalog: Catalog): Set<number> {
  const dashboards = catalog.db
    .select({ id: declaredNodes.assetId })
    .from(declaredNodes)
    .where(inList(declaredNodes.resourceType, ["exposure", "workbook", "datasource"]))
    .all();
  const reached = new Set<number>();
  let next = dashboards.flatMap(({ id }) => id ?? []);
  while (next.length > 0) {
    for (const id of next) reached.add(id);
    next = [...new Set(sightingsOf(catalog, next, "up").map(({ from }) => from))].filter(
      (id) => !reached.has(id),
    );
  }
  return reached;
}
