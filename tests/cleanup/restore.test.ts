import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { asSeenBy, matchAssets, resolveAsset } from "#catalog/access";
import { openCatalog } from "#catalog/background";
import {
  applyRemovals,
  caseOf,
  decide,
  decisionInput,
  pendingRemovals,
  planScripts,
  restoreAssets,
} from "#catalog/cleanup";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { fullName } from "#catalog/model/names.ts";
import { readReplacedState, rewind } from "#catalog/recovery";
import { closeCatalog } from "#catalog/store";
import { DAY } from "#catalog/util/time.ts";
import { withRemovers } from "#cli/removals.ts";
import { crawl } from "#crawler/crawl.ts";
import { fitIntoScripts, scriptsFor } from "#crawler/sources/bigquery/removal/scripts.ts";
import { unpack } from "#db/backup/archive.ts";
import { writeBackup } from "#db/backup/write.ts";
import { configured, datasetResource, liveSource } from "#tests/bigquery/support.ts";
import { declare, model } from "#tests/declared/support.ts";
import { emptyCatalog } from "#tests/support/catalog.ts";
import { altered, status } from "#tests/support/fake-bigquery/faults.ts";
import { clone } from "#tests/support/fake-bigquery/removal-routes.ts";
import { referenceOf } from "#tests/support/fake-bigquery/warehouse.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { fakeForRemovals, stale, staleView } from "./live-warehouse.ts";
import { steward } from "./support.ts";

const KEY = { kmsKeyName: "projects/acme/locations/us/keyRings/ring/cryptoKeys/orders" };
const OTHER_KEY = { kmsKeyName: "projects/acme/locations/us/keyRings/ring/cryptoKeys/default" };
const BY_DAY = { type: "DAY" };
const PARTITIONS = [
  { ageDays: 1, rows: 2 },
  { ageDays: 600, rows: 5 },
];
const READERS = { bindings: [{ role: "roles/bigquery.dataViewer", members: ["user:ana@example.com"] }] };
const EU_ROWS = { id: "eu", filter: "id = 'eu'", members: ["group:eu@example.com"] };
const INDEX = "CREATE SEARCH INDEX `words` ON `acme.shop.t`(ALL COLUMNS)";

const shopWith = (defaults) => datasetResource("acme.shop", defaults);
const viewOf = (view, facts = {}) => ({
  ...staleView("t", "busy"),
  view: { ...staleView("t", "busy").view, ...view },
  ...facts,
});
const externalWith = (files, facts = {}) =>
  stale("t", {
    type: "EXTERNAL",
    externalDataConfiguration: { sourceFormat: "CSV", sourceUris: ["gs://b/t/*"], ...files },
    ...facts,
  });
const withColumn = (column) => ({ schema: { fields: [{ name: "id", type: "STRING", ...column }] } });

/** A fake BigQuery and its catalog, in which the tests drop and restore `acme.shop.t`. */
async function warehouseWith(...resources) {
  const fake = await fakeForRemovals(structuredClone(resources));
  const catalog = await emptyCatalog({ cleanup: { quarantineDays: 0 } });
  onTestFinished(() => closeCatalog(catalog));
  const sources = [configured(liveSource(fake, { projects: ["acme"], jobLog: {} }))];
  const signal = new AbortController().signal;
  const recrawl = (into = catalog) =>
    crawl(into, sources, { only: [], trigger: "command", confirmedMissing: 1e9, redact: String, signal });
  const operate = async (work) => (await withRemovers({ sources }, undefined, work))[0];
  const tablesIn = (name) => [...fake.warehouse.dataset(referenceOf(name)).tables.values()];

  async function decideToDrop(name = "t") {
    await recrawl();
    const { revision } = caseOf(catalog, resolveAsset(asSeenBy(catalog, steward), name).id);
    await decide(
      asSeenBy(catalog, steward),
      decisionInput.parse({ decision: "drop", assets: [{ name, revision }] }),
    );
    return pendingRemovals(asSeenBy(catalog, ADMINISTRATOR));
  }
  return {
    fake,
    catalog,
    recrawl,
    decideToDrop,
    snapshots: () => tablesIn("acme.helios_archive_us"),
    namesInShop: () => tablesIn("acme.shop").map(({ tableReference }) => tableReference.tableId),
    table: (name = "t") => fake.warehouse.table(referenceOf(`acme.shop.${name}`)),
    async drop(name = "t") {
      const ready = await decideToDrop(name);
      return operate((removers) => applyRemovals(asSeenBy(catalog, ADMINISTRATOR), ready, removers));
    },
    restore: (name = "t", from = catalog) =>
      operate((removers) => restoreAssets(asSeenBy(from, ADMINISTRATOR), [name], removers)),
  };
}

