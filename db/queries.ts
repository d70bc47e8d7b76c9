import {
  and,
  type Column,
  eq,
  getTableColumns,
  max,
  type Placeholder,
  type SQL,
  type SQLWrapper,
  sql,
} from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Database } from "./open.ts";

type Prepared<T> = T extends { prepare(): infer Statement } ? Statement : T;
type AllPrepared<T> = T extends { run(...values: never): unknown }
  ? Prepared<T>
  : { [Name in keyof T]: Prepared<T[Name]> };

const prepared = (query: object) => ("prepare" in query ? (query as { prepare(): object }).prepare() : query);

/**
 * Prepares a query, or an object of queries, once for each connection: drizzle takes far longer to build one than
 * SQLite to run it. Where `get` suffices, leave out `limit`. Drizzle makes it a parameter, and SQLite then compiles
 * on every run.
 */
export function preparedFor<T extends object>(build: (db: Database) => T): (db: Database) => AllPrepared<T> {
  const cache = new WeakMap<Database, object>();
  const prepareAll = (built: T) =>
    built.constructor === Object
      ? Object.fromEntries(Object.entries(built).map(([name, query]) => [name, prepared(query)]))
      : prepared(built);
  return (db) => {
    if (!cache.has(db)) cache.set(db, prepareAll(build(db)));
    return cache.get(db) as AllPrepared<T>;
  };
}

export const param = sql.placeholder;

/** `{a: param("a"), b: param("b")}`, for the values of a prepared insert. */
export function params<const Name extends string>(...names: Name[]) {
  return Object.fromEntries(names.map((name: string) => [name, param(name)])) as Record<Name, Placeholder>;
}

/** `a = :a AND b = :b`: each of these columns equals the parameter of the same name. */
export const keyedBy = <Name extends string>(table: Record<NoInfer<Name>, Column>, ...names: Name[]) =>
  and(...names.map((name) => eq<Column>(table[name], param(name))));

/** `column IN (…)` for a list of any length, which SQLite would refuse as separate parameters. */
export function inList(column: SQLWrapper, values: Iterable<string | number>): SQL {
  return sql`${column} in (select value from json_each(${listOf(values)}))`;
}

/** The same in a prepared statement, which is then given the list as `listOf(values)`. */
export const inListParam = (column: SQLWrapper, name: string): SQL =>
  sql`${column} in (select value from json_each(${param(name)}))`;

export const listOf = (values: Iterable<string | number>): string => JSON.stringify([...values]);

/** Case-insensitive substring match in which `%` and `_` are ordinary characters. */
export function containsText(column: SQLWrapper, text: string): SQL {
  return sql`instr(lower(${column}), lower(${text})) > 0`;
}

/** Keeps SQLite's planner off this column's index, where another is known to be far better. */
export const unindexed = (column: SQLWrapper): SQL => sql`+${column}`;

/** The greatest number in a column, if its table has any. */
export const highest = (db: Database, column: SQLiteColumn) =>
  db
    .select({ value: max(column) })
    .from(column.table)
    .get()?.value as number | null;

/** Adds the row, or writes its values over the one that has its key. */
export function upsert<Table extends SQLiteTable>(
  db: Database,
  table: Table,
  key: (keyof Table["_"]["columns"])[],
  row: Table["$inferInsert"],
): void {
  const target = key.map((name) => getTableColumns(table)[name]);
  db.insert(table).values(row).onConflictDoUpdate({ target, set: row }).run();
}
