// Ways around what costs more than running a small query: compiling it, and drizzle's handling of each value.
import type Sqlite from "better-sqlite3";
import { type Column, fillPlaceholders, type Query } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import type { Database } from "./open.ts";

const STATEMENTS_KEPT = 400;

/** Like `prepare`, but a text is compiled once. Use one text in one way: `raw` and `pluck` stay with it. */
export function statementCache(client: Sqlite.Database): Sqlite.Database["prepare"] {
  const known = new LRUCache<string, Sqlite.Statement>({ max: STATEMENTS_KEPT });
  return ((text: string) => {
    const found = known.get(text);
    // One that is being iterated cannot run again meanwhile.
    const statement = found && !found.busy ? found : client.prepare(text);
    known.set(text, statement);
    return statement;
  }) as Sqlite.Database["prepare"];
}

interface FlatSelect<Row> {
  toSQL(): Query;
  all(): Row[];
  _: { selectedFields: Record<string, Pick<Column, "mapFromDriverValue">> };
}

/** Prepares a selection of plain columns, whose rows it then builds several times as fast as drizzle. */
export function prepareRows<Row>(db: Database, query: FlatSelect<Row>) {
  const { sql, params } = query.toSQL();
  const statement = db.$client.prepare<unknown[], unknown[]>(sql).raw();
  const fields = Object.entries(query._.selectedFields);

  function rowOf(values: unknown[]): Row {
    const row: Record<string, unknown> = {};
    fields.forEach(([name, column], index) => {
      row[name] = values[index] === null ? null : column.mapFromDriverValue(values[index]);
    });
    return row as Row;
  }
  type Values = Record<string, unknown>;
  return {
    all: (values: Values = {}): Row[] => statement.all(fillPlaceholders(params, values)).map(rowOf),
    get(values: Values = {}): Row | undefined {
      const found = statement.get(fillPlaceholders(params, values));
      return found && rowOf(found);
    },
  };
}
