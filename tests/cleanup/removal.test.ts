import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { pendingRemovals, planScripts, saveBackup } from "#catalog/cleanup";
import { backupsOf } from "#catalog/cleanup/removal/backups.ts";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { DAY, HOUR } from "#catalog/util/time.ts";
import { scriptsFor } from "#crawler/sources/bigquery/removal/scripts.ts";
import { analyseSql } from "#crawler/sql/analyse.ts";
import { datasetResource } from "#tests/bigquery/support.ts";
import { altered, status } from "#tests/support/fake-bigquery/faults.ts";
import { projectWith, runHelios, writeExport } from "#tests/support/helios.ts";
import { covering } from "#tests/usage/support.ts";
import { decided, decideToDrop, readNow, stale, staleView } from "./live-warehouse.ts";
import { audited, cleanupUnderTest, created, old } from "./support.ts";

const daysKept = ({ expirationTime }) => Math.round((Number(expirationTime) - Date.now()) / DAY);

test("apply drops dependants first behind confirmed snapshots, and restore puts back settings and grants", async () => {
  const settings = {
    description: "Old orders",
    labels: { team: "shop" },
    timePartitioning: { type: "DAY", expirationMs: "86400000" },
  };
  const policy = { bindings: [{ role: "roles/bigquery.dataViewer", members: ["user:ana@example.com"] }] };
  const resources = [
    datasetResource("acme.shop", { defaultTableExpirationMs: "3600000" }),
    stale("orders", settings),
    staleView("recent", "orders"),
    stale("scratch.notes"),
  ];
  const { fake, cwd, helios, namesInShop, snapshots } = await decided(resources, [
    "orders",
    "recent",
    "notes",
  ]);
  fake.policies.set("acme.shop.orders", policy);

  expect(await runHelios(["cleanup", "apply"], { cwd, input: "yes\n" })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Nothing was removed"),
  });
  expect(namesInShop()).toHaveLength(3);
  expect((await runHelios(["cleanup", "apply"], { cwd, input: "drop 3\n" })).code).toBe(0);
  expect(
    fake
      .callsTo("tables.delete")
      .map(({ name }) => name)
      .filter((name) => name.includes("shop") && !name.includes("helios_trial")),
  ).toEqual(["acme.shop.recent", "acme.shop.orders"]);
  expect(snapshots().map(daysKept).sort()).toEqual([30, 400]);
  expect(
    fake.warehouse.dataset({ projectId: "acme", datasetId: "helios_archive_us" }).resource.access,
  ).toEqual([{ role: "OWNER", specialGroup: "projectOwners" }]);
  expect((await helios("show", "helios_archive_us")).code).toBe(1);

  expect((await helios("cleanup", "restore", "recent", "orders")).code).toBe(0);
  const orders = fake.warehouse.table({ projectId: "acme", datasetId: "shop", tableId: "orders" });
  expect(orders).toMatchObject({ ...settings, numRows: "7" });
  expect(orders).not.toHaveProperty("expirationTime");
  expect([fake.policies.get("acme.shop.orders"), namesInShop()]).toEqual([
    policy,
    ["busy", "orders", "recent"],
  ]);
  expect(JSON.parse((await helios("show", "orders", "--json")).stdout)).toMatchObject({
    status: "present",
    deprecation: null,
  });
});

