import { eq } from "drizzle-orm";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { asSeenBy, hiddenDatasets, resolveAsset, sqlGuard } from "#catalog/access";
import {
  liftRestriction,
  listRestrictions,
  restrictDatasets,
  setRestrictionTeams,
} from "#catalog/administration";
import { openCatalog } from "#catalog/background";
import { exportCuration } from "#catalog/curation";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { assets } from "#db/schema/inventory.ts";
import { write } from "#db/write.ts";
import { callerWith } from "#tests/support/callers.ts";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

const TABLES = ["acme.shop.orders", "acme.hr.salaries", "acme.hr_eu.salaries", "other.hr.staff"];

async function catalogWith(restricted, tables = TABLES) {
  const catalog = await emptyCatalog({ access: { restricted } });
  await storeListing(
    catalog,
    tables.map((name) => table(name)),
  );
  return catalog;
}

const seen = (catalog) =>
  catalog.db
    .select()
    .from(assets)
    .orderBy(assets.id)
    .all()
    .filter(({ kind }) => kind !== "dataset")
    .map(({ name }) => name);
const seenBy = (catalog, caller) => seen(asSeenBy(catalog, caller));

const restrict = (catalog, pattern, teams, more = {}) =>
  restrictDatasets(asSeenBy(catalog, ADMINISTRATOR), { pattern, teams, ...more });

