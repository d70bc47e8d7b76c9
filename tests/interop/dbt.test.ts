import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inventoryOf } from "#tests/bigquery/support.ts";
import { catalogOf, dbtSource } from "#tests/declared/support.ts";
import { installDbt } from "#tests/support/declaring-tools.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

const bin = installDbt();

// One process for all the commands, since dbt takes longer to start than to run them.
const RUN_DBT = `
import shutil
from dbt.cli.main import dbtRunner
for command in ["seed", "build", "source freshness"]:
    dbtRunner().invoke(command.split())
    if command == "build": shutil.copy("target/run_results.json", "built.json")
dbtRunner().invoke(["docs", "generate"])
shutil.copy("built.json", "target/run_results.json")`;

test.skipIf(!bin)("what real dbt writes is read, with its failing test and stale source", async () => {
  const cwd = scratchFolder();
  cpSync(join(import.meta.dirname, "fixtures/dbt-shop"), cwd, { recursive: true });
  const { status, stdout, stderr } = spawnSync(join(bin, "python"), ["-c", RUN_DBT], {
    cwd,
    encoding: "utf8",
  });
  expect(status, stdout + stderr).toBe(0);

  const source = dbtSource(join(cwd, "target"));
  const { catalog, crawl, show, parentsOf } = await catalogOf([source]);
  expect(await crawl()).toMatchObject({ outcome: "complete", added: 3, problems: [] });
  expect(show("shop.main.fct_orders")).toMatchObject({
    namespace: "duckdb",
    status: "declared",
    description: "One row for each order.",
    owners: [{ name: "ana@example.com" }],
    tags: ["sales"],
    columns: [{ path: "order_id", type: "INTEGER", description: "The till's number." }, { path: "total" }],
  });
  expect(show("raw_orders").description).toBe("Orders as the till sends them.");
  expect([parentsOf("fct_orders"), parentsOf("sales_board")]).toEqual([
    ["shop.main.raw_orders"],
    ["shop.main.fct_orders"],
  ]);

  const records = await inventoryOf(source);
  expect(records.find(({ name }) => name === "unique_orders_order_id")).toMatchObject({
    outcome: "failed",
    failingRows: 1,
  });
  expect(records.filter(({ type }) => type === "freshness-result")).toMatchObject([
    { table: { table: "raw_orders" }, outcome: "failed", loadedAt: Date.UTC(2020, 0, 3) },
  ]);
  const stored = (query) => catalog.db.$client.prepare(query).pluck().all();
  expect(stored("select outcome from test_results order by 1")).toEqual(["failed", "passed"]);
  expect(stored("select error_after from freshness_limits")).toEqual([86_400_000]);
});