describe("nothing is dropped when", () => {
  const shards = [stale("log_2020"), stale("log_2021")];
  const isSnapshot = (name) => name.includes("helios_archive");
  test.each([
    [
      "one shard's snapshot is refused",
      (fake) => fake.inject(status(403, "accessDenied"), { method: "jobs.insert", after: 1 }),
      "403",
    ],
    [
      "a job fails inside a success",
      (fake) =>
        fake.inject(
          (call) => ({ ...call.body, status: { state: "DONE", errorResult: { message: "Too deep" } } }),
          { method: "jobs.insert" },
        ),
      "Too deep",
    ],
    [
      "a snapshot lacks rows",
      (fake) =>
        fake.inject(
          altered((_, { name }) => (isSnapshot(name) ? { numRows: "6" } : {})),
          { method: "tables.get" },
        ),
      "has 6 rows",
    ],
    [
      "the archive would expire backups",
      (fake) =>
        fake.warehouse.put(
          datasetResource("acme.helios_archive_us", { defaultPartitionExpirationMs: "1000" }),
        ),
      "default expiration",
    ],
    [
      "the grants cannot be saved",
      (fake) => fake.inject(status(403, "accessDenied"), { method: "tables.iam" }),
      "403",
    ],
    ["the crawl fails", (fake) => fake.inject(status(401)), "crawl failed"],
  ])("%s", async (_, sabotage, message) => {
    const { fake, apply, namesInShop } = await decided(shards, ["log_*"]);
    sabotage(fake);
    expect(await apply()).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
    expect(namesInShop()).toEqual(["busy", "log_2020", "log_2021"]);
  });

  test("the table is written between its snapshot and its drop", async () => {
    const { fake, apply, namesInShop } = await decided([stale("t")], ["t"]);
    const writeAfterwards = (_, answer) => {
      const job = answer();
      fake.warehouse.change("acme.shop.t", { numRows: "8", lastModifiedTime: String(Date.now()) });
      return job;
    };
    fake.inject(writeAfterwards, { method: "jobs.insert" });
    expect((await apply()).stderr).toContain("changed after it was backed up");
    expect(namesInShop()).toContain("t");
  });

  test("the fresh crawl finds a read", async () => {
    const { fake, apply, namesInShop } = await decided([stale("t")], ["t"]);
    fake.jobRows.push(readNow("t"));
    expect((await apply()).stdout).toContain("Nothing is ready");
    expect(namesInShop()).toContain("t");
  });
});

test("restore says what differs, and exits 3", async () => {
  const { apply, helios, snapshots } = await decided([stale("t")], ["t"]);
  await apply();
  snapshots()[0].numRows = "6";
  expect(await helios("cleanup", "restore", "t")).toMatchObject({
    code: 3,
    stdout: "Restored, but not as it was: acme.shop.t\n  It has 6 rows, and had 7.\n",
  });
});

test("restore never overwrites, and says when the snapshot has gone", async () => {
  const { fake, apply, helios, snapshots } = await decided(
    [stale("a"), stale("b"), stale("c"), stale("d")],
    ["a", "b"],
  );
  await apply();
  fake.warehouse.put(stale("a", { numRows: "99" }));
  fake.warehouse.drop(
    `acme.helios_archive_us.${snapshots().find((it) => it.snapshotDefinition.baseTableReference.tableId === "b").tableReference.tableId}`,
  );
  const { code, stdout } = await helios("cleanup", "restore", "a", "b", "c");
  expect(code).toBe(1);
  for (const message of ["exists again", "is not there", "holds no backup"])
    expect(stdout).toContain(message);
});

test("a table that appears after a failed restore is not taken for the restored one", async () => {
  const { fake, apply, helios } = await decided([stale("t")], ["t"]);
  await apply();
  fake.inject(status(403, "accessDenied"), { method: "jobs.insert", times: 1 });
  expect((await helios("cleanup", "restore", "t")).code).toBe(1);
  fake.warehouse.put(stale("t", { numRows: "0" }));
  expect(await helios("cleanup", "restore", "t")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("exists again"),
  });
  fake.warehouse.drop("acme.shop.t");
  expect((await helios("cleanup", "restore", "t")).code).toBe(0);
});

test("restore names the snapshot of a table that a script may have dropped and a job created again", async () => {
  const { helios } = await decided([stale("t")], ["t"]);
  await helios("cleanup", "plan");
  expect((await helios("cleanup", "restore", "t")).stdout).toContain("its backup is acme.helios_archive_us.");
});