describe("restrictions", () => {
  test.each([
    ["hr", ["acme.shop.orders", "acme.hr_eu.salaries"]],
    ["HR*", ["acme.shop.orders"]],
    ["acme.hr", ["acme.shop.orders", "acme.hr_eu.salaries", "other.hr.staff"]],
    ["acme:hr", ["acme.shop.orders", "acme.hr_eu.salaries", "other.hr.staff"]],
    ["acme.hr.*", ["acme.shop.orders", "acme.hr_eu.salaries", "other.hr.staff"]],
    ["hr.*", ["acme.shop.orders", "acme.hr_eu.salaries"]],
    ["acme.*", ["other.hr.staff"]],
    ["*", []],
  ])("the pattern %s", async (pattern, left) => {
    expect(seenBy(await catalogWith([{ datasets: [pattern] }]), GUEST)).toEqual(left);
  });

  test("only the named teams and administrators see the data, and stewards do not", async () => {
    const catalog = await catalogWith([{ datasets: ["hr*"], teams: ["People"] }]);
    for (const outsider of [GUEST, callerWith("viewer"), callerWith({ role: "steward", teams: ["finance"] })])
      expect(seenBy(catalog, outsider)).toEqual(["acme.shop.orders"]);
    for (const insider of [ADMINISTRATOR, callerWith({ teams: ["people"] })])
      expect(seenBy(catalog, insider)).toEqual(TABLES);
  });

  test("a hidden table cannot be told from one that does not exist", async () => {
    const catalog = await catalogWith([{ datasets: ["hr*"] }]);
    for (const name of ["acme.hr.salaries", "salaries", "acme.hr", "acme.hr.nothing"])
      expect(() => resolveAsset(asSeenBy(catalog, GUEST), name)).toThrow(
        "Nothing in the catalog has that name.",
      );
  });

  test("a dataset is hidden from its first crawl, even from a request that was under way", async () => {
    const catalog = await catalogWith([{ datasets: ["hr"] }], ["acme.shop.orders"]);
    const before = asSeenBy(catalog, GUEST);
    const hiddenBefore = hiddenDatasets(before);
    const { db } = before;
    const crawler = await openCatalog(catalog.dataFolder, catalog.settings);
    await storeListing(
      crawler,
      ["acme.shop.orders", "acme.hr.salaries", "acme.web.visits"].map((name) => table(name)),
    );

    expect(hiddenBefore.has(resolveAsset(asSeenBy(catalog, ADMINISTRATOR), "acme.hr").id)).toBe(true);
    expect(seen({ db })).toEqual(["acme.shop.orders"]);
    expect(seen(before)).toEqual(["acme.shop.orders", "acme.web.visits"]);
  });

  test("a caller's catalog has no hidden row in any table, whatever the query, and cannot be written", async () => {
    const catalog = await catalogWith([{ datasets: ["hr"] }]);
    const hidden = [...hiddenDatasets(asSeenBy(catalog, GUEST))];
    const rowsIn = ({ db }, name) =>
      db.$client.prepare(`select count(*) from ${name} where dataset_id in (${hidden})`).pluck().get();
    for (const name of ["assets", "records", "dataset_totals", "identifiers"]) {
      expect(rowsIn(asSeenBy(catalog, ADMINISTRATOR), name), name).toBeGreaterThan(0);
      expect(rowsIn(asSeenBy(catalog, GUEST), name), name).toBe(0);
    }
    expect(() => asSeenBy(catalog, ADMINISTRATOR).db.$client.exec("delete from edits")).toThrow("readonly");
  });

  test("a caller's catalog refuses to answer from before a transaction's own changes", async () => {
    const catalog = await catalogWith([]);
    const writing = write(catalog.db, () => {
      expect(seenBy(catalog, GUEST)).toEqual(TABLES);
      catalog.db.$client.exec("update assets set name = upper(name)");
      seenBy(catalog, GUEST);
    });
    await expect(writing).rejects.toThrow("until it commits");
  });

  test("a dataset is hidden though it takes the id of one whose write was rolled back", async () => {
    const catalog = await catalogWith([{ datasets: ["hr"], upcoming: true }], ["acme.shop.orders"]);
    const failing = write(catalog.db, () => {
      const [{ id, ...shop }] = catalog.db.select().from(assets).where(eq(assets.kind, "dataset")).all();
      const planned = { ...shop, name: "acme.planned", dataset: "planned", shortName: "planned" };
      catalog.db.insert(assets).values(planned).run();
      hiddenDatasets(asSeenBy(catalog, GUEST));
      throw new Error("The disk is full");
    });
    await expect(failing).rejects.toThrow("The disk is full");
    const crawler = await openCatalog(catalog.dataFolder, catalog.settings);
    await storeListing(crawler, [table("acme.shop.orders"), table("acme.hr.salaries")]);
    expect(seenBy(catalog, GUEST)).toEqual(["acme.shop.orders"]);
  });

  test("callers with many different restrictions leave few connections open, and cut no export short", async () => {
    const teams = Array.from({ length: 40 }, (_, n) => `team${n}`);
    const catalog = await catalogWith(
      teams.map((team) => ({ datasets: [team], teams: [team], upcoming: true })),
      [...Array.from({ length: 1_200 }, (_, n) => `acme.shop.t${n}x`), "acme.web.visits"],
    );
    const connections = new Set();
    let csv = "";
    for await (const chunk of exportCuration(asSeenBy(catalog, GUEST), {})) {
      csv += chunk;
      for (const team of teams) connections.add(asSeenBy(catalog, callerWith({ teams: [team] })).db.$client);
    }
    expect(csv).toContain("acme.web.visits");
    expect([...connections].filter(({ open }) => open).length).toBeLessThan(20);
  });

  test("changes made in another process count at once", async () => {
    const catalog = await catalogWith([]);
    const other = await openCatalog(catalog.dataFolder, catalog.settings);
    const analyst = callerWith({ teams: ["finance"] });
    expect(seenBy(catalog, analyst)).toEqual(TABLES);
    await restrictDatasets(asSeenBy(other, ADMINISTRATOR), { pattern: "hr*", teams: ["people"] });
    expect(seenBy(catalog, analyst)).toEqual(["acme.shop.orders"]);
    await restrictDatasets(asSeenBy(other, ADMINISTRATOR), { pattern: "hr*", teams: ["finance"] });
    expect(seenBy(catalog, analyst)).toEqual(TABLES);
    await liftRestriction(asSeenBy(other, ADMINISTRATOR), "hr*");
    expect(seenBy(catalog, GUEST)).toEqual(TABLES);
  });

  test("the portal cannot lift or widen what the configuration restricts", async () => {
    const catalog = await catalogWith([{ datasets: ["hr*"], teams: ["people"] }]);
    await expect(liftRestriction(asSeenBy(catalog, ADMINISTRATOR), "hr*")).rejects.toThrow("no restriction");
    await expect(restrict(catalog, "hr*", ["finance"])).rejects.toThrow("restricted in the configuration");
    await restrict(catalog, "hr*", ["people", "finance"]);
    expect(seenBy(catalog, callerWith({ teams: ["finance"] }))).toEqual(["acme.shop.orders"]);
    expect(seenBy(catalog, callerWith({ teams: ["people"] }))).toEqual(TABLES);
  });

  test.each(["hr_eu", "HR_EU", "acme.hr_eu", "acme:hr_eu", "hr_eu.*"])(
    "restricting a dataset again, as %s, keeps its first team",
    async (again) => {
      const catalog = await catalogWith([]);
      await restrict(catalog, "hr_eu", ["people"]);
      expect(await restrict(catalog, again, ["finance"])).toMatchObject({ teams: ["people", "finance"] });
      await expect(restrict(catalog, again, [])).rejects.toThrow("open to people, finance");
      for (const team of ["people", "finance"])
        expect(seenBy(catalog, callerWith({ teams: [team] }))).toEqual(TABLES);
    },
  );

  test("a team is taken off a restriction without lifting it", async () => {
    const catalog = await catalogWith([]);
    await restrict(catalog, "hr*", ["people", "finance"]);
    await setRestrictionTeams(asSeenBy(catalog, ADMINISTRATOR), "hr*", { teams: ["people"] });
    expect(seenBy(catalog, callerWith({ teams: ["finance"] }))).toEqual(["acme.shop.orders"]);
  });

  test("a restriction within another names the teams that it shuts out", async () => {
    const catalog = await catalogWith([{ datasets: ["hr*"], teams: ["people", "audit"] }]);
    expect(await restrict(catalog, "hr_eu", ["audit"])).toMatchObject({ shutsOut: ["people"] });
  });

  const FINANCE = ["acme.shop.orders", "acme.mart_finance.revenue"];

  describe.each([
    "acme.mart_finance.revenue",
    "mart_finance.revenue",
    "mart_finance.rev*",
    "mart_finance.revenue.id",
    "revenue",
    "mart_finanse",
    "acme.mart_fniance",
    "mart-finance",
    "mart_finace*",
    "acme-prod.mart_finance",
    "finance",
  ])("the mistaken pattern %s", (pattern) => {
    test("is refused in the portal, with the dataset that may be meant", async () => {
      const catalog = await catalogWith([], FINANCE);
      await expect(restrict(catalog, pattern, [])).rejects.toThrow(/matches no dataset.*acme\.mart_finance/);
      expect(listRestrictions(asSeenBy(catalog, ADMINISTRATOR))).toEqual([]);
    });

    test("in the configuration hides that dataset from its first crawl, and is reported", async () => {
      const catalog = await catalogWith([{ datasets: [pattern] }], FINANCE.slice(0, 1));
      expect(seenBy(catalog, GUEST)).toEqual(["acme.shop.orders"]);
      await storeListing(
        catalog,
        FINANCE.map((name) => table(name)),
      );
      expect(seenBy(catalog, GUEST)).toEqual(["acme.shop.orders"]);
      expect(sqlGuard(asSeenBy(catalog, GUEST))("select * from acme.mart_finance.uncrawled")).toBe(true);
      expect(listRestrictions(asSeenBy(catalog, ADMINISTRATOR))[0].problem).toContain("acme.mart_finance");
    });
  });

  test("a dataset that is still to come is restricted when that is said, and hides no other meanwhile", async () => {
    const catalog = await catalogWith([], FINANCE);
    await expect(restrict(catalog, "legal", [])).rejects.toThrow("upcoming");
    const ofTable = restrict(catalog, "mart_finance.revenue", [], { upcoming: true });
    await expect(ofTable).rejects.toThrow("Single tables cannot be restricted");
    await restrict(catalog, "mart_finance2", [], { upcoming: true });
    await storeListing(
      catalog,
      FINANCE.map((name) => table(name)),
    );
    expect(seenBy(catalog, GUEST)).toEqual(FINANCE);
    await storeListing(
      catalog,
      [...FINANCE, "acme.mart_finance2.x"].map((name) => table(name)),
    );
    expect(seenBy(catalog, GUEST)).toEqual(FINANCE);
  });

  test("the list shows a pattern that hides nothing and a team that nobody is in", async () => {
    const catalog = await catalogWith([{ datasets: ["hr", "rh"], teams: ["peple"] }]);
    expect(listRestrictions(asSeenBy(catalog, ADMINISTRATOR))).toMatchObject([
      { examples: ["acme.hr", "other.hr"], unknownTeams: ["peple"] },
      { datasetCount: 0 },
    ]);
  });

  test("a caller sees a dataset exactly when they pass every rule that covers it", async () => {
    const catalog = await catalogWith([]);
    const covered = { hr: /\.hr\./, "hr*": /\.hr/, "acme.*": /^acme/, shop: /shop/ };
    const teams = fc.subarray(["a", "b", "c"]);
    const rules = fc.dictionary(fc.constantFrom(...Object.keys(covered)), teams);
    const property = fc.asyncProperty(rules, teams, async (chosen, own) => {
      for (const [pattern, teams] of Object.entries(chosen))
        await restrictDatasets(asSeenBy(catalog, ADMINISTRATOR), { pattern, teams });
      const passes = (name) =>
        Object.entries(chosen).every(
          ([pattern, open]) => !covered[pattern].test(name) || open.some((it) => own.includes(it)),
        );
      expect(seenBy(catalog, callerWith({ teams: own }))).toEqual(TABLES.filter(passes));
      for (const pattern of Object.keys(chosen))
        await liftRestriction(asSeenBy(catalog, ADMINISTRATOR), pattern);
    });
    await fc.assert(property, { seed: 5, numRuns: 40 });
  });
});

