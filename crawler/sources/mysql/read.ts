import type { Column, ForeignKey, TableFacts } from "#catalog/model/facts.ts";
import type { DatasetRef, TableRef } from "#catalog/model/names.ts";
import { quoteMysql } from "#catalog/model/quoting.ts";
import type { InventoryRecord } from "#catalog/model/source.ts";
import { countOf } from "#catalog/util/format.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { count, nonEmpty, text } from "../shared/json.ts";
import type { ReadContext } from "../upstream/database-source.ts";
import { isAbsent, isDenied } from "../upstream/failures.ts";
import { listedCompletely, notice, unreadable } from "../upstream/records.ts";
import * as queries from "./queries.ts";
import { type RunQuery, rowsOf, tableName } from "./queries.ts";

const NAME = "`((?:[^`]|``)+)`";

// Strings, other names and the FROM of `extract` or `trim` are matched too, so that none is taken for a table.
const STRING = String.raw`'(?:[^'\\]|\\.)*'`;
const FUNCTION = String.raw`(?:extract\(\w+|trim\(\w+ ${STRING}) from`;
const TOKENS = new RegExp(
  String.raw`${FUNCTION}|${STRING}|(?:from|join) \(*${NAME}\.${NAME}(?!\.)|${NAME}`,
  "gis",
);

/** The server stores a view in one form, in which every table is `db`.`table` after FROM or JOIN. */
function tablesNamedIn(definition: string): { dataset: string; table: string }[] {
  const unquote = (name: string) => name.replaceAll("``", "`");
  const found = [...definition.matchAll(TOKENS)].flatMap(([, dataset, table]) =>
    dataset && table ? { dataset: unquote(dataset), table: unquote(table) } : [],
  );
  return [...new Map(found.map((name) => [JSON.stringify(name), name])).values()];
}

// information_schema leaves out whatever the account has no privilege on. So that which was known and is
// not listed is asked for by name, and is gone only if the server says that there is no such thing.

const GRANT_ADVICE = "Grant it SELECT and SHOW VIEW on the database, or leave this out with exclude.";

async function probe(ask: RunQuery, sql: string) {
  try {
    return await rowsOf<object>(ask, sql);
  } catch (error) {
    if (isAbsent(error)) return "absent";
    if (isDenied(error)) return "denied";
    throw error;
  }
}

async function settleUnlisted(ask: RunQuery, ref: DatasetRef | TableRef): Promise<InventoryRecord[]> {
  const sql =
    "table" in ref ? `show create table ${tableName(ref)}` : `show tables from ${quoteMysql(ref.dataset)}`;
  return (await probe(ask, sql)) === "absent"
    ? [listedCompletely(ref)]
    : unreadable(ref, `The account can no longer see it. ${GRANT_ADVICE}`);
}

async function areColumnsGone(ask: RunQuery, ref: TableRef, columns: string[]): Promise<boolean> {
  for (const column of columns.map(quoteMysql)) {
    if ((await probe(ask, `select ${column} from ${tableName(ref)} limit 0`)) === "absent") continue;
    // An account that may read no rows can still read the definition.
    const created = await probe(ask, `show create table ${tableName(ref)}`);
    if (
      !Array.isArray(created) ||
      Object.values(created[0] ?? {})
        .join()
        .includes(`\n  ${column} `)
    )
      return false;
  }
  return true;
}

const keyOf = (dataset: string, table: string) => `${dataset}\0${table}`;

/** Six queries, and one more for each thing that has disappeared since the last crawl. */
export async function* readServer(
  ask: queries.RunQuery,
  reading: ReadContext,
): AsyncGenerator<InventoryRecord> {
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

async function list(ask: queries.RunQuery, databases: string[]) {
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

async function faultIn(
  ask: queries.RunQuery,
  ref: TableRef,
  columns: Column[],
  { knownColumns }: ReadContext,
) {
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