test.each(["restored", "created again"])(
  "a table that is %s and removed again can still be restored from its first snapshot",
  async (how) => {
    const { fake, cwd, apply, helios, snapshots } = await decided(
      [stale("t", { description: "First" })],
      ["t"],
    );
    await apply();
    const first = `acme.helios_archive_us.${snapshots()[0].tableReference.tableId}`;
    if (how === "restored") await helios("cleanup", "restore", "t");
    fake.warehouse.put(stale("t", { numRows: "2", lastModifiedTime: String(Date.now() - 10 * DAY) }));
    await decideToDrop(cwd, ["t"]);
    expect((await apply()).stdout).toContain("Removed 1 of 1");

    const table = () => fake.warehouse.table({ projectId: "acme", datasetId: "shop", tableId: "t" });
    expect((await helios("cleanup", "restore", "t")).stdout).toContain(`--snapshot ${first}`);
    expect(table().numRows).toBe("2");
    expect((await helios("cleanup", "restore", "t", "--snapshot", first)).stdout).toContain("exists again");
    fake.warehouse.drop("acme.shop.t");
    expect((await helios("cleanup", "restore", "t", "--snapshot", first)).code).toBe(0);
    expect(table()).toMatchObject({ numRows: "7", description: "First" });
  },
);

test("nothing is planned on an export whose job log ended hours ago", async () => {
  const hoursAgo = (hours) => new Date(Date.now() - hours * HOUR).toISOString();
  const cwd = projectWith({
    sources: [{ name: "warehouse", type: "bigquery-export", path: "export" }],
    cleanup: { quarantineDays: 0 },
  });
  const exportUpTo = (to) =>
    writeExport(join(cwd, "export"), {
      tables: [stale("busy"), stale("t")],
      jobs: [readNow("busy")],
      coverage: [...covering(hoursAgo(24 * 170), to), ...audited(hoursAgo(24 * 30), hoursAgo(0))],
    });
  const plan = async () => JSON.parse((await runHelios(["cleanup", "plan", "--json"], { cwd })).stdout);
  exportUpTo(hoursAgo(1.5));
  await decideToDrop(cwd, ["t"]);
  expect(await plan()).toMatchObject({
    scripts: [],
    waiting: [{ blockers: [expect.stringContaining("job log stops short")] }],
  });
  exportUpTo(hoursAgo(0.5));
  expect((await plan()).scripts).toHaveLength(2);
});

async function decidedInExport() {
  const helios = await cleanupUnderTest([old("t")], [], { settings: { cleanup: { quarantineDays: 0 } } });
  await helios.decide("drop", "t");
  return { ...helios, ready: () => pendingRemovals(asSeenBy(helios.catalog, ADMINISTRATOR)) };
}

test("a plan keeps the backup of an unfinished apply only while the table has not changed", async () => {
  const { catalog, ready, crawlWith, caseOf } = await decidedInExport();
  const plan = async () =>
    (await planScripts(asSeenBy(catalog, ADMINISTRATOR), ready())).drops[0].snapshot.table;
  const backup = () => backupsOf(catalog, caseOf("t").assetId)[0];
  const first = await plan();
  saveBackup(catalog, { ...backup(), step: "backed-up", definition: { policy: {} } });
  await plan();
  expect(backup()).toMatchObject({ snapshotTable: first, definition: { policy: {} } });

  await crawlWith([old("t", { lastModifiedTime: created(10).lastModifiedTime })], []);
  const second = await plan();
  expect(second).not.toBe(first);
  expect(backup()).toMatchObject({ snapshotTable: second, step: "scripted" });
});

