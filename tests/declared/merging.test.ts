import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { editAsset } from "#catalog/curation";
import { describeDeclarations, listDrift } from "#catalog/declared";
import { countGaps } from "#catalog/lineage";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { fitsType } from "#catalog/model/column-types.ts";
import { systemOf } from "#catalog/model/systems.ts";
import { answersTo } from "#catalog/presenters/glossary-answers.ts";
import { DeclaredGraph, usesOf } from "#catalog/store";
import { openAlerts } from "#tests/health/support.ts";
import { tableResource, writeExport } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { catalogOf, dbtSource, entry, model, writeManifest } from "./support.ts";

const ORDERS = "model.shop.orders";
const RAW = "source.shop.raw.orders";
const other = tableResource("acme.misc.other");
const view = (name, query) => tableResource(name, ["id"], { view: { query, useLegacySql: false } });

/** A warehouse and a dbt project, crawled in that order. `change` rewrites either and crawls both again. */
async function company(tables, entries, { settings = {}, warehouse = {}, dbt = {} } = {}) {
  const folder = scratchFolder();
  const helios = await catalogOf(
    [
      { name: "warehouse", type: "bigquery-export", path: join(folder, "export"), ...warehouse },
      dbtSource(join(folder, "target"), dbt),
    ],
    settings,
  );
  function change({ tables = undefined, entries = undefined }) {
    if (tables) writeExport(join(folder, "export"), { tables: [other, ...tables] });
    if (entries) writeManifest(entries, join(folder, "target"));
    return helios.crawl();
  }
  await change({ tables, entries });
  return { ...helios, change };
}

test("a model is declared, present and missing under one id, and leaves the lists with its project", async () => {
  const orders = entry(ORDERS, { config: { materialized: "view" }, columns: { id: {} } });
  const { catalog, show, change, drift } = await company([], [orders, entry("model.shop.gone")]);
  const { id } = show("orders");
  expect(show("orders")).toMatchObject({ name: "acme.core.orders", status: "declared", kind: "view" });
  expect(countGaps(catalog)).toEqual({});

  await change({ tables: [tableResource("acme.core.orders", ["id", "total"])], entries: [orders] });
  expect(show("orders")).toMatchObject({ id, status: "present", kind: "table", columnCount: 2 });
  expect(show("gone").status).toBe("out-of-scope");
  expect(drift()).toEqual([]);

  await change({ tables: [] });
  expect(show("orders")).toMatchObject({ id, status: "missing" });
  expect(listDrift(asSeenBy(catalog, ADMINISTRATOR))).toMatchObject([{ kind: "absent", severity: "error" }]);
});

test("declarations do not dilute the guard against a mass disappearance, and go with their source", async () => {
  const tables = ["a", "b"].map((name) => tableResource(`acme.core.${name}`));
  const helios = await company(
    tables,
    [..."abcdefgh"].map((name) => entry(`model.shop.${name}`, { description: "Said." })),
  );
  await helios.change({ tables: [] });
  expect(await helios.crawl("warehouse")).toMatchObject({ outcome: "held", held: 2 });

  await helios.retire(helios.sources.pop().name);
  expect([helios.show("a").description, helios.show("h").status]).toEqual([null, "out-of-scope"]);
});

test("an asset's only dbt tag can be removed, and null brings it back", async () => {
  const { catalog, show } = await company(
    [tableResource("acme.core.orders")],
    [entry(ORDERS, { tags: ["sales"] })],
  );
  await editAsset(asSeenBy(catalog, ADMINISTRATOR), "orders", { removeTags: ["sales"] });
  expect(show("orders").tags).toEqual([]);
  await editAsset(asSeenBy(catalog, ADMINISTRATOR), "orders", { tags: null });
  expect(show("orders").tags).toEqual(["sales"]);
});

