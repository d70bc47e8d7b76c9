import { setImmediate as nextTurn } from "node:timers/promises";
import { and, eq, exists, inArray, or, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { resolveAsset, type VisibleCatalog } from "#catalog/access";
import { LISTED, readColumns, readProfiles } from "#catalog/inventory";
import { curatedAssets, curatedColumns } from "#catalog/store";
import { BYTE_ORDER_MARK, toCsv } from "#catalog/util/csv.ts";
import { inGroups } from "#catalog/util/pacing.ts";
import { curatedValues } from "#db/schema/curation.ts";
import { assets } from "#db/schema/inventory.ts";
import { COLUMNS, cellOf, partOf, type Subject } from "./cells.ts";
import { linkedTerms } from "./term-links.ts";

export const exportQuery = z.object({
  name: z.string().optional().describe("Only this asset, or this dataset with its assets"),
  columns: z.stringbool().default(true).describe("Whether each column gets a row"),
});

const HEADER = ["name", "column", "type", ...COLUMNS.map(({ name }) => name), "namespace", "fingerprint"];
const ASSETS_PER_BATCH = 500;
const ROWS_PER_CHUNK = 2_000;

/** The file in chunks, with the event loop free between them. An unknown name fails before the first. */
export function exportCuration(
  catalog: VisibleCatalog,
  { name, columns = true }: Partial<z.output<typeof exportQuery>> = {},
): AsyncGenerator<string> {
  const only = name ? resolveAsset(catalog, name) : undefined;
  const scope = only && eq(only.kind === "dataset" ? assets.datasetId : assets.id, only.id);
  return inChunks(HEADER, rowsOf(catalog, scope, columns));
}

export async function* inChunks(header: string[], rows: Iterable<string[]>): AsyncGenerator<string> {
  yield BYTE_ORDER_MARK + toCsv([header]);
  let chunk: string[][] = [];
  for (const row of rows) {
    if (chunk.push(row) < ROWS_PER_CHUNK) continue;
    yield toCsv(chunk);
    chunk = [];
    await nextTurn();
  }
  yield toCsv(chunk);
}

function* rowsOf(catalog: VisibleCatalog, scope: SQL | undefined, withColumns: boolean) {
  for (const ids of batchesOf(catalog, scope)) {
    const curated = curatedAssets(catalog, ids);
    const termsOf = linkedTerms(catalog, ids);
    for (const asset of readProfiles(catalog, ids)) {
      yield rowOf({ asset, curated: curated.get(asset.id), terms: termsOf(asset) });
      if (!withColumns) continue;
      const edited = curatedColumns(catalog, asset.id);
      for (const column of readColumns(catalog, asset.id))
        yield rowOf({ asset, column, curated: edited?.(column.path), terms: termsOf(asset, column) });
    }
  }
}

function rowOf(subject: Subject): string[] {
  const { asset, column, curated } = subject;
  const cells = COLUMNS.map((heading) => cellOf(subject, heading));
  const parts = COLUMNS.map((heading, at) =>
    partOf(
      heading,
      cells[at] ?? "",
      Boolean("field" in heading ? curated?.[heading.field]?.value : cells[at]),
    ),
  );
  return [
    asset.name,
    column?.path ?? "",
    column?.type ?? asset.kind,
    ...cells,
    asset.namespace,
    parts.join("-"),
  ];
}

/** Dataset by dataset, each before its tables. What has gone from the warehouse stays if people wrote on it. */
function* batchesOf(catalog: VisibleCatalog, scope: SQL | undefined): Generator<number[]> {
  const isCurated = exists(
    catalog.db.select().from(curatedValues).where(eq(curatedValues.assetId, assets.id)),
  );
  const idsWhere = (condition: SQL | undefined) =>
    catalog.db
      .select({ id: assets.id })
      .from(assets)
      .where(and(condition, or(inArray(assets.status, LISTED), isCurated)))
      .orderBy(assets.name)
      .values()
      .flat() as number[];

  const scopes = scope
    ? [scope]
    : idsWhere(sql`${assets.kind} = 'dataset'`).map((id) => eq(assets.datasetId, id));
  for (const condition of scopes) yield* inGroups(idsWhere(condition), ASSETS_PER_BATCH);
}