describe("SQL that names restricted data", async () => {
  const catalog = await catalogWith([
    { datasets: ["acme.hr", "never_crawled", "example.com:big-co.legal", "my-co.pay"] },
  ]);
  const namesHidden = sqlGuard(asSeenBy(catalog, GUEST));

  test.each([
    "select * from acme.hr.salaries",
    "select * from`acme.hr.salaries`",
    "select * from `acme`.`hr`.`salaries`",
    "select * from acme\n  . HR . salaries",
    "select * from [acme:hr.salaries]",
    "select * from hr.salaries",
    "select * from`hr.salaries`",
    'select * from "hr"."salaries"',
    "select 1 --hr.salaries",
    "drop schema acme.hr",
    "select * from never_crawled.x",
    "select * from `example.com:big-co.legal.cases`",
    "select * from my-co.pay.slips",
  ])("is found in %j", (sql) => expect(namesHidden(sql)).toBe(true));

  test.each([
    "select hr from acme.shop.orders",
    "select * from other.hr.staff",
    "select * from acme.hr_eu.salaries",
  ])("is not found in %j", (sql) => expect(namesHidden(sql)).toBe(false));

  test("is shown to those who may see it", () => {
    expect(sqlGuard(asSeenBy(catalog, ADMINISTRATOR))("select * from acme.hr.salaries")).toBe(false);
  });
});
