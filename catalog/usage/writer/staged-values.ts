import { LRUCache } from "lru-cache";
import type { Scratch } from "#db/scratch.ts";

const IDS_IN_MEMORY = 20_000;

/** Numbers each distinct value, keeping the values on disk and only the latest keys in memory. */
export class StagedValues<Value> {
  private readonly ids = new LRUCache<string, number>({ max: IDS_IN_MEMORY });
  private readonly find;
  private readonly insert;
  private readonly select;

  constructor(scratch: Scratch, table: string) {
    scratch.exec(`create table ${table} (id integer primary key, key text unique, value text)`);
    this.find = scratch.prepare<[string], number>(`select id from ${table} where key = ?`).pluck();
    this.insert = scratch.prepare(`insert into ${table} (key, value) values (?, ?)`);
    this.select = scratch.prepare<[number], string>(`select value from ${table} where id = ?`).pluck();
  }

  /** Calls `create` only for a key that is new. */
  idOf(key: string, create: () => Value): number {
    const recent = this.ids.get(key);
    if (recent !== undefined) return recent;
    const id = this.find.get(key) ?? Number(this.insert.run(key, JSON.stringify(create())).lastInsertRowid);
    this.ids.set(key, id);
    return id;
  }

  get(id: number): Value {
    return JSON.parse(this.select.get(id) as string);
  }
}
