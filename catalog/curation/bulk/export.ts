import { setImmediate as nextTurn } from "node:timers/promises";
import { and, eq, exists, inArray, or, type SQL, sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { resolveAsset, type VisibleCatalog } from "#catalog/access";
import { LISTED, readColumns, readProfiles } from "#catalog/inventory";
import { curatedAssets, curatedColumns, inSnapshot } from "#catalog/store";
import { BYTE_ORDER_MARK, csvCell, csvLine } from "#catalog/util/csv.ts";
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
const ASSETS_PER_BATCH = 100;
const CHUNK_LENGTH = 100_000;
const DESCRIPTIONS_KEPT = 20_000;

/** The file in chunks, with the event loop free between them. An unknown name fails before the first. */
export function exportCuration(
  catalog: VisibleCatalog,
  { name, columns = true }: Partial<z.output<typeof exportQuery>> = {},
): AsyncGenerator<string> {
  const only = name ? resolveAsset(catalog, name) : undefined;
  const scope = only && eq(only.kind === "dataset" ? assets.datasetId : assets.id, only.id);
  return inChunks(HEADER, linesOf(catalog, scope, columns));
}

export async function* inChunks(header: string[], lines: Iterable<string>): AsyncGenerator<string> {
  let chunk = BYTE_ORDER_MARK + csvLine(header);
  for (const line of lines) {
    chunk += line;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = "";
    await nextTurn();
  }
  yield chunk;
}

function* linesOf(catalog: VisibleCatalog, scope: SQL | undefined, withColumns: boolean) {
  const ofColumn = columnWriter();
  for (const ids of batchesOf(catalog, scope)) {
    yield inSnapshot(catalog, () => {
      const curated = curatedAssets(catalog, ids);
      const termsOf = linkedTerms(catalog, ids);
      let lines = "";
      for (const asset of readProfiles(catalog, ids)) {
        const name = csvCell(asset.name);
        const subject = { asset, curated: curated.get(asset.id), terms: termsOf(asset) };
        lines += `${name},,${asset.kind},${restOfLine(subject)}`;
        if (!withColumns) continue;
        const edited = curatedColumns(catalog, asset.id);
        for (const column of readColumns(catalog, asset.id)) {
          const rest = ofColumn({
            asset,
            column,
            curated: edited?.(column.path),
            terms: termsOf(asset, column),
          });
          lines += `${name},${csvCell(column.path)},${csvCell(column.type)},${rest}`;
        }
      }
      return lines;
    });
  }
}

/** The line after its name, column and type. */
function restOfLine(subject: Subject): string {
  const { asset, curated } = subject;
  const cells = COLUMNS.map((heading) => cellOf(subject, heading));
  const parts = COLUMNS.map((heading, at) =>
    partOf(
      heading,
      cells[at] ?? "",
      Boolean("field" in heading ? curated?.[heading.field]?.value : cells[at]),
    ),
  );
  return csvLine([...cells, asset.namespace, parts.join("-")]);
}

/** Of most columns nothing is said but a description, which many of them share. */
function columnWriter() {
  const known = new LRUCache<string, { namespace: string; rest: string }>({ max: DESCRIPTIONS_KEPT });
  return (subject: Required<Subject>): string => {
    const { asset, column, curated, terms } = subject;
    if (curated || column.tags || terms.length > 0) return restOfLine(subject);
    const { description = "" } = column;
    let written = known.get(description);
    if (written?.namespace !== asset.namespace) {
      written = { namespace: asset.namespace, rest: restOfLine(subject) };
      known.set(description, written);
    }
    return written.rest;
  };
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
