import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { pendingRemovals } from "#catalog/cleanup";
import { updateVerdicts } from "#catalog/cleanup/verdicts/update.ts";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { TOOLS } from "#catalog/model/tools/registry.ts";
import { addedSources } from "#db/schema/crawls.ts";
import { exportSource } from "#tests/bigquery/support.ts";
import { cleanupUnderTest, old, oldView } from "#tests/cleanup/support.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { dbtSource, declare, entry, model, writeManifest } from "./support.ts";

test("whatever a dashboard stands on is used, until the dashboard goes", async () => {
  const { catalog, verdicts } = await cleanupUnderTest([
    old("base"),
    oldView("v", "base"),
    old("mart"),
    old("idle"),
  ]);
  const models = [
    model("acme.shop.mart", { parents: ["acme.shop.v"] }),
    ...["v", "idle", "unbuilt"].map((name) => model(`acme.shop.${name}`)),
  ];
  const ref = { namespace: "dbt", project: "shop", dataset: "exposures", table: "board" };
  const board = model("board", {
    resourceType: "exposure",
    relation: { ref, kind: "dashboard" },
    parents: ["acme.shop.mart"],
  });

  await declare(catalog, [...models, board]);
  await updateVerdicts(catalog);
  expect(verdicts("base", "v", "mart", "idle")).toEqual(["used", "used", "used", "unused"]);
  expect(
    catalog.db.$client.prepare("select count(*) from verdicts where ground = 'dashboard'").pluck().get(),
  ).toBe(3);
  const judged = catalog.db.$client
    .prepare("select short_name from verdicts join assets on id = asset_id")
    .pluck();
  expect(judged.all().sort()).toEqual(["base", "busy", "idle", "mart", "v"]);

  await declare(catalog, models);
  await updateVerdicts(catalog);
  expect(verdicts("base", "v", "mart")).toEqual(["unused", "unused", "unused"]);
});

async function aboutToDrop() {
  const settings = { cleanup: { quarantineDays: 0 } };
  const { catalog, decide, folder, crawlSources } = await cleanupUnderTest([old("idle")], [], { settings });
  await decide("drop", "idle");
  return {
    add: (type) => catalog.db.insert(addedSources).values({ name: "analytics", type, settings: {} }).run(),
    crawl: (...sources) => crawlSources(exportSource(folder), ...sources),
    blockers: () =>
      pendingRemovals(asSeenBy(catalog, ADMINISTRATOR), { acceptsUnseenReaders: true })[0].blockers,
  };
}

const UNREAD = [expect.stringContaining("source analytics was not read in full")];

test("nothing is dropped while a dbt source, whose exposures protect tables, cannot be read", async () => {
  const { add, crawl, blockers } = await aboutToDrop();
  const exposure = entry("exposure.shop.board", { type: "dashboard" });
  await crawl(dbtSource(writeManifest([exposure])));
  expect(blockers()).toEqual([]);
  await crawl(dbtSource(scratchFolder()));
  expect(blockers()).toEqual(UNREAD);

  // An exposure may be new, so it makes no difference that the last manifest had none.
  await crawl(dbtSource(writeManifest([])));
  expect(blockers()).toEqual([]);
  add("dbt");
  await crawl(dbtSource(scratchFolder()));
  expect(blockers()).toEqual(UNREAD);
});

test("a dbt source holds back drops until its first crawl, even if that finds no upload yet", async () => {
  const { add, crawl, blockers } = await aboutToDrop();
  add("dbt");
  expect(blockers()).toEqual(UNREAD);
  await crawl(dbtSource(undefined));
  expect(blockers()).toEqual([]);
});

test("an unread source of a tool without dashboards holds nothing back", async () => {
  const { add, blockers } = await aboutToDrop();
  add("dagster");
  expect(blockers()).toEqual([]);
});

test("a type of resource has one role, whichever tool declares it", () => {
  const roles = new Map();
  for (const [type, { role }] of Object.values(TOOLS).flatMap((it) =>
    Object.entries(it.declares?.resources ?? {}),
  )) {
    expect(roles.get(type) ?? role, type).toBe(role);
    roles.set(type, role);
  }
});
