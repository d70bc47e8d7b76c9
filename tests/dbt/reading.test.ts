import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { inventoryOf } from "#tests/bigquery/support.ts";
import {
  catalogOf,
  dbtSource,
  entry,
  manifestOf,
  runResultsOf,
  writeManifest,
} from "#tests/declared/support.ts";
import { storedEdges } from "#tests/health/support.ts";
import { serveOnLoopback } from "#tests/support/receivers.ts";

const orders = entry("model.shop.orders", { description: "Orders." });
const good = JSON.stringify(manifestOf([orders]));

async function read(entries, { results = undefined, metadata = {}, ...settings } = {}) {
  const folder = writeManifest(entries, undefined, metadata);
  if (results) writeFileSync(join(folder, "run_results.json"), JSON.stringify(results));
  const records = await inventoryOf(dbtSource(folder, settings));
  return { records, nodes: records.flatMap(({ node }) => node ?? []) };
}

test.each([
  ["manifest.json", good.slice(0, -20), "is cut short or damaged"],
  ["manifest.json", gzipSync(good).subarray(0, 60), "cannot be unpacked"],
  ["manifest.json", "", "is empty"],
  ["manifest.json", "<html>Sign in</html>", "is not JSON"],
  ["manifest.json", "[1]", "is not a dbt artifact"],
  [
    "manifest.json",
    JSON.stringify(runResultsOf({})),
    "holds dbt's run-results artifact, and not its manifest",
  ],
  ["manifest.json", good.replace('"nodes"', '"other"'), 'lacks the "nodes"'],
  ["manifest.json", 501 * 2 ** 20, "is larger than the 500 MiB"],
  ["catalog.json", good, "holds dbt's manifest artifact"],
])("a bad %s (case %#) is named with its cause, and changes nothing", async (file, content, cause) => {
  const folder = writeManifest([orders]);
  const { crawl, show } = await catalogOf([dbtSource(folder)]);
  await crawl();
  writeManifest([], folder);
  if (typeof content === "number") truncateSync(join(folder, file), content);
  else writeFileSync(join(folder, file), content);

  const { outcome, problems } = await crawl();
  expect(outcome).toBe("failed");
  expect(problems[0].message).toContain(join(folder, file));
  expect(problems[0].message).toContain(cause);
  expect(show("orders")).toMatchObject({ status: "declared", description: "Orders." });
});

test("another project's manifest changes nothing until that is confirmed", async () => {
  const folder = writeManifest([orders]);
  const { crawl, retire, show } = await catalogOf([dbtSource(folder)]);
  await crawl();
  writeManifest([entry("model.ads.clicks"), entry("model.ads.views")], folder);
  expect([await crawl(), await crawl()]).toMatchObject(Array(2).fill({ outcome: "held", held: 1 }));
  expect(show("orders")).toMatchObject({ status: "declared", description: "Orders." });
  expect(await retire("analytics")).toMatchObject({ outcome: "complete", added: 2 });
  expect(show("orders").status).toBe("out-of-scope");
});

test("a model that a run did not select keeps its column lineage until its code changes", async () => {
  const folder = writeManifest([]);
  const { catalog, crawl } = await catalogOf([dbtSource(folder)]);
  async function edgesWith(code) {
    const people = entry("model.shop.people", { columns: { email: {} } });
    writeManifest([people, entry("model.shop.copy", { parents: [people.unique_id], ...code })], folder);
    await crawl();
    return storedEdges(catalog, { columns: true });
  }
  const raw_code = "select email from {{ ref('people') }}";
  const edges = ["acme.core.people:email > acme.core.copy:email copied"];
  expect(await edgesWith({ raw_code, compiled_code: "select email from acme.core.people" })).toEqual(edges);
  expect(await edgesWith({ raw_code })).toEqual(edges);
  expect(await edgesWith({ raw_code: raw_code.replace("email", "1") })).toEqual([]);
});

test("a byte order mark, and a path to the manifest itself, change nothing", async () => {
  const path = join(writeManifest([]), "manifest.json");
  writeFileSync(path, `\uFEFF${good}\r\n`);
  expect(await inventoryOf(dbtSource(path))).toEqual((await read([orders])).records);
});