const DONE = { name: "acme.shop.t" };
const WHOLE = { ...DONE, otherSnapshots: [], differences: [] };

function lasting({ creationTime, lastModifiedTime, cloneDefinition, ...resource }) {
  return resource;
}

async function expectRoundTrip({ drop, restore, table, namesInShop }) {
  const before = structuredClone(lasting(table()));
  expect(await drop()).toEqual(DONE);
  expect(namesInShop()).toEqual(["busy"]);
  const outcome = await restore();
  expect(lasting(table())).toEqual(before);
  expect(outcome).toEqual(WHOLE);
}

describe("it comes back as it was", () => {
  test.each([
    ["none", BY_DAY],
    ["a longer one", { ...BY_DAY, expirationMs: String(900 * DAY) }],
  ])("with old partitions, where the dataset has an expiry and it has %s", async (_, timePartitioning) => {
    const warehouse = await warehouseWith(
      shopWith({ defaultPartitionExpirationMs: String(30 * DAY) }),
      stale("t", { timePartitioning }),
    );
    warehouse.fake.extrasOf("acme.shop.t").partitions = PARTITIONS;
    await expectRoundTrip(warehouse);
  });

  test("as a clone of a snapshot, whose own snapshot ends the chain", async () => {
    const warehouse = await warehouseWith(
      stale("t", { cloneDefinition: { baseTableReference: referenceOf("acme.shop.gone") } }),
    );
    warehouse.fake.extrasOf("acme.shop.t").depth = 2;
    await expectRoundTrip(warehouse);
  });

  test("under its own key and tags, which also protect its snapshot", async () => {
    const protections = { encryptionConfiguration: KEY, resourceTags: { "acme/access": "closed" } };
    const warehouse = await warehouseWith(
      shopWith({ defaultEncryptionConfiguration: OTHER_KEY }),
      stale("t", protections),
    );
    await expectRoundTrip(warehouse);
    expect(warehouse.snapshots()).toMatchObject([protections]);
  });

  const hivePartitioningOptions = { mode: "CUSTOM", sourceUriPrefix: "gs://b/t/{day:DATE}", fields: ["day"] };
  const withKey = {
    fields: [...withColumn().schema.fields, { name: "day", type: "DATE", description: "Of" }],
  };
  const privacyPolicy = { aggregationThresholdPolicy: { threshold: "50", privacyUnitColumns: ["buyer"] } };
  test.each([
    [
      "a view with its own column names and a privacy policy",
      viewOf({ useExplicitColumnNames: true, privacyPolicy }, withColumn({ name: "buyer" })),
    ],
    ["a view with described columns", viewOf({}, withColumn({ description: "The order" }))],
    ["a Hive-partitioned external table", externalWith({ hivePartitioningOptions }, { schema: withKey })],
    [
      "a materialized view",
      stale("t", {
        type: "MATERIALIZED_VIEW",
        materializedView: { query: "SELECT id FROM acme.shop.busy", enableRefresh: true },
        ...withColumn({ description: "The order" }),
      }),
    ],
    [
      "a snapshot",
      stale("t", {
        type: "SNAPSHOT",
        encryptionConfiguration: KEY,
        snapshotDefinition: {
          baseTableReference: referenceOf("acme.shop.gone"),
          snapshotTime: "2020-01-01T00:00:00Z",
        },
      }),
    ],
  ])("as %s", async (_, resource) => {
    const warehouse = await warehouseWith(resource);
    if (resource.type !== "SNAPSHOT")
      Object.assign(warehouse.table(), { numRows: undefined, numBytes: undefined });
    await expectRoundTrip(warehouse);
  });

  test("with its grants, row access policies, indexes and change history", async () => {
    const warehouse = await warehouseWith(stale("t"));
    const { fake } = warehouse;
    const extras = { rowPolicies: [EU_ROWS], indexes: [INDEX], changeHistory: true };
    Object.assign(fake.extrasOf("acme.shop.t"), structuredClone(extras));
    const [{ role, members }] = READERS.bindings;
    fake.policies.set("acme.shop.t", {
      bindings: [{ role, members: [...members, "deleted:user:bo?uid=1"] }],
    });
    await expectRoundTrip(warehouse);
    expect([fake.extrasOf("acme.shop.t"), [...fake.policies]]).toMatchObject([
      extras,
      [["acme.shop.t", READERS]],
    ]);
  });

  test.each([false, true])(
    "as a view that datasets in and outside the catalog authorize (declared: %s)",
    async (isDeclared) => {
      const access = [{ role: "OWNER", specialGroup: "projectOwners" }, { view: referenceOf("acme.shop.t") }];
      const { fake, catalog, drop, restore } = await warehouseWith(
        datasetResource("acme.raw", { access: [...access] }),
        datasetResource("partner.feed", { access: [...access] }),
        { ...stale("x"), tableReference: referenceOf("partner.feed.clicks") },
        viewOf({ query: "SELECT id FROM partner.feed.clicks" }),
      );
      if (isDeclared) await declare(catalog, [model("partner.feed.clicks")]);
      const authorized = () => ["acme.raw", "partner.feed"].flatMap(fake.viewsAuthorizedBy);
      expect([await drop(), authorized()]).toEqual([DONE, []]);
      const outcome = await restore();
      expect([authorized(), outcome]).toEqual([["acme.shop.t", "acme.shop.t"], WHOLE]);
      expect(fake.warehouse.dataset(referenceOf("acme.raw")).resource.access).toEqual(access);
    },
  );

  test("as a view of all columns, whose table has gained one", async () => {
    const { fake, drop, restore, table } = await warehouseWith(
      viewOf({ query: "SELECT * FROM acme.shop.busy" }, withColumn({ description: "The order" })),
    );
    fake.warehouse.change("acme.shop.busy", { schema: withKey });
    expect([await drop(), await restore()]).toEqual([DONE, WHOLE]);
    expect(table().schema.fields).toMatchObject([{ name: "id", description: "The order" }, { name: "day" }]);
  });

  test("or is not dropped, whatever its settings and its dataset's defaults", async () => {
    const some = (values) =>
      fc.record(Object.fromEntries(Object.entries(values).map(([key, value]) => [key, fc.constant(value)])), {
        requiredKeys: [],
        noNullPrototype: true,
      });
    const defaults = some({
      defaultTableExpirationMs: String(DAY),
      defaultPartitionExpirationMs: String(30 * DAY),
      defaultEncryptionConfiguration: OTHER_KEY,
      defaultCollation: "und:ci",
      defaultRoundingMode: "ROUND_HALF_AWAY_FROM_ZERO",
    });
    const settings = some({
      description: "Old orders",
      friendlyName: "Orders",
      labels: { team: "shop", old: "" },
      resourceTags: { "acme/env": "prod" },
      expirationTime: String(Date.now() + 300 * DAY),
      timePartitioning: BY_DAY,
      clustering: { fields: ["id"] },
      encryptionConfiguration: KEY,
      defaultRoundingMode: "ROUND_HALF_EVEN",
      maxStaleness: "0-0 0 4:0:0",
      tableConstraints: { primaryKey: { columns: ["id"] } },
      ...withColumn({ policyTags: { names: ["pii"] }, defaultValueExpression: "'none'" }),
    });
    const property = fc.asyncProperty(defaults, settings, async (defaults, settings) => {
      const warehouse = await warehouseWith(shopWith(defaults), stale("t", settings));
      if (settings.timePartitioning) warehouse.fake.extrasOf("acme.shop.t").partitions = PARTITIONS;
      if (settings.encryptionConfiguration || !defaults.defaultEncryptionConfiguration)
        return expectRoundTrip(warehouse);
      expect((await warehouse.drop()).problem).toContain(OTHER_KEY.kmsKeyName);
      expect(warehouse.namesInShop()).toEqual(["busy", "t"]);
    });
    await fc.assert(property, { seed: 14, numRuns: 12 });
  });
});

