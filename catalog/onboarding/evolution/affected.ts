import type { Caller } from "../../access/caller.ts";
import type { Catalog } from "../../catalog.ts";
import { readProfiles } from "../../inventory/profiles.ts";
import { type Affected, affectedByColumn, affectedByTable } from "../../lineage/affected.ts";
import { Schemas } from "../../lineage/column-links.ts";
import { LineageGraph } from "../../lineage/graph.ts";
import { describeNodes } from "../../lineage/nodes.ts";
import type { SchemaChange } from "./change.ts";

/** Past this many, everything that stands on the table is listed instead. */
const MOST_COLUMNS_WALKED = 50;
const MOST_SHOWN = 100;

/** The destination, and the columns and dashboards downstream of it, that these changes reach. */
export function affectedBy(catalog: Catalog, caller: Caller, destinationId: number, changes: SchemaChange[]) {
  const graph = new LineageGraph(catalog, caller);
  const schemas = new Schemas(catalog);
  const paths = [...new Set(changes.flatMap(({ columns }) => columns))];
  const reaches =
    paths.length > MOST_COLUMNS_WALKED
      ? [affectedByTable(graph, destinationId)]
      : paths.map((path) => {
          const start = schemas.find(destinationId, path) ?? { node: destinationId, path };
          return affectedByColumn(graph, schemas, start);
        });

  const merged = new Map<number, Affected>();
  for (const one of reaches.flatMap(({ affected }) => affected)) {
    const known = merged.get(one.node);
    const columns = [...new Set([...(known?.columns ?? []), ...one.columns])];
    merged.set(one.node, { ...(known?.effect === "values" ? known : one), columns });
  }
  const nodes = describeNodes(graph, merged.keys());
  const all = [...merged.values()]
    .sort((a, b) => a.distance - b.distance)
    .flatMap(({ node, effect, columns }) => {
      const described = nodes.get(node);
      return described ? { ...described, effect, columns } : [];
    });
  const dashboards = all.filter(({ kind }) => kind === "dashboard");
  const shown = [
    ...all.filter(({ kind }) => kind !== "dashboard").slice(0, MOST_SHOWN),
    ...dashboards.slice(0, MOST_SHOWN),
  ];
  const profiles = readProfiles(
    catalog,
    shown.map(({ id }) => id),
  );
  const owners = new Map(profiles.map(({ id, owners }) => [id, owners]));
  return {
    total: all.length,
    columnCount: all.reduce((sum, { columns }) => sum + columns.length, 0),
    dashboardCount: dashboards.length,
    truncated: reaches.some(({ truncated }) => truncated),
    items: shown.map((asset) => ({ ...asset, owners: owners.get(asset.id) ?? [] })),
  };
}
