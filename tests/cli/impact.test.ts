import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { dbtSource, entry, writeManifest } from "#tests/declared/support.ts";
import { tokenFor } from "#tests/support/callers.ts";
import {
  projectWith,
  projectWithExport,
  runHelios,
  startHelios,
  tableResource,
} from "#tests/support/helios.ts";

const view = (name, query, columns, owner) =>
  tableResource(name, columns, { type: "VIEW", view: { query, useLegacySql: false }, labels: { owner } });

const model = (name, sql, fields = {}) =>
  entry(`model.shop.${name}`, { raw_code: sql, compiled_code: sql, ...fields });

const strings = (...names) => names.map((name) => ({ name, type: "STRING" }));
const ORDERS = "select id, total, note from acme.raw.orders";
const SALES = "select id, total from acme.core.orders";
const project = (orders = ORDERS, sales = SALES) => [
  model("orders", orders),
  model("sales", sales, { parents: ["model.shop.orders"] }),
];

let cwd;
let portal;
beforeAll(async () => {
  const tables = [
    tableResource("acme.raw.orders", strings("id", "total", "note")),
    tableResource("acme.core.orders", strings("id", "total", "note")),
    tableResource("acme.core.sales", strings("id", "total")),
    view("acme.bi.revenue", "select id, total from core.sales", strings("id", "total"), "finance"),
    view("acme.bi.ids", "select id from bi.revenue", strings("id"), "growth"),
    view("acme.bi.__all__", "select * from core.orders", strings("id", "total", "note"), "support"),
    view("acme.bi.unknown", "select id from lib.rows_of(1)", strings("id"), "support"),
  ];
  const sources = [
    { name: "warehouse", type: "bigquery-export", path: "export" },
    dbtSource(writeManifest(project())),
  ];
  cwd = projectWithExport({ tables }, { sources });
  expect(await runHelios(["crawl"], { cwd })).toMatchObject({ code: 0 });
  portal = await startHelios({ cwd });
});
afterAll(() => portal?.stop());

const impact = (...args) => runHelios(["impact", ...args], { cwd });

async function changesIn(folder) {
  const { code, stdout } = await impact("--dbt", folder, "--json");
  const changes = JSON.parse(stdout).changes.map(({ name, column, change, items }) =>
    [name, column, change, ...items.filter((it) => it.breaks).map((it) => it.shortName)]
      .filter(Boolean)
      .join(" "),
  );
  return [code, ...changes];
}

test("says what breaks, whom to tell and what is unknown, and fails only if something breaks", async () => {
  const { code, stdout } = await impact("core.sales", "--column", "total");
  expect(code).toBe(1);
  expect(stdout).toMatch(/revenue +view +breaks.*ids +view +breaks +built from something that breaks/s);
  expect(stdout).toMatch(/Tell finance, growth\..*This may be incomplete.*acme\.bi\.unknown/s);
  expect(await impact("core.orders", "--column", "note", "--markdown")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("| acme.bi.\\_\\_all\\_\\_ | view | still runs |"),
  });
  expect((await runHelios(["lineage", "bi.unknown"], { cwd })).stdout).toContain("It calls a routine");
});

test("a branch is judged by what it leaves broken", async () => {
  const renamed = "select id, total as amount, note from acme.raw.orders";
  expect(await changesIn(writeManifest(project()))).toEqual([0]);
  expect(await changesIn(writeManifest(project(renamed)))).toEqual([
    1,
    "acme.core.orders total renamed sales revenue ids",
  ]);
  const mended = project(renamed, "select id, amount as total from acme.core.orders");
  expect(await changesIn(writeManifest(mended))).toEqual([0, "acme.core.orders total renamed"]);
  expect(await changesIn(writeManifest(project().slice(0, 1)))).toEqual([
    1,
    "acme.core.sales removed revenue ids",
  ]);
});

test("a table is left behind when its model moves, and kept when another model takes its name", async () => {
  const [orders, sales] = project();
  const changesWith = (...models) => changesIn(writeManifest(models));
  const configured = (it, config) => ({ ...it, ...config, config: { ...it.config, ...config } });
  for (const config of [{ alias: "sales_2" }, { schema: "marts" }])
    expect(await changesWith(orders, configured(sales, config))).toEqual([
      1,
      "acme.core.sales moved revenue ids",
    ]);
  // `sales` follows its ref(), and the view outside the project does not.
  expect(await changesWith(configured(orders, { alias: "o" }), sales)).toEqual([
    1,
    "acme.core.orders moved __all__",
  ]);
  expect(await changesWith(configured(orders, { materialized: "ephemeral" }), sales)).toEqual([
    1,
    "acme.core.orders removed __all__",
  ]);
  expect(await changesWith(orders, configured(model("fct_sales", SALES), { alias: "sales" }))).toEqual([0]);
  expect(await changesWith(orders, { ...sales, alias: "ci_7__sales" })).toEqual([0]);
});

test("a branch that was built in another schema is compared by type too", async () => {
  const folder = writeManifest(project().map((it) => ({ ...it, schema: "ci_7" })));
  const columns = {
    id: { name: "id", type: "STRING", index: 1 },
    total: { name: "total", type: "INT64", index: 2 },
  };
  const metadata = { dbt_schema_version: "https://schemas.getdbt.com/dbt/catalog/v1.json" };
  writeFileSync(
    join(folder, "catalog.json"),
    JSON.stringify({ metadata, nodes: { "model.shop.sales": { columns } } }),
  );
  expect(await changesIn(folder)).toEqual([1, "acme.core.sales total retyped revenue ids"]);
});

test("a changed model whose columns are unknown is a gap", async () => {
  const { stdout } = await impact("--dbt", writeManifest(project("select * from acme.raw.other")));
  expect(stdout).toContain("acme.core.orders: The branch changes it, but its columns are unknown");
});

test("a running portal gives the same answers, with no data folder", async () => {
  const remote = (token, ...args) =>
    runHelios(["impact", ...args, "--url", portal.url], {
      cwd: projectWith({}),
      env: { HELIOS_TOKEN: token },
    });
  const token = await tokenFor(portal, "viewer");
  const branch = writeManifest(project("select id, note from acme.raw.orders"));
  for (const args of [
    ["core.orders", "--column", "total"],
    ["--dbt", branch, "--markdown"],
  ]) {
    const { stdout } = await impact(...args);
    expect(await remote(token, ...args)).toMatchObject({ code: 1, stdout, stderr: "" });
  }
  expect((await remote("wrong", "core.orders")).stderr).toContain("HELIOS_TOKEN");
  expect((await remote(token, "nowhere")).stderr).toContain("Nothing in the catalog has that name");
});

test.each([[[]], [["orders", "--dbt", "target"]], [["orders", "--url", "portal"]]])(
  "%j is bad usage",
  async (args) => {
    expect((await impact(...args)).code).toBe(2);
  },
);
