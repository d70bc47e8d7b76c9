import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { allNodes, assetById, codeOf, crawledColumns, derivedEdgesOf } from "#catalog/store";
import { inventoryOf } from "#tests/bigquery/support.ts";
import { catalogOf, dbtSource } from "#tests/declared/support.ts";
import { edges } from "#tests/lineage/support.ts";
import { hasTestData, testData } from "#tests/support/test-data.ts";

const projects = hasTestData ? readdirSync(testData("dbt")) : [];
const sourceOf = (project) => dbtSource(testData("dbt", project));

function tally(values) {
  const counts = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

describe.skipIf(!hasTestData)("public dbt projects", () => {
  test.each(projects)("%s has the expected nodes, edges and results", async (project) => {
    const expected = JSON.parse(readFileSync(testData("dbt", project, "expected.json"), "utf8"));
    const records = await inventoryOf(sourceOf(project));
    const ofType = (wanted) => records.filter(({ type }) => type === wanted);
    const nodes = ofType("declaration").map(({ node }) => node);
    const count = (type) => nodes.filter(({ resourceType }) => resourceType === type).length;
    const types = new Map(nodes.map(({ key, resourceType }) => [key, resourceType]));
    const edges = nodes.flatMap(({ resourceType, parents }) =>
      resourceType === "metric"
        ? []
        : parents.filter((key) => types.has(key) && types.get(key) !== "metric").map(() => resourceType),
    );
    const tests = [...new Map(nodes.flatMap((node) => node.tests).map((it) => [it.key, it])).values()];

    // The expected figure counts tests that are disabled or about no table, which Helios leaves out.
    const manifest = JSON.parse(gunzipSync(readFileSync(testData("dbt", project, "manifest.json.gz"))));
    const idleTests = Object.values(manifest.nodes).filter(
      ({ resource_type, config, attached_node, depends_on }) =>
        resource_type === "test" &&
        (config.enabled === false || (!attached_node && depends_on.nodes.length === 0)),
    );
    expect({
      models: count("model"),
      sources: count("source"),
      seeds: count("seed"),
      snapshots: count("snapshot"),
      exposures: count("exposure"),
      ephemeralModels: nodes.filter(({ materialization }) => materialization === "ephemeral").length,
      tests: tests.filter(({ type }) => type !== "unit").length + idleTests.length,
      unitTests: tests.filter(({ type }) => type === "unit").length,
      edges: edges.length,
      edgesToExposures: edges.filter((type) => type === "exposure").length,
    }).toEqual({
      ...Object.fromEntries(
        [
          "models",
          "sources",
          "seeds",
          "snapshots",
          "exposures",
          "ephemeralModels",
          "tests",
          "edges",
          "edgesToExposures",
        ].map((name) => [name, expected[name]]),
      ),
      unitTests: expected.unitTests ?? 0,
    });

    const disabled = Object.keys(Array.isArray(manifest.disabled) ? {} : (manifest.disabled ?? {}));
    expect(disabled).toHaveLength(expected.disabled);
    const switchedOff = [
      ...disabled.filter((key) => !manifest.nodes[key] && !manifest.sources[key]),
      ...idleTests.map((it) => it.unique_id),
    ];
    expect([...nodes, ...tests].filter(({ key }) => switchedOff.includes(key))).toEqual([]);

    // Every other edge is kept as it is, unless one end is no node of the catalog's, such as a semantic model.
    const pairs = Object.entries(manifest.parent_map)
      .flatMap(([child, parents]) => [...new Set(parents)].map((parent) => [parent, child]))
      .filter((pair) => !pair.some((key) => /^(unit_)?test\./.test(key)));
    expect(pairs).toHaveLength(expected.edgesAllNonTest);
    const kept = new Set(nodes.flatMap(({ key, parents }) => parents.map((parent) => `${parent} ${key}`)));
    const isPassedOver = (key) => /^(semantic_model|saved_query|analysis|operation)\./.test(key);
    expect(pairs.filter((pair) => !kept.has(pair.join(" ")) && !pair.some(isPassedOver))).toEqual([]);

    const { command, statuses = {} } = expected.runResults ?? {};
    const total = (...keys) =>
      command === "generate" ? 0 : keys.reduce((sum, key) => sum + (statuses[key] ?? 0), 0);
    const outcomes = tally(new Map(ofType("test-result").map(({ key, outcome }) => [key, outcome])).values());
    // Results with no table to show on: one of a test that the manifest lacks; six of ephemeral models and one of no model.
    const strangers = project.startsWith("jaffle-failing") ? 1 : 0;
    const tableless = project.startsWith("fusion") ? 7 : 0;
    expect((outcomes.passed ?? 0) + (outcomes.failed ?? 0) + (outcomes.errored ?? 0)).toBe(
      total("test:pass", "unit_test:pass", "test:fail", "test:error") - strangers - tableless,
    );
    expect(outcomes.failed ?? 0).toBe(total("test:fail") - strangers);
    expect(ofType("run")).toHaveLength(total("model:success", "seed:success", "snapshot:success"));
    expect(ofType("freshness-result")).toHaveLength(expected.freshness?.pass ?? 0);
  });

  test.each(projects)("%s loads, and loading it again changes nothing", async (project) => {
    const { catalog, crawl, drift } = await catalogOf([sourceOf(project)]);
    const first = await crawl();
    const tables = new Set(allNodes(catalog).flatMap(({ assetId }) => assetId ?? []));
    expect(first).toMatchObject({ outcome: "complete", added: tables.size });
    expect(await crawl()).toMatchObject({ outcome: "complete", tables: tables.size, added: 0, changed: 0 });
    expect(drift()).toEqual([]);
  });

  test("at least 98% of the compiled models that read a table get column lineage", async () => {
    const untraced = [];
    let models = 0;
    for (const project of projects) {
      const { catalog, crawl } = await catalogOf([sourceOf(project)]);
      await crawl();
      for (const node of allNodes(catalog)) {
        if (!node.assetId || !codeOf(catalog, node).compiled) continue;
        if (derivedEdgesOf(catalog, [node.assetId], "up").length === 0) continue;
        models++;
        const { name } = assetById(catalog, node.assetId);
        const links = crawledColumns(catalog, node.assetId).some(
          ({ path }) => edges(catalog, name, { column: path, direction: "up", depth: 1 }).length > 0,
        );
        if (!links) untraced.push(node.key);
      }
    }
    expect(models).toBeGreaterThan(300);
    expect(untraced.length / models).toBeLessThan(0.02);
  });

  test("an upper-case catalog meets its lower-case manifest", async () => {
    const { crawl, show } = await catalogOf([sourceOf("dbt-docs-snowflake-v9")]);
    await crawl();
    const orders = show("fct_orders");
    expect(orders).toMatchObject({ namespace: "snowflake", status: "declared" });
    expect(orders.columns.find(({ path }) => path === "ORDER_ID")).toMatchObject({
      type: "NUMBER",
      describedIn: "dbt",
    });
  });

  test("nested columns are there once, by path", async () => {
    const { crawl, show } = await catalogOf([sourceOf("nested-bigquery-v12")]);
    await crawl();
    const types = Object.fromEntries(
      show("serve_tv_data").columns.map(({ path, type, mode }) => [path, [type, mode]]),
    );
    expect(types).toMatchObject({
      show_tag_array: ["STRING", "repeated"],
      structured_information: ["STRUCT", undefined],
      "structured_information.season_id": ["STRING", undefined],
    });
  });
});