describe("it is not dropped, as it could not come back whole,", () => {
  const spent = { differentialPrivacyPolicy: { epsilonBudget: 10, epsilonBudgetRemaining: 0.5 } };
  const generatedColumn = { generatedExpressionInfo: { generationExpression: "AI.EMBED(body)" } };
  test.each([
    ["with a generated column", stale("t", withColumn({ generatedColumn })), {}, "generatedColumn"],
    ["with a setting that Helios does not know", stale("t", { newInBigQuery: "on" }), {}, "newInBigQuery"],
    ["at the end of a chain of clones", stale("t"), { depth: 3 }, "depth of 3"],
    [
      "as a view that has spent privacy budget",
      viewOf({ privacyPolicy: spent }),
      {},
      "epsilonBudgetRemaining",
    ],
    ["as a view of a table that is gone", staleView("t", "gone"), {}, "Not found"],
    [
      "as an external table with row access policies",
      externalWith({}),
      { rowPolicies: [EU_ROWS] },
      "row access",
    ],
  ])("%s", async (_, resource, extras, reason) => {
    const { fake, drop, namesInShop } = await warehouseWith(resource);
    Object.assign(fake.extrasOf("acme.shop.t"), extras);
    expect((await drop()).problem).toContain(reason);
    expect(namesInShop()).toEqual(["busy", "t"]);
  });

  test("as a view of a dataset whose access list cannot be read", async () => {
    const { fake, drop } = await warehouseWith(
      { ...stale("x"), tableReference: referenceOf("partner.feed.clicks") },
      viewOf({ query: "SELECT id FROM partner.feed.clicks" }),
    );
    fake.forbidden.add("partner.feed");
    expect((await drop()).problem).toContain("whether partner.feed authorizes it");
  });

  test("and no copy is left, where its snapshot would lose a policy tag", async () => {
    const { fake, drop, snapshots } = await warehouseWith(
      stale("t", withColumn({ policyTags: { names: ["pii"] } })),
    );
    const untagged = altered((_, { name }) => (name.includes("helios_archive") ? withColumn() : {}));
    fake.inject(untagged, { method: "tables.get" });
    expect((await drop()).problem).toContain("policyTags");
    expect([snapshots(), fake.callsTo("jobs.insert").length]).toEqual([[], 1]);
  });
});

