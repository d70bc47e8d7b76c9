import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import {
  conventionFindingsQuery,
  listConventionFindings,
  summariseConventions,
  updateConventions,
  waiveFinding,
} from "#catalog/conventions";
import { editAsset } from "#catalog/curation";
import { RULE_NAMES } from "#catalog/model/convention-rules.ts";
import { declare, model } from "#tests/declared/support.ts";
import { callerWith } from "#tests/support/callers.ts";
import { projectWithExport, runHelios, tableResource } from "#tests/support/helios.ts";
import { job, select, usageUnderTest, view } from "#tests/usage/support.ts";

const steward = callerWith("steward");
const conventions = { preset: "staging-core-marts" };
const tests = [{ key: "t", name: "t", type: "unique", severity: "error" }];
const inAcme = (names) => names.map((name) => `acme.${name}`);
const node = (name, parents = [], fields = {}) =>
  model(`acme.${name}`, { parents: inAcme(parents), description: "Described", tests, ...fields });
const source = (name, fields = {}) =>
  node(name, [], { resourceType: "source", freshness: { warnAfterMs: 1 }, ...fields });
const ephemeral = (name, parents, folder) =>
  node(`x.${name}`, parents, { materialization: "ephemeral", relation: undefined, folder });
const exposure = (parent) =>
  node("x.board", [parent], {
    resourceType: "exposure",
    relation: { ref: { namespace: "dbt", project: "", dataset: "shop", table: "board" }, kind: "dashboard" },
  });
const work = (number, parent, folder = "core") => node(`core.work_${number}`, [parent], { folder });
const workChain = (length) =>
  Array.from({ length }, (_, index) => work(index + 1, index ? `core.work_${index}` : "staging.stg_orders"));
const byHand = (count) => Array.from({ length: count }, () => select("acme.core.work_1"));
const large = (facts) => tableResource("acme.raw.clicks", ["id"], { numBytes: String(2 ** 40), ...facts });

const TIDY = [
  source("raw.orders"),
  node("staging.stg_orders", ["raw.orders"]),
  node("core.fct_orders", ["staging.stg_orders"]),
  node("mart.sales", ["core.fct_orders"]),
];

async function check({ nodes = [], tables = [], jobs = [], settings = { conventions } }) {
  const { catalog, crawlLog } = await usageUnderTest(settings);
  await crawlLog(jobs, { tables });
  await declare(catalog, [...TIDY, ...nodes]);
  await updateConventions(catalog);
  const list = (query = {}, caller = steward) =>
    listConventionFindings(asSeenBy(catalog, caller), conventionFindingsQuery.parse(query)).items;
  return { catalog, list };
}

/** For each rule, a warehouse that breaks it and a near one that does not. */
const CASES = {
  "source-read-outside-staging": [
    { tables: [tableResource("acme.raw.orders"), view("core.dim_x", "SELECT id FROM acme.raw.orders")] },
    {
      tables: [tableResource("acme.raw.orders"), view("sandbox_ana.dim_x", "SELECT id FROM acme.raw.orders")],
    },
  ],
  "staging-one-to-one": [
    { nodes: [node("staging.stg_again", ["raw.orders"])] },
    { nodes: [source("raw.users"), node("staging.stg_users", ["raw.users"])] },
  ],
  "staging-reads-other-layer": [
    { nodes: [node("staging.stg_x", ["core.fct_orders"])] },
    { nodes: [node("staging.stg_x", ["staging.stg_orders"])] },
  ],
  "staging-read-outside-core": [
    { nodes: [node("mart.x", ["staging.stg_orders"])] },
    { nodes: [ephemeral("int_x", ["staging.stg_orders"], "core"), node("mart.x", ["x.int_x"])] },
  ],
  "mart-without-core": [
    { nodes: [node("other.t"), node("mart.x", ["other.t"])] },
    { nodes: [node("other.t"), node("mart.x", ["other.t", "core.fct_orders"])] },
  ],
  "mart-reads-mart": [
    {
      tables: ["sales", "top"].map((name) => tableResource(`acme.mart.${name}`)),
      jobs: [
        job("CREATE OR REPLACE TABLE acme.mart.top AS SELECT id FROM acme.mart.sales", {
          reads: ["mart.sales"],
          into: "mart.top",
        }),
      ],
    },
    { nodes: [node("mart.work_x", ["core.fct_orders"]), node("mart.top", ["mart.work_x"])] },
  ],
  "exposure-off-marts": [{ nodes: [exposure("core.fct_orders")] }, { nodes: [exposure("mart.sales")] }],
  "layer-name": [
    { nodes: [node("shop.users", [], { folder: "staging/shop" })] },
    { nodes: [node("shop.users", [], { folder: "staging/shop", package: "installed" })] },
  ],
  "folder-depth": [
    { nodes: [node("mart.x", [], { folder: "marts/a/b/c" })] },
    { nodes: [node("mart.x", [], { folder: "marts/a/b" })] },
  ],
  "work-used-outside": [
    { nodes: [...workChain(1), node("core.fct_x", ["core.work_1"], { folder: "core/other" })] },
    { nodes: [...workChain(1), node("core.fct_x", ["core.work_1"], { folder: "core" })] },
  ],
  "work-chain": [{ nodes: workChain(4) }, { nodes: workChain(3) }],
  "work-queried-by-hand": [21, 20].map((count) => ({
    tables: [tableResource("acme.core.work_1")],
    jobs: byHand(count),
  })),
  "source-freshness": [
    { nodes: [source("raw.users", { freshness: undefined })] },
    { nodes: [source("raw.users")] },
  ],
  "source-partitioned": [{ tables: [large({})] }, { tables: [large({ timePartitioning: { type: "DAY" } })] }],
  "staging-documented": [
    { nodes: [node("staging.stg_x", [], { columns: [{ path: "id" }] })] },
    { nodes: [node("staging.stg_x", [], { columns: [{ path: "id", description: "Key" }] })] },
  ],
  untested: [
    { nodes: [node("core.dim_x", [], { tests: [] })] },
    { nodes: [node("mart.x", [], { tests: [] })] },
  ],
};

