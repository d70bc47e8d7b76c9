// Gives a definition's destination a page before any crawl finds it, and lineage edges.

import type { Asset } from "#catalog/model/asset.ts";
import type { ColumnEdge } from "#catalog/model/derivation.ts";
import type { TableRef } from "#catalog/model/names.ts";
import {
  assetOfTable,
  type Catalog,
  findRecord,
  Placeholders,
  replaceDerivations,
  setRecordStatus,
  summariseAsset,
} from "#catalog/store";
import { writeInBatches } from "#db/write.ts";
import {
  activeDefinitionIds,
  type Definition,
  type DefinitionVersion,
  definitionById,
  endsOf,
  isDatasetFilled,
  refOf,
  takenFields,
} from "./store.ts";

/** The source of destinations that no crawl has found. No configured source can have this name. */
const PLANNED = "Onboarding (planned)";

/** Call inside a transaction. Returns the destination's id. */
export function declareDestination(
  catalog: Catalog,
  version: Pick<DefinitionVersion, "content" | "baseline">,
) {
  const ref = version.content.destination;
  const columns = takenFields(version).map(({ column, field }) => ({
    path: column.name,
    type: column.type,
    description: field.description || undefined,
  }));
  return new Placeholders(catalog, PLANNED).store({ ref, kind: "table", facts: {}, columns });
}

/** Call inside a transaction, once the definition is retired. A table that a crawl knows keeps its status. */
export function withdrawDestination(catalog: Catalog, definition: Definition): void {
  const { datasetId, shortName } = endsOf(catalog, definition).destination;
  for (const tableName of isDatasetFilled(catalog, datasetId) ? [shortName] : [shortName, ""]) {
    const record = findRecord(catalog, { source: PLANNED, datasetId, tableName });
    if (!record) continue;
    setRecordStatus(catalog, record.id, "out-of-scope");
    summariseAsset(catalog, record.assetId, Number.POSITIVE_INFINITY);
  }
}

/** The table, if a crawl has found it and it may still be there. */
export function arrived(catalog: Catalog, ref: TableRef): Asset | undefined {
  const asset = assetOfTable(catalog, ref);
  return asset?.status === "present" || asset?.status === "unreachable" ? asset : undefined;
}

/** Call inside a transaction. A retired definition has no edges. */
export function storeDefinitionLineage(catalog: Catalog, definition: Definition): void {
  const { id, content, createdAt, retirement } = definition;
  const table = refOf(endsOf(catalog, definition).source);
  const taken = takenFields(definition);
  const into = (target: TableRef, edges: ColumnEdge[]) => ({
    target,
    parents: [{ table, edges, conditions: [], complete: true }],
    firstSeenAt: createdAt,
    lastSeenAt: catalog.now(),
  });
  const staged = taken.map(
    ({ field, column, isUnchanged }): ColumnEdge => [
      field.path,
      column.name,
      isUnchanged ? "copied" : "computed",
    ],
  );
  const copied = taken.map(({ field }): ColumnEdge => [field.path, field.path, "copied"]);
  const current = [
    into(content.destination, staged),
    ...(arrived(catalog, content.rawTable) ? [into(content.rawTable, copied)] : []),
  ];
  const key = { source: "onboarding", origin: "definition", key: `${id}` } as const;
  replaceDerivations(catalog, key, retirement ? [] : current);
}

/** After a crawl, for the raw tables that it found. The portal may change a definition meanwhile. */
export function refreshDefinitionLineage(catalog: Catalog): Promise<void> {
  return writeInBatches(catalog.db, activeDefinitionIds(catalog), (id) =>
    storeDefinitionLineage(catalog, definitionById(catalog, id) as Definition),
  );
}