test("a trial copy that a crash leaves behind expires, and is never crawled", async () => {
  const { fake, catalog, drop, recrawl, namesInShop, table } = await warehouseWith(stale("t"));
  fake.inject(status(403, "accessDenied"), { method: "tables.delete", after: 1 });
  await drop();
  const trial = namesInShop().at(-1);
  expect(Number(table(trial).expirationTime) - Date.now()).toBeLessThan(DAY);
  await recrawl();
  expect(matchAssets(asSeenBy(catalog, ADMINISTRATOR), trial)).toEqual([]);
});

describe("a restore reports", () => {
  test("rows that have passed the table's own partition expiry, and where they are", async () => {
    const { fake, drop, restore } = await warehouseWith(
      stale("t", { timePartitioning: { ...BY_DAY, expirationMs: String(610 * DAY) } }),
    );
    const partitions = structuredClone(PARTITIONS);
    fake.extrasOf("acme.shop.t").partitions = partitions;
    await drop();
    for (const partition of partitions) partition.ageDays += 20;
    expect((await restore()).differences).toEqual([
      expect.stringMatching(/has 2 rows, and had 7\. .* acme\.helios_archive_us\./),
    ]);
  });

  test("a key that its dataset has come to impose", async () => {
    const { fake, drop, restore } = await warehouseWith(stale("t"));
    await drop();
    fake.warehouse.put(shopWith({ defaultEncryptionConfiguration: OTHER_KEY }));
    expect((await restore()).differences).toEqual([expect.stringContaining(OTHER_KEY.kmsKeyName)]);
  });

  test("grants that were refused, goes on with the rest, and finishes when run again", async () => {
    const { fake, drop, restore } = await warehouseWith(stale("t"));
    fake.policies.set("acme.shop.t", READERS);
    fake.extrasOf("acme.shop.t").indexes = [INDEX];
    await drop();
    const refuseGrants = (call, answer) =>
      call.body.policy ? status(400, "invalid", "No such user")() : answer();
    fake.inject(refuseGrants, { method: "tables.iam" });
    expect((await restore()).differences.join()).toMatch(/No such user.*ana@example\.com/);
    expect(fake.extrasOf("acme.shop.t").indexes).toEqual([INDEX]);
    fake.reset();
    expect(await restore()).toEqual(WHOLE);
    expect([fake.policies.get("acme.shop.t"), fake.extrasOf("acme.shop.t").indexes]).toEqual([
      READERS,
      [INDEX],
    ]);
  });
});