test("people's words stand before dbt's, and dbt's before the warehouse's", async () => {
  const columns = [
    { name: "id", type: "STRING", description: "Old key" },
    { name: "total", type: "NUMERIC", description: "Sum" },
  ];
  const orders = (description) =>
    entry(ORDERS, {
      description,
      tags: ["sales"],
      meta: { owner: "@ana" },
      columns: { ID: { description: "Key" }, total: {} },
    });
  const { catalog, show, change } = await company(
    [tableResource("acme.core.orders", columns, { description: "Old", labels: { owner: "bo" } })],
    [entry("source.shop.core.orders", { tags: ["input"] }), orders("Declared")],
  );
  expect(show("orders")).toMatchObject({
    description: "Declared",
    describedIn: "dbt",
    owners: [{ name: "ana" }],
    tags: ["sales", "input"],
    columns: [{ description: "Key", describedIn: "dbt" }, { description: "Sum" }],
  });

  await editAsset(asSeenBy(catalog, ADMINISTRATOR), "orders", {
    description: "Old",
    owners: ["cy@example.com"],
  });
  expect(show("orders")).toMatchObject({
    description: "Old",
    override: { sourceText: "Declared", sourceChanged: false },
  });
  await change({ entries: [orders("Reworded")] });
  expect(show("orders")).toMatchObject({
    description: "Old",
    owners: [{ name: "cy@example.com" }],
    override: { sourceChanged: true },
  });
});

test("lineage skips ephemeral models, traces columns, and loses the edges that vanish", async () => {
  const entries = (parents, compiled_code) => [
    entry(RAW),
    entry("model.shop.step", { parents: [RAW, RAW], config: { materialized: "ephemeral" } }),
    entry("model.shop.daily", { parents, compiled_code }),
    entry("exposure.shop.board", { parents: ["model.shop.daily"], url: "javascript:alert(1)" }),
  ];
  const { catalog, show, parentsOf, change } = await company(
    [tableResource("acme.raw.orders", ["id", "total"])],
    entries(
      ["model.shop.step"],
      "with s as (select * from `acme`.`raw`.`orders`) select total as amount from s",
    ),
  );
  expect([parentsOf("daily"), parentsOf("board")]).toEqual([["acme.raw.orders"], ["acme.core.daily"]]);
  expect([...usesOf(catalog, [show("daily").id], "up")][0].use.edges).toEqual([
    ["total", "amount", "copied"],
  ]);
  expect(show("board")).toMatchObject({ kind: "dashboard", declared: { url: null } });
  expect(() => show("step")).toThrow("Nothing in the catalog");

  await change({ entries: entries([], undefined) });
  expect(parentsOf("daily")).toEqual([]);
});

test.each([[["sales", "finance"]], [["finance", "sales"]]])(
  "a ref reaches another project, read in the order %s",
  async (order) => {
    const stub = entry("model.sales.orders", { original_file_path: "" });
    const { crawl, parentsOf, show } = await catalogOf([
      dbtSource(
        writeManifest(
          [entry("model.sales.orders", { description: "Full" }), entry("model.sales.items")],
          undefined,
          { project_name: "sales" },
        ),
        { name: "sales" },
      ),
      dbtSource(
        writeManifest(
          [
            stub,
            entry("model.finance.ledger", { parents: [stub.unique_id, "model.sales.items", "model.x.y"] }),
          ],
          undefined,
          {
            project_name: "finance",
          },
        ),
        { name: "finance" },
      ),
    ]);
    for (const name of order) await crawl(name);
    expect(parentsOf("ledger")).toEqual(["acme.core.items", "acme.core.orders"]);
    expect(show("orders").description).toBe("Full");
  },
);

test.each(["events_*", "events_2026*", "events*"])(
  "the source %s meets a family that is crawled later",
  async (identifier) => {
    const { catalog, show, change, drift } = await company(
      [],
      [entry("source.shop.raw.events", { identifier, description: "Hits" })],
    );
    await change({ tables: ["20260101", "20260102"].map((day) => tableResource(`acme.raw.events_${day}`)) });
    expect(show("acme.raw.events_*")).toMatchObject({
      status: "present",
      description: "Hits",
      shards: { count: 2 },
    });
    expect(catalog.db.$client.prepare("select name from assets where status = 'declared'").all()).toEqual([]);
    expect(drift()).toEqual([]);
  },
);

