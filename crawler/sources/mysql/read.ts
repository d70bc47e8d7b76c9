import type { Column, ForeignKey, TableFacts } from "#catalog/model/facts.ts";
import { countOf } from "#catalog/model/format.ts";
import { groupBy } from "#catalog/model/group-by.ts";
import type { DatasetRef, TableRef } from "#catalog/model/names.ts";
import type { InventoryRecord } from "#catalog/model/source.ts";
import { count, nonEmpty, text } from "../shared/json.ts";
import type { Reading } from "../upstream/database-source.ts";
import { notice, unreadable } from "../upstream/records.ts";
import * as queries from "./queries.ts";
import { areColumnsGone, GRANT_ADVICE, settleUnlisted } from "./unlisted.ts";
import { tablesNamedIn } from "./view-reads.ts";

const keyOf = (dataset: string, table: string) => `${dataset}\0${table}`;

/** Six queries, and one more for each thing that has disappeared since the last crawl. */
export async function* readServer(ask: queries.AskMysql, reading: Reading): AsyncGenerator<InventoryRecord> {
  const { datasetRef, covers } = reading;
  const visible = await queries.rowsOf<queries.DatabaseRow>(ask, queries.DATABASES);
  const databases = visible.filter(({ SCHEMA_NAME }) => covers(datasetRef(SCHEMA_NAME)));
  const names = databases.map(({ SCHEMA_NAME }) => SCHEMA_NAME);
  const listing = await list(ask, names);

  for (const { SCHEMA_NAME, SCHEMA_COMMENT } of databases)
    yield { type: "dataset", ref: datasetRef(SCHEMA_NAME), facts: { description: text(SCHEMA_COMMENT) } };

  let viewsWithoutSql = 0;
  for (const [key, [row]] of listing.tables) {
    if (!row) continue;
    const ref = { ...datasetRef(row.db), table: row.tbl };
    if (!covers(ref)) continue;
    const columns = (listing.columns.get(key) ?? []).map(columnOf);
    const fault = await faultIn(ask, ref, columns, reading);
    if (fault) {
      yield* unreadable(ref, fault);
      continue;
    }
    const facts = row.type === "VIEW" ? viewFacts(key, listing) : tableFacts(key, row, listing);
    if (facts.kind === "view" && !facts.view) viewsWithoutSql++;
    yield { type: "table", ref, facts, columns };
  }

  const unlistedIn = (dataset: DatasetRef): TableRef[] =>
    (reading.knownTables?.(dataset) ?? [])
      .map((table) => ({ ...dataset, table }))
      .filter((ref) => covers(ref) && !listing.tables.has(keyOf(ref.dataset, ref.table)));
  for (const dataset of reading.knownDatasets()) {
    for (const ref of names.includes(dataset.dataset) ? unlistedIn(dataset) : [dataset])
      yield* await settleUnlisted(ask, ref);
  }
  if (viewsWithoutSql > 0) {
    const message = `The SQL of ${countOf(viewsWithoutSql, "view")} is hidden, and with it the lineage. Grant SELECT and SHOW VIEW.`;
    yield notice("Views", message);
  }
}

async function list(ask: queries.AskMysql, databases: string[]) {
  async function byTable<Row extends queries.OfTable>(sql: string) {
    const rows = databases.length > 0 ? await queries.rowsOf<Row>(ask, sql, [databases]) : [];
    return groupBy(rows.map((row) => [keyOf(row.db, row.tbl), row] as const));
  }
  return {
    tables: await byTable<queries.TableRow>(queries.TABLES),
    columns: await byTable<queries.ColumnRow>(queries.COLUMNS),
    keys: await byTable<queries.KeyRow>(queries.KEYS),
    views: await byTable<queries.ViewRow>(queries.VIEWS),
    partitions: await byTable<queries.PartitionRow>(queries.PARTITIONS),
  };
}

type Listing = Awaited<ReturnType<typeof list>>;

async function faultIn(ask: queries.AskMysql, ref: TableRef, columns: Column[], { knownColumns }: Reading) {
  if (columns.length === 0)
    return `It shows no columns. If it is a view, what it reads may be gone. Otherwise the account lacks a privilege. ${GRANT_ADVICE}`;
  // A column's name ignores case.
  const shown = new Set(columns.map(({ path }) => path.toLowerCase()));
  const lost = (knownColumns?.(ref) ?? [])
    .map(({ path }) => path)
    .filter((path) => !shown.has(path.toLowerCase()));
  if (await areColumnsGone(ask, ref, lost)) return undefined;
  return `The account can no longer see all its columns. ${GRANT_ADVICE}`;
}

const columnOf = ({ name, type, nullable, comment }: queries.ColumnRow): Column => ({
  path: name,
  type,
  mode: nullable === "NO" ? "required" : undefined,
  description: text(comment),
});

function viewFacts(key: string, { views }: Listing): TableFacts {
  const sql = views.get(key)?.[0]?.definition;
  if (!sql) return { kind: "view" };
  return { kind: "view", view: { sql, reads: tablesNamedIn(sql) } };
}

function tableFacts(
  key: string,
  { comment, rowCount, bytes }: queries.TableRow,
  listing: Listing,
): TableFacts {
  const keys = listing.keys.get(key) ?? [];
  const partitions = listing.partitions.get(key) ?? [];
  const [partition] = partitions;
  return {
    kind: "table",
    description: text(comment),
    rowCount: count(rowCount),
    rowsEstimated: true,
    sizeBytes: count(bytes),
    ...(partition && {
      partitionKey: `${partition.method} (${partition.expression ?? ""})`,
      partitionCount: partitions.length,
    }),
    primaryKey: nonEmpty(keys.filter(({ name }) => name === "PRIMARY").map(({ source }) => source)),
    foreignKeys: nonEmpty(foreignKeysIn(keys)),
  };
}

function foreignKeysIn(keys: queries.KeyRow[]): ForeignKey[] {
  const byName = groupBy(keys.filter(({ targetDb }) => targetDb).map((row) => [row.name, row] as const));
  return [...byName.values()].map((rows) => ({
    table: `${rows[0]?.targetDb}.${rows[0]?.targetTable}`,
    columns: rows.map(({ source, target }) => ({ from: source, to: target })),
  }));
}