test("another view that appears after a failed restore gets none of the old one's access", async () => {
  const access = [{ view: referenceOf("acme.shop.t") }];
  const { fake, drop, restore } = await warehouseWith(datasetResource("acme.raw", { access }), viewOf({}));
  fake.policies.set("acme.shop.t", READERS);
  await drop();
  fake.inject(status(403, "accessDenied"), { method: "tables.insert", times: 1 });
  await restore();
  fake.warehouse.put(viewOf({ query: "SELECT * FROM acme.raw.salaries" }));
  expect((await restore()).problem).toContain("exists again");
  expect([fake.viewsAuthorizedBy("acme.raw"), fake.policies.size]).toEqual([[], 0]);
});

describe("a plan leaves out", () => {
  const nested = { type: "RECORD", fields: [{ name: "sku", type: "STRING", description: "The item" }] };
  const access = [{ view: referenceOf("acme.shop.t") }];
  test.each([
    [
      "privacy policy",
      [viewOf({ privacyPolicy: { joinRestrictionPolicy: { joinCondition: "JOIN_BLOCKED" } } })],
    ],
    ["authorized to read acme.raw", [viewOf({}), datasetResource("acme.raw", { access })]],
    ["authorized to read partner.feed", [viewOf({ query: "SELECT id FROM partner.feed.clicks" })]],
    ["nested fields have descriptions", [viewOf({}, withColumn(nested))]],
    ["row access policies", [externalWith({ connectionId: "acme.us.lake" })]],
    ["default expiration", [shopWith({ defaultTableExpirationMs: String(DAY) }), externalWith({})]],
  ])("what SQL could not put back: %s", async (reason, resources) => {
    const { catalog, decideToDrop } = await warehouseWith(...resources);
    expect(await planScripts(asSeenBy(catalog, ADMINISTRATOR), await decideToDrop())).toEqual({
      drops: [],
      leftOut: [{ ...DONE, problem: expect.stringContaining(reason) }],
    });
  });
});

test("a drop script stays within BigQuery's limit, and never drops what a left-out asset depends on", async () => {
  const { catalog, decideToDrop } = await warehouseWith(stale("t"));
  const [drop] = (await planScripts(asSeenBy(catalog, ADMINISTRATOR), await decideToDrop())).drops;
  const tableOf = (asset, table, dependants = []) => ({
    ...drop,
    asset,
    dependants,
    ref: { ...drop.ref, table },
  });
  const all = [
    ...Array.from({ length: 1500 }, (_, n) => tableOf("huge", `huge_${n}`)),
    tableOf("base", "base", ["huge"]),
    ...Array.from({ length: 500 }, (_, n) => tableOf(`t${n}`, `t${n}`)),
  ];
  const { drops, leftOut } = fitIntoScripts(all, 0);
  expect(Buffer.byteLength(scriptsFor(drops, 0)[0].drop)).toBeLessThan(2 ** 20);
  expect(drops.length).toBeGreaterThan(100);
  expect(leftOut.map(({ name }) => name)).toEqual([
    "huge",
    "base",
    ...all.slice(1501 + drops.length).map(({ asset }) => asset),
  ]);
});

describe("what a script dropped", () => {
  async function droppedByScript() {
    const warehouse = await warehouseWith(
      shopWith({ defaultPartitionExpirationMs: String(30 * DAY) }),
      stale("t", { timePartitioning: BY_DAY, encryptionConfiguration: KEY }),
    );
    const { fake, catalog, decideToDrop } = warehouse;
    fake.extrasOf("acme.shop.t").partitions = PARTITIONS;
    const [{ snapshot }] = (await planScripts(asSeenBy(catalog, ADMINISTRATOR), await decideToDrop())).drops;
    fake.warehouse.put(datasetResource("acme.helios_archive_us"));
    const [from, to] = ["acme.shop.t", fullName(snapshot)];
    clone(fake, referenceOf(from), referenceOf(to), "SNAPSHOT", { encryptionConfiguration: KEY });
    fake.warehouse.drop(from);
    return { ...warehouse, snapshot: to };
  }

  test("is restored by the statements that the script saved, whose failures are differences", async () => {
    const { fake, restore, snapshot } = await droppedByScript();
    const statements = [`CREATE TABLE \`acme.shop.t\` CLONE \`${snapshot}\``, "GRANT nonsense", INDEX];
    fake.warehouse.put(stale("helios_archive_us.definitions"));
    fake.queryAnswerers.push({
      matches: (sql) => sql.startsWith("SELECT statements") && sql.includes(snapshot),
      answer: () => ({
        fields: [{ name: "statements", type: "STRING", mode: "REPEATED" }],
        rows: [{ statements }],
        bytesBilled: 0,
      }),
    });
    expect((await restore()).differences).toEqual([expect.stringContaining("GRANT nonsense")]);
    expect(fake.extrasOf("acme.shop.t").indexes).toEqual([INDEX]);
  });

  test("keeps its partitions and key where only a snapshot was saved, and says what may be lacking", async () => {
    const { restore, table } = await droppedByScript();
    const { differences } = await restore();
    expect(table()).toMatchObject({ numRows: "7", encryptionConfiguration: KEY });
    expect(differences).toEqual([expect.stringContaining("Only its snapshot is on record")]);
  });
});

