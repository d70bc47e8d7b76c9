import { describe, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import {
  listCandidates,
  placeHold,
  queueFilter,
  readAdvice,
  readCostSummary,
  releaseHold,
} from "#catalog/cleanup";
import { readEvidence } from "#catalog/cleanup/evidence.ts";
import { readPeriodOf } from "#catalog/cleanup/verdicts/read-period.ts";
import { editAsset } from "#catalog/curation";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { DAY } from "#catalog/util/time.ts";
import { datasetResource } from "#tests/bigquery/support.ts";
import { callerWith } from "#tests/support/callers.ts";
import { ago, covering, job, NOW } from "#tests/usage/support.ts";
import { build, cleanupUnderTest, created, ETL, old, oldView, read, steward } from "./support.ts";

const GIB = 2 ** 30;
const queue = (catalog, query = {}) => listCandidates(asSeenBy(catalog, steward), queueFilter.parse(query));
const dbtTest = '/* {"app": "dbt", "node_id": "test.shop.not_null_t_id"} */ SELECT id FROM acme.shop.t';
const refresh = "CALL BQ.REFRESH_MATERIALIZED_VIEW('acme.shop.summary');";
const rename = (from, to, days) =>
  job(`ALTER TABLE shop.${from} RENAME TO ${to}`, {
    into: `shop.${from}`,
    statement_type: "ALTER_TABLE",
    creation_time: ago(days, 11),
  });

test.each([
  ["nothing", "unused", []],
  ["a read 89 days ago", "used", [read("t", 89)]],
  ["a read 92 days ago", "unused", [read("t", 92)]],
  ["a cache hit", "used", [read("t", 5, { cache_hit: true, referenced_tables: [] })]],
  ["a wildcard", "used", [job("SELECT id FROM `acme.shop.t*`", { reads: ["shop.t*"] })]],
  ["an extract", "used", [job(null, { job_type: "EXTRACT", sources: ["shop.t"] })]],
  ["a service account's read", "used", [read("t", 5, { user_email: ETL })]],
  ["building something outside the catalog", "used", [build("other.place.copy", "t", 5)]],
  ["being written", "unused", [build("t", "busy", 1)]],
  ["reading itself", "unused", [build("t", "t", 1)]],
  ["a data test", "unused", [job(dbtTest, { reads: ["shop.t"], user_email: ETL })]],
  [
    "a data test known by its labels",
    "unused",
    [read("t", 1, { labels: { app: "dbt", node_id: "test_a" } })],
  ],
  ["a refresh by hand", "unused", [job(refresh, { reads: ["shop.t"] })]],
  ["a refresh and then a query", "used", [job(`${refresh} SELECT COUNT(*) FROM shop.t; SELECT ABS(1)`)]],
  ["a read under its former name", "used", [read("was", 9), rename("was", "t", 5)]],
  [
    "a rename without a dataset",
    "used",
    [read("was", 9), { ...rename("was", "t", 5), query: "ALTER TABLE was RENAME TO t" }],
  ],
  ["a rename alone", "unused", [rename("was", "t", 5)]],
  ["a read of its former name after the rename", "unused", [rename("was", "t", 5), read("was", 2)]],
  ["being set aside by dbt", "unused", [rename("t", "t__dbt_backup", 1)]],
  ["Helios's own query", "unused", [read("t", 1, { labels: { helios: "crawler" } })]],
  ["two visits a quarter apart", "periodic", [read("t", 95), read("t", 186)]],
  ["two visits a year apart", "periodic", [read("t", 200), read("t", 565)]],
  ["one visit", "unused", [read("t", 200)]],
  [
    "two people nine months apart",
    "unused",
    [read("t", 200), read("t", 474, { user_email: "bo@example.com" })],
  ],
])("after %s a table is %s", async (_, verdict, jobs) => {
  const { standing } = await cleanupUnderTest([old("t")], jobs);
  expect(standing("t")).toMatchObject({ verdict, candidate: verdict === "unused" });
});

test.each([
  ["a quarterly reader who is late but not overdue", [110, 201], "quarterly"],
  ["a quarterly reader who left", [200, 291, 382, 473, 564, 655], undefined],
  ["a monthly reader, for a short window", [35, 66], "monthly"],
  ["a monthly reader who left", Array.from({ length: 22 }, (_, month) => 100 + month * 30), undefined],
  ["a daily reader who left", Array.from({ length: 600 }, (_, day) => 100 + day), undefined],
  ["a yearly audit that takes weeks", [300, 310, 325, 670, 690], "yearly"],
  ["a yearly reader with a stray visit between", [150, 330, 515], "yearly"],
])("%s", (_, daysAgo, rhythm) => {
  expect(readPeriodOf(daysAgo.map((days) => 1000 - days).toReversed(), 1000, () => false)).toBe(rhythm);
});

test("a visit that fell into a gap in the log is taken to have happened", async () => {
  const coverage = [...covering(ago(760, 0), ago(195, 0)), ...covering(ago(180, 0))];
  const { verdicts } = await cleanupUnderTest([old("t")], [read("t", 95), read("t", 277)], { coverage });
  expect(verdicts("t")).toEqual(["periodic"]);
});

describe("need spreads upstream", () => {
  const chain = [old("a"), old("b"), old("c")];
  const builds = [build("b", "a", 1), build("c", "b", 1)];

  test("a chain is dead until its end is read", async () => {
    const { verdicts, crawlWith, catalog } = await cleanupUnderTest(chain, builds);
    expect(verdicts("a", "b", "c")).toEqual(["dead-end", "dead-end", "unused"]);
    expect(queue(catalog).groups).toMatchObject([{ kind: "chain", size: 3 }]);
    await crawlWith(chain, [...builds, read("c", 2)]);
    expect(verdicts("a", "b", "c")).toEqual(["used", "used", "used"]);
  });

  test.each([
    ["dbt's temporary table", "b__dbt_tmp", [], "dead-end"],
    ["a table that is crawled too", "next", [old("next")], "dead-end"],
    ["a table that no crawl saw", "next", [], "used"],
  ])("need passes through a rename of %s", async (_, interim, more, whileUnread) => {
    const tables = [old("a"), old("b"), ...more];
    const jobs = [build(interim, "a", 1), rename("b", "b__dbt_backup", 1), rename(interim, "b", 1)];
    const { verdicts, crawlWith } = await cleanupUnderTest(tables, jobs);
    expect(verdicts("a", "b")).toEqual([whileUnread, "unused"]);
    await crawlWith(tables, [...jobs, read("b", 2)]);
    expect(verdicts("a", "b")).toEqual(["used", "used"]);
  });

  test("a cycle does not keep itself alive", async () => {
    const { verdicts } = await cleanupUnderTest(chain, [...builds, build("a", "c", 1)]);
    expect(verdicts("a", "b", "c")).toEqual(["dead-end", "dead-end", "dead-end"]);
  });

  test("what feeds a new or periodic table is used, and what feeds one each year is periodic", async () => {
    const tables = [...chain, old("fresh", created(3)), old("ledger"), old("audit")];
    const jobs = [
      build("fresh", "a", 3),
      build("c", "b", 1),
      read("c", 100),
      read("c", 191),
      build("audit", "ledger", 200),
      build("audit", "ledger", 565),
      read("audit", 4),
    ];
    const { verdicts } = await cleanupUnderTest(tables, jobs);
    expect(verdicts("fresh", "a", "c", "b", "ledger")).toEqual([
      "new",
      "used",
      "periodic",
      "used",
      "periodic",
    ]);
  });

  test("a view keeps its tables only if it is needed itself", async () => {
    const tables = [
      ...chain,
      oldView("on_a", "a"),
      oldView("on_on_a", "on_a"),
      oldView("on_b", "b"),
      { ...oldView("on_c", "c"), ...created(3) },
    ];
    const { verdicts } = await cleanupUnderTest(tables, [read("on_on_a", 5, { reads: ["shop.a"] })]);
    expect(verdicts("a", "on_a", "on_on_a", "b", "on_b", "c")).toEqual([
      "used",
      "used",
      "used",
      "unused",
      "unused",
      "used",
    ]);
  });

  test("a table that is read through a linked dataset is used", async () => {
    const linkedDatasetSource = { sourceDataset: { projectId: "123456", datasetId: "shop" } };
    const datasets = [datasetResource("acme.shop"), datasetResource("acme.mirror", { linkedDatasetSource })];
    const jobs = [job("SELECT id FROM acme.mirror.a", { reads: ["mirror.a"] })];
    const { verdicts } = await cleanupUnderTest([...chain, old("acme.mirror.a")], jobs, { datasets });
    expect(verdicts("shop.a", "shop.b")).toEqual(["used", "unused"]);
  });

  test("certifying, holding or keeping protects an asset and its sources at once", async () => {
    const { catalog, standing, decide, crawlWith } = await cleanupUnderTest(chain, builds);
    const expectProtected = (protection) => {
      expect(standing("c")).toMatchObject({ verdict: "unused", candidate: false, protection });
      expect(standing("a")).toMatchObject({ verdict: "used", candidate: false });
      expect([queue(catalog).total, readCostSummary(asSeenBy(catalog, steward)).candidateCount]).toEqual([
        0, 0,
      ]);
    };
    await editAsset(asSeenBy(catalog, steward), "c", { certified: true });
    expectProtected("certified");
    await editAsset(asSeenBy(catalog, steward), "c", { certified: false });
    await placeHold(asSeenBy(catalog, steward), "acme.shop", { reason: "Litigation" });
    expectProtected("hold");
    await releaseHold(asSeenBy(catalog, steward), "acme.shop");
    await decide("keep", "c", { reason: "Needed in spring", until: "2026-07-10" });
    expectProtected("keep");
    catalog.now = () => NOW + 11 * DAY;
    expectProtected("keep");
    await crawlWith(chain, builds, { coverage: covering(ago(100), ago(-11)) });
    expect(queue(catalog).total).toBe(3);
  });
});

test("a nightly CREATE OR REPLACE does not make a table new", async () => {
  const { verdicts } = await cleanupUnderTest(
    [old("t", created(1))],
    [build("t", "busy", 1), build("t", "busy", 120)],
  );
  expect(verdicts("t")).toEqual(["unused"]);
});

test("a family is judged whole", async () => {
  const shards = [old("log_20200101"), old("log_20260629", created(1))];
  const { verdicts, crawlWith } = await cleanupUnderTest(shards);
  expect(verdicts("log_*")).toEqual(["unused"]);
  await crawlWith(shards, [read("log_20260629", 1)]);
  expect(verdicts("log_*")).toEqual(["used"]);
});

describe("with too little evidence the verdict is unknown", () => {
  const whole = covering(ago(760, 0));
  test.each([
    ["a short log", covering(ago(60, 0))],
    ["a gap", [...covering(ago(760, 0), ago(41, 0)), ...covering(ago(40, 0))]],
    ["a stale log", covering(ago(760, 0), ago(10, 0))],
    ["another project's short log", [...whole, ...covering(ago(30, 0), ago(0, 0), "acme-bi")]],
  ])("%s", async (_, coverage) => {
    const { standing } = await cleanupUnderTest([old("t")], [], { coverage });
    expect(standing("t")).toMatchObject({ verdict: "unknown", candidate: false });
  });

  test("a region that was not scanned", async () => {
    const datasets = [datasetResource("acme.shop"), datasetResource("acme.europe", { location: "EU" })];
    const { verdicts } = await cleanupUnderTest([old("t"), old("acme.europe.visits")], [], { datasets });
    expect(verdicts("t", "visits")).toEqual(["unused", "unknown"]);
  });

  test("a project in which only pipelines read", async () => {
    const jobs = [
      job("CREATE TABLE lake.raw.b AS SELECT id FROM lake.raw.a", {
        reads: ["lake.raw.a"],
        into: "lake.raw.b",
        user_email: ETL,
      }),
    ];
    const coverage = [...whole, ...covering(ago(760, 0), ago(0, 0), "lake")];
    const { verdicts } = await cleanupUnderTest([old("lake.raw.a"), old("lake.raw.b")], jobs, { coverage });
    expect(verdicts("a", "b")).toEqual(["used", "unknown"]);
  });

  test("a view over a table that was read with no usable text", async () => {
    const { verdicts } = await cleanupUnderTest(
      [old("t"), oldView("v", "t"), oldView("w", "v")],
      [job(null, { reads: ["shop.t"] })],
    );
    expect(verdicts("t", "w")).toEqual(["used", "unknown"]);
  });

  test("a table of unknown age", async () => {
    const { verdicts } = await cleanupUnderTest([old("t", { creationTime: undefined })]);
    expect(verdicts("t")).toEqual(["unknown"]);
  });
});

test("cost is storage under the dataset's model, plus what writes it, at the configured prices", async () => {
  const bytes = {
    numBytes: 300 * GIB,
    numActiveLogicalBytes: 100 * GIB,
    numLongTermLogicalBytes: 200 * GIB,
    numActivePhysicalBytes: 10 * GIB,
    numLongTermPhysicalBytes: 20 * GIB,
  };
  const datasets = [
    datasetResource("acme.shop"),
    datasetResource("acme.packed", { storageBillingModel: "PHYSICAL" }),
  ];
  const jobs = [1, 2, 40].map((days) => build("t", "busy", days, { total_bytes_billed: 1024 * GIB }));
  const settings = {
    cleanup: { prices: { perTiBScanned: 5, byLocation: { us: { longTermPhysical: 0.03 } } } },
  };
  const { standing } = await cleanupUnderTest([old("t", bytes), old("acme.packed.p", bytes)], jobs, {
    datasets,
    settings,
  });
  expect(standing("t").monthlyCost).toBeCloseTo(100 * 0.02 + 200 * 0.01 + 2 * 5);
  expect(standing("p").monthlyCost).toBeCloseTo(10 * 0.04 + 20 * 0.03);
});

test("a write in a reservation saves its slot time, and not its bytes", async () => {
  const used = { total_bytes_billed: 1024 * GIB, total_slot_ms: 10 * 3_600_000 };
  const reserved = { ...used, reservation_id: "admin:US.etl" };
  const jobs = [
    build("t", "busy", 1, used),
    build("t", "busy", 1, reserved),
    build("u", "busy", 2, reserved),
  ];
  const empty = { numBytes: 0 };
  const { standing } = await cleanupUnderTest([old("t", empty), old("u", empty)], jobs, {
    settings: { cleanup: { prices: { perSlotHour: 0.04 } } },
  });
  expect(standing("t").monthlyCost).toBeCloseTo(6.25 + 0.4);
  expect(standing("u").monthlyCost).toBeCloseTo(0.4);
});

test("evidence says what was seen, what was not, and names readers only to those who may know", async () => {
  const access = ["ana@example.com", "hidden-reader@example.com"].map((userByEmail) => ({
    role: "READER",
    userByEmail,
  }));
  const options = { datasets: [datasetResource("acme.shop", { access })], coverage: covering(ago(180, 0)) };
  const { catalog } = await cleanupUnderTest(
    [old("t")],
    [read("t", 150), build("t", "busy", 1), build("t", "busy", 2)],
    options,
  );
  expect(readEvidence(asSeenBy(catalog, steward), "t")).toMatchObject({
    lastRead: { day: ago(150).slice(0, 10), by: "ana@example.com" },
    stillWrittenBy: [expect.stringContaining(ETL)],
    canBeRebuilt: true,
    whomToAsk: ["ana@example.com"],
    observed: expect.stringContaining("acme in US, for 180 days"),
    blindSpots: [
      expect.stringContaining("other project"),
      expect.stringContaining("Storage Read API"),
      expect.stringContaining("yearly reader"),
    ],
    silentAccounts: ["hidden-reader@example.com"],
  });
  expect(JSON.stringify(readEvidence(asSeenBy(catalog, callerWith("viewer")), "t"))).not.toContain(
    "ana@example.com",
  );
});

test("the queue groups backups and leftovers, and filters by name, owner and saving", async () => {
  const names = ["orders_backup", "users_old", "tmp_fix", "test_join", "plain"];
  const { catalog } = await cleanupUnderTest(
    names.map((name, index) => old(name, { numBytes: (index + 1) * 100 * GIB })),
  );
  await editAsset(asSeenBy(catalog, ADMINISTRATOR), "tmp_fix", { owners: ["bo@example.com"] });
  const namesIn = (query) => queue(catalog, query).items.map(({ shortName }) => shortName);
  const { groups } = queue(catalog);
  expect(groups).toMatchObject([
    { kind: "leftovers", size: 2 },
    { kind: "backups", size: 2 },
  ]);
  expect(namesIn({ group: groups[1].key })).toEqual(["users_old", "orders_backup"]);
  expect(namesIn({ minSaving: 3.5 })).toEqual(["plain", "test_join"]);
  expect(namesIn({ owner: "Bo@example.com" })).toEqual(["tmp_fix"]);
  expect(namesIn({ filter: "RS_" })).toEqual(["users_old", "orders_backup"]);
  expect(queue(catalog, { filter: "RS_" })).toMatchObject({ total: 2, groups: [{ kind: "backups" }] });
});

test("advice lists what only refreshes keep alive, a lifetime for scratch data, and what expires, whose owner is told once", async () => {
  const expiring = old("t", { expirationTime: String(NOW + 5 * DAY) });
  const tables = [
    old("feed"),
    old("tile"),
    expiring,
    old("acme.scratch.kept", created(200)),
    old("acme.scratch.young", created(10)),
  ];
  const refresh = { labels: { sheets_trigger: "schedule" } };
  const jobs = [
    build("tile", "feed", 1),
    read("tile", 1, refresh),
    read("t", 3),
    job("SELECT id FROM acme.scratch.kept", { reads: ["scratch.kept"], creation_time: ago(155) }),
  ];
  const { catalog, crawlWith, inboxOf } = await cleanupUnderTest(tables, jobs);
  await crawlWith(tables, jobs);

  const advice = readAdvice(asSeenBy(catalog, steward));
  expect(advice.onlyRefreshed.map(({ shortName }) => shortName).sort()).toEqual(["feed", "tile"]);
  expect(advice.scratch).toMatchObject([{ dataset: "scratch", days: 60, outlived: [{ shortName: "kept" }] }]);
  expect(advice.expiring).toMatchObject([{ shortName: "t" }]);
  expect(inboxOf("ana@example.com")).toMatchObject([
    { items: [{ title: "acme.shop.t", text: expect.stringContaining("still being read") }] },
  ]);
});