test("each kind of drift is found, and goes when it is mended", async () => {
  const tables = [
    tableResource("acme.raw.orders"),
    view("acme.core.orders", "SELECT id FROM acme.misc.other"),
    tableResource("acme.core.items", [{ name: "id", type: "INTEGER" }, "note"]),
    ...["stray", "items__dbt_tmp"].map((name) => tableResource(`acme.core.${name}`)),
    tableResource("acme.raw.unmanaged"),
  ];
  const { catalog, change, drift } = await company(tables, [
    entry(RAW),
    entry(ORDERS, { parents: [RAW], config: { materialized: "view" } }),
    entry("model.shop.items", {
      config: { contract: { enforced: true } },
      columns: { id: { data_type: "string" }, sku: {} },
    }),
    entry("model.shop.unbuilt"),
    entry("model.shop.step", { config: { materialized: "ephemeral" } }),
    entry("model.shop.elsewhere", { database: "uncrawled" }),
  ]);
  expect(
    listDrift(asSeenBy(catalog, ADMINISTRATOR)).map(({ asset, severity, message }) => [
      asset.shortName,
      severity,
      message,
    ]),
  ).toEqual([
    ["items", "error", "The table lacks the declared sku. The contract leaves out note."],
    ["items", "error", "The type differs for id (INT64, declared string)."],
    [
      "orders",
      "warning",
      "It reads the undeclared acme.misc.other. It does not read the declared acme.raw.orders.",
    ],
    ["unbuilt", "warning", "It is declared, but the warehouse does not have it."],
    ["stray", "warning", "It is in a dataset that a project manages, but nothing declares it."],
  ]);

  await change({
    entries: [
      entry("source.shop.misc.other"),
      entry(ORDERS, { parents: ["source.shop.misc.other"] }),
      entry("model.shop.items", { columns: { ID: { data_type: "bigint" } } }),
      entry("model.shop.stray"),
      entry("model.shop.elsewhere", { database: "uncrawled" }),
    ],
  });
  expect(drift()).toEqual([]);
});

test.each([true, false])(
  "what a view may read through a function is no drift (compiled: %s)",
  async (isCompiled) => {
    const sql = "select core.rates_of(id) as id from misc.other";
    const entries = (compiled) => [
      entry("source.shop.misc.other"),
      entry("model.shop.rates"),
      entry("function.shop.rates_of", { parents: ["model.shop.rates"] }),
      entry(ORDERS, {
        config: { materialized: "view" },
        parents: ["source.shop.misc.other", "function.shop.rates_of"],
        compiled_code: compiled,
      }),
    ];
    const tables = [tableResource("acme.core.rates"), view("acme.core.orders", sql)];
    const { drift, change } = await company(tables, entries(isCompiled ? sql : undefined));
    expect(drift()).toEqual([]);
    await change({ entries: entries(`${sql} join \`acme\`.\`core\`.\`rates\` using (id)`) });
    expect(drift()).toEqual(["parents acme.core.orders"]);
  },
);

test("drift raises one alert for each dataset, red where it is an error, until it is mended", async () => {
  const tables = ["orders", "stray"].map((name) => tableResource(`acme.core.${name}`));
  const { catalog, change } = await company(tables, [entry(ORDERS), entry("model.shop.unbuilt")]);
  const alerts = () =>
    openAlerts(catalog).map(
      ({ signal, severity, title, detail }) => `${signal} ${severity}: ${title}. ${detail}`,
    );
  const words = "core differs from what is declared. The warehouse and the code disagree in";
  expect(alerts()).toEqual([`drift amber: ${words} 2 places.`]);

  const entries = [entry(ORDERS), entry("model.shop.stray")];
  await change({ entries, tables: tables.slice(1) });
  expect(alerts()).toEqual([`drift red: ${words} 1 place.`]);
  await change({ tables });
  expect(alerts()).toEqual([]);
});

