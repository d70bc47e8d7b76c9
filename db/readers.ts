// Read-only connections whose tables lack the rows of some datasets, so that no query can forget to leave them out.
import { LRUCache } from "lru-cache";
import { connect, type Database } from "./connection.ts";

/** People with the same restrictions share a connection. The one that was used longest ago makes way. */
const CONNECTIONS_KEPT = 16;
const CACHE_KIB = 8_000;

/**
 * The ids of the hidden datasets. Two with the same `key` follow the same rules, and differ only in datasets crawled
 * since.
 */
export interface Hidden {
  key: string;
  has(datasetId: number): boolean;
}

interface Reader {
  db: Database;
  hidden?: Hidden;
}

const readersOf = new WeakMap<Database, LRUCache<string, Reader>>();

/** It sees only what is committed. Ask again after an `await`, since it may have been closed meanwhile. */
export function readerOf(db: Database, hidden?: Hidden): Database {
  const readers =
    readersOf.get(db) ??
    new LRUCache<string, Reader>({ max: CONNECTIONS_KEPT, dispose: (reader) => reader.db.$client.close() });
  readersOf.set(db, readers);
  const key = hidden?.key ?? "";
  const reader = readers.get(key) ?? openReader(db.$client.name, hidden);
  reader.hidden = hidden;
  readers.set(key, reader);
  return reader.db;
}

function openReader(file: string, hidden?: Hidden): Reader {
  const reader = { db: connect(file), hidden };
  const client = reader.db.$client;
  client.function("is_hidden", (id: unknown) => Number(id !== null && reader.hidden?.has(id as number)));
  // A temporary view shadows the table of the same name, and SQLite still uses the table's indexes. It is created even
  // when nothing is hidden, so that a query which cannot run on a view fails for administrators too.
  for (const { name, hides } of reader.db.$prepare<[], { name: string; hides: string }>(FILTERS).all())
    client.exec(
      `create temp view ${name} as select * from main.${name} where not (${hidden ? hides : "false"})`,
    );
  client.pragma(`cache_size = -${CACHE_KIB}`);
  client.pragma("query_only = on");
  return reader;
}

/** Every table that says which dataset a row is about, so a new one is covered without being listed. */
const FILTERS = `
  select tables.name, group_concat('is_hidden(' || columns.name || ')', ' or ') as hides
  from sqlite_schema as tables, pragma_table_info(tables.name) as columns
  where tables.type = 'table' and tables.name not glob 'search_*' and columns.name glob '*dataset_id'
  group by tables.name`;

/** Before `db` itself, since the last connection to close folds the write-ahead log into the file. */
export function closeReaders(db: Database): void {
  readersOf.get(db)?.clear();
}
