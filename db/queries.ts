import { type Placeholder, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { Database } from "./open.ts";

/**
 * Builds statements once for each connection: drizzle takes far longer to build one than SQLite to run it.
 * Where `get` suffices, leave out `limit`. Drizzle makes it a parameter, and SQLite then compiles on every run.
 */
export function preparedFor<T>(prepare: (db: Database) => T): (db: Database) => T {
  const cache = new WeakMap<Database, T>();
  return (db) => {
    const statements = cache.get(db) ?? prepare(db);
    cache.set(db, statements);
    return statements;
  };
}

export const param = sql.placeholder;

/** `{a: param("a"), b: param("b")}`, for the values of a prepared insert. */
export function params<const Name extends string>(...names: Name[]) {
  return Object.fromEntries(names.map((name: string) => [name, param(name)])) as Record<Name, Placeholder>;
}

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
