import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { tryLock } from "#db/lock.ts";
import { openDatabase } from "#db/open.ts";
import { changeCursors } from "#db/schema/inventory.ts";
import { write } from "#db/write.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

const addRow = (db) => db.insert(changeCursors).values({ consumer: "test", position: 1 }).run();

test("a write waits for another connection without blocking the event loop", async () => {
  const folder = scratchFolder();
  const [portal, crawler] = [await openDatabase(folder), await openDatabase(folder)];
  crawler.$client.exec("begin immediate");
  const written = write(portal, () => addRow(portal));
  await sleep(20);
  expect(portal.select().from(changeCursors).all()).toEqual([]);
  crawler.$client.exec("commit");
  await written;
  expect(crawler.select().from(changeCursors).all()).toHaveLength(1);
});

test("a write that throws leaves nothing behind", async () => {
  const db = await openDatabase(scratchFolder());
  await expect(write(db, () => [addRow(db), addRow(db)])).rejects.toThrow("UNIQUE");
  expect(db.select().from(changeCursors).all()).toEqual([]);
});

test("a lock has one holder at a time", () => {
  const folder = scratchFolder();
  const release = tryLock(folder, "crawl");
  expect(tryLock(folder, "crawl")).toBeUndefined();
  release();
  expect(tryLock(folder, "crawl")).toBeTypeOf("function");
});

test("a limit may be a parameter of any form", async () => {
  const { $client } = await openDatabase(scratchFolder());
  const numbers = (limit) => $client.prepare(`select value from json_each('[1, 2, 3]') ${limit}`).pluck();
  expect(numbers("limit ? offset ?").all(1, 1)).toEqual([2]);
  expect(numbers("limit :most").all({ most: 2 })).toEqual([1, 2]);
  expect(numbers("limit ?").all(-1)).toEqual([1, 2, 3]);
});
