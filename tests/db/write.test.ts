import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { tryLock } from "#db/lock.ts";
import { openDatabase } from "#db/open.ts";
import { progress } from "#db/schema/inventory.ts";
import { write } from "#db/write.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

const addRow = (db) => db.insert(progress).values({ name: "test", value: 1 }).run();

test("a write waits for another connection without blocking the event loop", async () => {
  const folder = scratchFolder();
  const [portal, crawler] = [await openDatabase(folder), await openDatabase(folder)];
  crawler.$client.exec("begin immediate");
  const written = write(portal, () => addRow(portal));
  await sleep(20);
  expect(portal.select().from(progress).all()).toEqual([]);
  crawler.$client.exec("commit");
  await written;
  expect(crawler.select().from(progress).all()).toHaveLength(1);
});

test("a write that throws leaves nothing behind", async () => {
  const db = await openDatabase(scratchFolder());
  await expect(write(db, () => [addRow(db), addRow(db)])).rejects.toThrow("UNIQUE");
  expect(db.select().from(progress).all()).toEqual([]);
});

test("a lock has one holder at a time", () => {
  const folder = scratchFolder();
  const release = tryLock(folder, "crawl");
  expect(tryLock(folder, "crawl")).toBeUndefined();
  release();
  expect(tryLock(folder, "crawl")).toBeTypeOf("function");
});

test("a text is compiled once, and again only while it is being iterated", async () => {
  const db = await openDatabase(scratchFolder());
  const numbers = () => db.$prepare("select value from json_each('[1, 2]')").pluck();
  expect(numbers()).toBe(numbers());
  const pairs = [];
  for (const outer of numbers().iterate()) pairs.push([outer, numbers().all()]);
  expect(pairs).toEqual([
    [1, [1, 2]],
    [2, [1, 2]],
  ]);
});