test("artifacts are fetched from an address, with its token and query, and after a busy answer", async () => {
  let isBusy = true;
  const server = await serveOnLoopback(({ url, headers }, response) => {
    if (isBusy) response.writeHead(503, { "retry-after": "0" });
    else if (headers.authorization !== "Bearer secret") response.writeHead(401);
    else if (url !== "/target/manifest.json.gz?sig=1") response.writeHead(404);
    isBusy = false;
    response.end(gzipSync(good));
  });
  onTestFinished(server.close);
  const fetchWith = (settings) =>
    inventoryOf({ type: "dbt", url: `${server.url}/target/?sig=1`, ...settings });
  expect(await fetchWith({ token: "secret" })).toEqual((await read([orders])).records);
  await expect(fetchWith({})).rejects.toThrow(`${server.url}/target/manifest.json answered 401.`);
  await expect(fetchWith({ token: "secret", url: server.url })).rejects.toThrow("There is no manifest.json");
});

test.each([
  [{ meta: { owner: "@ana" } }, ["ana"]],
  [{ config: { meta: { owner: "a@x.example, b@x.example" } } }, ["a@x.example", "b@x.example"]],
  [{ meta: { owner: "Lopez, Ana" } }, ["Lopez, Ana"]],
  [{ meta: { openmetadata: { owner: ["ana", "bo"] } } }, ["ana", "bo"]],
  [{ meta: { dagster: { owners: ["team:data"] } } }, ["data"]],
  [{ config: { group: "finance" } }, ["cfo@x.example"]],
  [{ meta: { owner: 7 } }, []],
])("the owners of %j are %j", async (fields, owners) => {
  const group = entry("group.shop.finance", { owner: { name: "Finance", email: "cfo@x.example" } });
  expect((await read([entry("model.shop.orders", fields), group])).nodes[0].owners).toEqual(owners);
});

test("a table is named by its alias or identifier, which PostgreSQL lowers unless dbt quotes it", async () => {
  const entries = [
    entry("seed.shop.rates", { alias: "Fx" }),
    entry("source.shop.CORE.a", { identifier: '"FX"', quoting: { schema: false, identifier: false } }),
    entry("source.shop.CORE.b", { identifier: "FX", relation_name: '"acme"."CORE".FX' }),
  ];
  const namesWith = async (options) =>
    (await read(entries, options)).nodes.map(({ relation }) =>
      Object.values(relation.ref).slice(2).join("."),
    );
  expect(await namesWith({})).toEqual(["core.Fx", "CORE.FX", "CORE.FX"]);
  const postgres = { metadata: { adapter_type: "postgres" }, namespace: "postgres://db:5432" };
  expect(await namesWith(postgres)).toEqual(["core.Fx", "core.FX", "CORE.fx"]);
});

test("a relationships test belongs to the model that it names, and only a run gives results", async () => {
  const key = "test.shop.linked";
  const entries = [
    entry("model.shop.customers"),
    orders,
    entry(key, {
      parents: ["model.shop.customers", orders.unique_id],
      test_metadata: { name: "relationships", kwargs: { model: "{{ get_where_subquery(ref('orders')) }}" } },
    }),
    entry("test.shop.off", { parents: [orders.unique_id], config: { enabled: false } }),
  ];
  expect((await read(entries)).nodes.map(({ tests }) => tests.map(({ type }) => type))).toEqual([
    [],
    ["relationships"],
  ]);

  const outcomes = async (...results) =>
    (await read(entries, { results: runResultsOf(...results) })).records.flatMap(
      ({ outcome }) => outcome ?? [],
    );
  expect(await outcomes({ [orders.unique_id]: "error", [key]: "Fail" })).toEqual(["failed", "failed"]);
  expect(await outcomes({ [orders.unique_id]: "no-op", [key]: "success" })).toEqual([]);
  expect(await outcomes({ [orders.unique_id]: "success" }, "generate")).toEqual([]);
});

test("a source is not in the folder where its file lies, which would put raw data in the staging layer", async () => {
  const place = { original_file_path: "models\\staging\\shop\\orders.yml" };
  const { nodes } = await read([
    entry("model.shop.stg_orders", place),
    entry("source.shop.raw.orders", place),
  ]);
  expect(nodes.map(({ folder }) => folder)).toEqual(["staging/shop", undefined]);
});