test("a family whose drop stops half way is said to lack shards, and gets them back", async () => {
  const { fake, drop, restore, namesInShop } = await warehouseWith(stale("log_2020"), stale("log_2021"));
  fake.inject(status(403, "accessDenied"), { method: "tables.delete", name: "acme.shop.log_2021" });
  expect((await drop("log_*")).problem).toMatch(/1 of its 2 shards.*cleanup restore/);
  expect(namesInShop()).not.toContain("log_2020");
  expect((await restore("log_*")).differences).toEqual([]);
  expect(namesInShop()).toContain("log_2020");
});

describe("after an older backup of the catalog is put in place", () => {
  /** Backs the catalog up now. The returned function restores that, over `replaced` or with the disk lost. */
  async function backUp({ catalog, recrawl }) {
    await recrawl();
    const file = join(scratchFolder(), "backup.tar.gz");
    await writeBackup(catalog.dataFolder, file);
    return async (replaced, exact = false) => {
      const folder = scratchFolder();
      const { madeAt } = await unpack(file, folder);
      const older = await openCatalog(folder, catalog.settings);
      onTestFinished(() => closeCatalog(older));
      const notes = await rewind(older, { madeAt, later: replaced && readReplacedState(replaced.db), exact });
      await recrawl(older);
      return { older, notes };
    };
  }
  const caseIn = (catalog, name) => caseOf(catalog, resolveAsset(asSeenBy(catalog, steward), name).id);

  test.each([false, true])("a later removal is on record and can be undone (exact: %s)", async (exact) => {
    const warehouse = await warehouseWith(viewOf({}));
    const { fake, catalog, drop, restore } = warehouse;
    fake.policies.set("acme.shop.t", READERS);
    const goBack = await backUp(warehouse);
    await drop();

    const { older, notes } = await goBack(catalog, exact);
    const { state, decidedBy, removedAt } = caseIn(catalog, "t");
    expect(caseIn(older, "t")).toMatchObject({ state, decidedBy, removedAt });
    expect(notes).toContain("1 later removal kept on record.");
    expect([await restore("t", older), fake.policies.get("acme.shop.t")]).toEqual([WHOLE, READERS]);
  });

  test("so is that of a family and dataset which the backup never saw", async () => {
    const warehouse = await warehouseWith();
    const { fake, catalog, drop, restore, recrawl } = warehouse;
    const goBack = await backUp(warehouse);
    fake.warehouse.put(stale("logs.day_2020"), stale("logs.day_2021"));
    await drop("day_*");
    await recrawl();

    const { older } = await goBack(catalog);
    expect(resolveAsset(asSeenBy(older, steward), "day_*")).toMatchObject({
      status: "missing",
      shardCount: 2,
    });
    expect(await restore("day_*", older)).toEqual({ ...WHOLE, name: "acme.logs.day_*" });
    expect(fake.warehouse.dataset(referenceOf("acme.logs")).tables.size).toBe(2);
  });

  test("a table that was restored since is kept, and is not said to have come back", async () => {
    const warehouse = await warehouseWith(stale("t"));
    await warehouse.drop();
    const goBack = await backUp(warehouse);
    await warehouse.restore();
    expect(caseIn((await goBack(warehouse.catalog)).older, "t").state).toBe("keep");
  });

  test("a table's rows come back even when the disk was lost", async () => {
    const warehouse = await warehouseWith(stale("t"));
    const goBack = await backUp(warehouse);
    await warehouse.drop();
    const { differences } = await warehouse.restore("t", (await goBack(undefined)).older);
    expect([warehouse.table().numRows, differences]).toEqual([
      "7",
      [expect.stringContaining("Only its snapshot")],
    ]);
  });
});
