import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { readHealth } from "#catalog/health";
import { GUEST } from "#catalog/model/caller.ts";
import { HOUR } from "#catalog/util/time.ts";
import { measureDefinitions } from "#crawler/measure-definitions.ts";
import { DESTINATION, inWarehouse, RAW, STAGED, shop } from "./support.ts";

const details = async (alerts) => (await alerts()).map(({ severity, detail }) => `${severity}: ${detail}`);

test("a destination has a day to arrive, and one that vanishes is red", async () => {
  const { catalog, submit, pass, alerts, crawlWarehouse } = await shop();
  const light = () =>
    readHealth(asSeenBy(catalog, GUEST)).signals.find(({ signal }) => signal === "upstream")?.light;
  expect(light()).toBeUndefined();
  await submit();
  pass(23 * HOUR);
  expect([await alerts(), light()]).toEqual([[], "green"]);
  pass(2 * HOUR);
  expect(await details(alerts)).toEqual([expect.stringMatching(/^amber: No crawl has found/)]);
  await crawlWarehouse([inWarehouse(DESTINATION)]);
  expect(await alerts()).toEqual([]);
  await crawlWarehouse([inWarehouse("acme.staging.other")]);
  expect([await details(alerts), light()]).toEqual([
    ["red: The destination is no longer in the warehouse."],
    "red",
  ]);
});

test("columns are compared by name and type, whatever their case or a loader's additions", async () => {
  const { submit, read, crawlWarehouse } = await shop();
  await submit();
  await crawlWarehouse([
    inWarehouse(DESTINATION, [
      "ID INTEGER",
      "total STRING",
      "placed_at TIMESTAMP",
      "_synced TIMESTAMP",
      "ssn STRING",
    ]),
  ]);
  expect(read().gaps.map(({ message }) => message)).toEqual([
    "email is not in the warehouse.",
    "total is STRING in the warehouse, and defined as NUMERIC.",
    "ssn is in the warehouse, and not defined.",
  ]);
});

async function measuring(tables, compare = { rowCount: true, timestampColumn: "placed_at" }) {
  const it = await shop();
  await it.submit({ compare });
  const now = it.catalog.now();
  await it.crawlWarehouse(tables(now));
  const asked = [];
  const source = (name, answer) => ({
    name,
    open: async () => ({
      measure:
        answer &&
        (async (ref, { timestampColumn }) => asked.push(`${ref.table} ${timestampColumn}`) && answer(now)),
    }),
  });
  async function measure(app, { warehouse = undefined, crawled = ["warehouse"] } = {}) {
    const options = {
      crawled,
      signal: new AbortController().signal,
      redact: (text) => text.replace("hunter2", "…"),
    };
    await measureDefinitions(it.catalog, [source("app", app), source("warehouse", warehouse)], options);
    return it.read().gaps.map(({ message }) => message);
  }
  return { measure, asked, pass: it.pass };
}

const loaded = (name) => (now) => [inWarehouse(name, STAGED, { rowCount: 1_000, modifiedAt: now })];

test("rows and the newest time are held to their tolerances, from metadata alone by default", async () => {
  const { measure, asked, pass } = await measuring(loaded(DESTINATION));
  pass(5 * HOUR);
  expect(await measure((now) => ({ rowCount: 1_010, newestAt: now + 3 * HOUR }))).toEqual([]);
  expect(await measure((now) => ({ rowCount: 1_011, newestAt: now + 4 * HOUR }))).toEqual([
    "The rows number 1,011 in the source and 1,000 in the warehouse, more than 1% apart.",
    "The warehouse's last write is 4 hours behind the source's newest row.",
  ]);
  expect(asked).toEqual(["orders placedAt", "orders placedAt"]);
});

test("a row that is dated in the future does not make a fresh write late", async () => {
  const { measure } = await measuring(loaded(DESTINATION));
  expect(await measure((now) => ({ rowCount: 1_000, newestAt: now + 11 * HOUR }))).toEqual([]);
});

test("a warehouse that may be read shows stale rows behind a fresh write", async () => {
  const { measure } = await measuring(loaded(DESTINATION));
  const warehouse = (now) => ({ rowCount: 5, newestAt: now - 48 * HOUR });
  expect(await measure((now) => ({ rowCount: 5, newestAt: now }), { warehouse })).toEqual([
    "The warehouse's newest placed_at is 2 days behind the source's newest row.",
  ]);
});

test("a view is measured by its raw table, and a failure is a gap without its secret", async () => {
  const { measure } = await measuring((now) => [
    inWarehouse(DESTINATION, STAGED, { view: { sql: "select 1" } }),
    ...loaded(RAW)(now),
  ]);
  expect(await measure(() => ({ rowCount: 2_000, newestAt: null }))).toEqual([
    expect.stringContaining("1,000 in the warehouse"),
  ]);
  expect(await measure(() => Promise.reject(new Error("No entry for hunter2.")))).toEqual([
    "The rows could not be compared. No entry for ….",
  ]);
});

test("the source is queried only where that is switched on, and only after the warehouse was crawled", async () => {
  const off = await measuring(loaded(DESTINATION), {});
  const on = await measuring(loaded(DESTINATION));
  await off.measure(() => ({ rowCount: 0 }));
  await on.measure(() => ({ rowCount: 0 }), { crawled: ["app"] });
  expect([...off.asked, ...on.asked]).toEqual([]);
});