describe("scripts", () => {
  test("refuse to run late, back everything up before any drop, and leave out what they could not restore", async () => {
    const external = stale("sheet", {
      type: "EXTERNAL",
      externalDataConfiguration: { sourceUris: ["gs://b/f"] },
    });
    const tagged = { fields: [{ name: "id", type: "STRING", policyTags: { names: ["tag"] } }] };
    const secret = {
      ...stale("secret"),
      ...external,
      tableReference: stale("secret").tableReference,
      schema: tagged,
    };
    const summary = stale("summary", {
      type: "MATERIALIZED_VIEW",
      materializedView: { query: "SELECT id FROM acme.shop.busy" },
    });
    const { cwd, helios, fake } = await decided(
      [stale("log_2020"), stale("log_2021"), staleView("v", "log_2020"), external, secret, summary],
      ["log_*", "v", "sheet", "secret", "summary"],
    );
    const { scripts, leftOut } = JSON.parse(
      (await helios("cleanup", "plan", "--json", "--out", "sql")).stdout,
    );
    const [drop, restore] = scripts.map(({ file }) => readFileSync(join(cwd, file), "utf8"));
    const verbs = (script) =>
      script.match(/(?<=^ *)(ASSERT|CREATE \w+|INSERT|DROP \w+|EXECUTE|IF NOT)/gm).join(", ");

    expect([analyseSql(drop).errors, analyseSql(restore).errors]).toEqual([[], []]);
    const [backups, drops] = drop.split(/(?<=END FOR;)\n\n(?=IF EXISTS)/).map(verbs);
    expect(backups.match(/CREATE SNAPSHOT|INSERT/g)).toHaveLength(2 + 4);
    for (const steps of [
      "ASSERT, ASSERT, DROP EXTERNAL",
      "ASSERT, ASSERT, DROP MATERIALIZED",
      "ASSERT, ASSERT, DROP VIEW",
      "ASSERT, ASSERT, ASSERT, DROP TABLE, DROP TABLE",
    ])
      expect(drops).toContain(steps);
    expect(drop).toContain("WHERE asset IN ('acme.shop.log_*', 'acme.shop.v')");
    expect(drop).not.toContain("REVOKE");
    expect(drop).not.toContain("secret");
    expect(drop).toContain("FROM `acme`.`region-us`.INFORMATION_SCHEMA.JOBS\n");
    expect(
      Date.parse(/CURRENT_TIMESTAMP\(\) < TIMESTAMP '(.*)'/.exec(drop)[1]) - Date.now(),
    ).toBeLessThanOrEqual(DAY);
    expect(verbs(restore)).toBe(Array(5).fill("IF NOT, EXECUTE").join(", "));
    expect(leftOut).toMatchObject([{ name: "acme.shop.secret" }]);
    expect(fake.callsTo("tables.delete")).toEqual([]);
  });

  test.each([
    "with space-and-dash",
    "注文",
    "a`; DROP TABLE b; --",
    "x\nDROP TABLE b;",
    "it's \\",
    "*/ select",
  ])("keep the name %j a name", (table) => {
    const ref = { namespace: "bigquery", project: "example.com:acme", dataset: "shop", table };
    const snapshot = { ...ref, dataset: "helios_archive_us", table: "s" };
    const facts = { kind: "table", description: `'; DROP TABLE c; --\n`, labels: { "k'": "v'" } };
    const observed = { projects: [ref.project], hasOrganizationLog: true, until: 0 };
    const [{ drop, restore }] = scriptsFor(
      [{ asset: table, dependants: [table], ref, facts, location: "US", snapshot, expiresAt: 0, observed }],
      0,
    );
    const targets = (sql, kind) =>
      analyseSql(sql).statements.flatMap((statement) =>
        statement.kind === kind ? statement.target.table : [],
      );
    expect([analyseSql(drop).errors, analyseSql(restore).errors]).toEqual([[], []]);
    expect([targets(drop, "drop"), targets(restore, "drop")]).toEqual([
      ["s", ...Array(2).fill(expect.stringMatching(/^helios_trial_/)), table],
      [],
    ]);
  });
});