test("what the crawl leaves out is not absent, and an unmanaged dataset may hold anything", async () => {
  const { drift } = await company(
    [tableResource("acme.core.stray")],
    [entry(ORDERS), entry("model.shop.x", { schema: "hidden" })],
    {
      warehouse: { exclude: ["core.orders", "hidden"] },
      dbt: { unmanaged: ["co*"] },
    },
  );
  expect(drift()).toEqual([]);
});

test("code, drift, dashboards and metrics show nothing of restricted data", async () => {
  const pay = "source.shop.hr.pay";
  const { catalog } = await company(
    [tableResource("acme.hr.pay"), view("acme.core.orders", "SELECT id FROM acme.misc.other")],
    [
      entry(pay),
      entry("model.shop.step", { parents: [pay], config: { materialized: "ephemeral" } }),
      entry(ORDERS, { parents: ["model.shop.step"], raw_code: "select pay from {{ ref('step') }}" }),
      entry("exposure.shop.board", { parents: [pay, ORDERS] }),
      entry("metric.shop.payroll", { parents: [pay] }),
    ],
    { settings: { access: { restricted: [{ datasets: ["hr"], teams: [] }] } } },
  );
  const seenBy = (caller) =>
    JSON.stringify([
      ...["orders", "board"].map((name) => describeDeclarations(asSeenBy(catalog, caller), name)),
      answersTo(asSeenBy(catalog, caller), "payroll"),
    ]);
  expect(seenBy(ADMINISTRATOR)).toMatch(/select pay.*hr\.pay.*hr\.pay.*payroll/);
  expect(seenBy(GUEST)).not.toMatch(/pay|hr\./);
});

test("a metric answers a question with its formula and table", async () => {
  const { catalog } = await company(
    [],
    [
      entry(ORDERS),
      entry("semantic_model.shop.orders", {
        parents: [ORDERS],
        measures: [{ name: "sold", agg: "sum", expr: "total" }],
      }),
      entry("metric.shop.gmv", {
        parents: ["semantic_model.shop.orders"],
        label: "Gross sales",
        description: "All that was sold.",
        type_params: { measure: { name: "sold" } },
      }),
    ],
  );
  for (const question of ["what is gross sales?", "GMV"]) {
    expect(answersTo(asSeenBy(catalog, GUEST), question)).toMatchObject([
      {
        name: "Gross sales",
        definition: "All that was sold.",
        metric: { formula: "sum(total)" },
        links: [{ name: "acme.core.orders" }],
      },
    ]);
  }
});

test.each([
  ["numeric", { type: "NUMERIC(10, 2)" }, true],
  ["decimal(10,0)", { type: "NUMERIC(10)" }, true],
  ["numeric(12,2)", { type: "NUMERIC(10, 2)" }, false],
  ["array<struct<a int>>", { type: "STRUCT", mode: "repeated" }, true],
  ["array<string>", { type: "STRING" }, false],
  ["date", { type: "TIMESTAMP" }, false],
])("whether %s fits %j is %s", (declared, column, fits) => {
  expect(fitsType(declared, { path: "x", ...column }, systemOf("bigquery"))).toBe(fits);
});

test("built parents are exactly those reached through ephemeral models alone, cycles included", () => {
  const shapes = fc.array(
    fc.record({ isBuilt: fc.boolean(), parents: fc.array(fc.nat(7), { maxLength: 3 }) }),
    { minLength: 8, maxLength: 8 },
  );
  fc.assert(
    fc.property(shapes, (shape) => {
      const nodes = shape.map(({ isBuilt, parents }, at) =>
        model(`p.d.t${at}`, {
          parents: parents.map((it) => `p.d.t${it}`),
          ...(!isBuilt && { relation: undefined }),
        }),
      );
      const reach = (at, depth) =>
        depth > 8 ? [] : shape[at].parents.flatMap((it) => (shape[it].isBuilt ? it : reach(it, depth + 1)));
      const expected = [...new Set(reach(0, 0))].filter((at) => at !== 0).map((at) => `t${at}`);
      expect(
        new DeclaredGraph(undefined, nodes)
          .builtParentsOf(nodes[0])
          .map(({ name }) => name)
          .sort(),
      ).toEqual(expected.sort());
    }),
    { seed: 7 },
  );
});