test.each(RULE_NAMES)("%s fires, and does not on a near miss", async (rule) => {
  const [broken, fine] = CASES[rule];
  expect((await check(broken)).list({ rule })).toMatchObject([{ rule, advice: expect.any(String) }]);
  expect((await check(fine)).list({ rule })).toEqual([]);
});

test("a tidy project has no findings, and without a preset nor has an untidy one", async () => {
  expect((await check({})).list()).toEqual([]);
  const { catalog, list } = await check({ nodes: [node("mart.x", ["raw.orders"])], settings: {} });
  expect([list(), summariseConventions(asSeenBy(catalog, steward))]).toEqual([[], null]);
});

test.each([
  ["bronze-silver-gold-interface", "bronze.t", "gold.x"],
  ["source-staging-modelling", "dw.src_t", "modelling.x"],
])("the %s preset knows its layers", async (preset, from, to) => {
  const { list } = await check({
    nodes: [node(from), node(to, [from])],
    settings: { conventions: { preset } },
  });
  expect(list({ rule: "source-read-outside-staging" }).map(({ subject }) => subject)).toContain(`acme.${to}`);
});

test("an owner's waiver outlives later checks, and a finding is hidden with either of its assets", async () => {
  const settings = { conventions, access: { restricted: [{ datasets: ["mart_hr"], teams: ["people"] }] } };
  const { catalog, list } = await check({
    nodes: [node("mart_hr.pay"), node("mart.x", ["core.fct_orders", "mart_hr.pay"])],
    settings,
  });
  const owner = callerWith({ email: "bo@example.com", teams: ["people"] });
  expect(list()).toEqual([]);
  const [{ key }] = list({}, owner);
  await expect(waiveFinding(asSeenBy(catalog, owner), key, "Agreed")).rejects.toThrow("Only stewards");

  await editAsset(asSeenBy(catalog, steward), "mart.x", { owners: [owner.id] });
  await waiveFinding(asSeenBy(catalog, owner), key, "Agreed");
  await updateConventions(catalog);
  expect([
    summariseConventions(asSeenBy(catalog, owner)).errors,
    list({ waived: "true" }, owner),
  ]).toMatchObject([0, [{ waiver: { reason: "Agreed" } }]]);
});

test("helios check fails on an error, and passes on warnings", async () => {
  const tables = [tableResource("acme.raw.orders"), view("mart.sales", "SELECT id FROM acme.raw.orders")];
  const run = async (rules) => {
    const cwd = projectWithExport({ tables }, { conventions: { ...conventions, rules } });
    await runHelios(["crawl"], { cwd });
    return runHelios(["check"], { cwd });
  };
  expect(await run({})).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("error source-read-outside-staging: acme.mart.sales"),
  });
  expect(await run({ "source-read-outside-staging": "warning" })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("0 errors, 2 warnings."),
  });
});
