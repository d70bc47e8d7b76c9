import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tryLock } from "#db/lock.ts";
import {
  projectWith,
  projectWithExport,
  runHelios,
  spawnHelios,
  tableResource,
  waitFor,
  writeExport,
} from "#tests/support/helios.ts";

const tables = [
  tableResource("acme.shop.orders", [{ name: "id", type: "INTEGER", description: "Red\u001b[31m" }], {
    description: "One row per order",
  }),
  tableResource("acme.shop.customers"),
  tableResource("acme.shop.refunds"),
];

async function crawledProject() {
  const cwd = projectWithExport({ tables });
  expect(await runHelios(["crawl"], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("3 tables, 3 new"),
  });
  const statusOf = async (name) =>
    JSON.parse((await runHelios(["show", name, "--json"], { cwd })).stdout).status;
  return { cwd, statusOf };
}

test("show prints an asset, without passing on terminal control codes", async () => {
  const { stdout } = await runHelios(["show", "orders"], await crawledProject());
  expect(stdout).toMatch(
    /acme\.shop\.orders \(table, present\)\n\nOne row per order.*id +INT64 +Red \[31m.*FROM `acme\.shop\.orders`/s,
  );
});

test.each([
  [["frobnicate"], 2, "unknown command"],
  [["start", "--port", "many"], 2, "must be a whole number"],
  [["start", "--port", "70000"], 2, "port must be at most 65,535"],
  [["crawl", "--config", "absent.yaml"], 2, "absent.yaml"],
  [["crawl", "nowhere"], 2, 'No source is named "nowhere"'],
  [["show", "orders"], 1, "There is no catalog"],
  [["crawl", "--data", "helios.yaml"], 1, "Cannot open the data folder"],
])("helios %j exits %i with one message", async (args, code, message) => {
  const result = await runHelios(args, { cwd: projectWithExport({ tables }) });
  expect(result).toMatchObject({ code, stderr: expect.stringContaining(message) });
  expect(result.stderr.trim().split("\n")).toHaveLength(1);
});

test("a damaged export makes the crawl partial, and a lost one fails it; neither marks anything missing", async () => {
  const { cwd, statusOf } = await crawledProject();
  writeExport(join(cwd, "export"), { tables: tables.slice(1) });
  appendFileSync(join(cwd, "export", "tables.ndjson"), '{"tableRefer');
  expect(await runHelios(["crawl"], { cwd })).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("line 3"),
  });
  expect(await statusOf("orders")).toBe("unreachable");

  rmSync(join(cwd, "export"), { recursive: true });
  const failed = await runHelios(["crawl"], { cwd });
  expect(failed.code).toBe(1);
  expect(failed.stderr).not.toContain("    at ");
  expect(await statusOf("customers")).not.toBe("missing");
  expect((await runHelios(["doctor"], { cwd })).code).toBe(1);
});

test("losing over half of a source needs --confirm-missing", async () => {
  const { cwd, statusOf } = await crawledProject();
  writeExport(join(cwd, "export"), { tables: tables.slice(2) });
  expect(await runHelios(["crawl"], { cwd })).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("--confirm-missing"),
  });
  expect(await statusOf("orders")).toBe("present");
  expect((await runHelios(["crawl", "--confirm-missing"], { cwd })).code).toBe(0);
  expect(await statusOf("orders")).toBe("missing");
});

test("a second crawl waits for the first", async () => {
  const { cwd } = await crawledProject();
  const release = tryLock(join(cwd, ".helios"), "crawl");
  const second = spawnHelios(["crawl"], { cwd });
  await waitFor(() => second.output.stderr.includes("Waiting for another crawl"), "the notice");
  release();
  expect((await second.done).code).toBe(0);
});

test("a secret in a source's failure is neither printed nor stored", async () => {
  const cwd = projectWith({ sources: [{ name: "offline", type: "bigquery-export", path: `$\{FOLDER}` }] });
  const { stdout, stderr } = await runHelios(["crawl", "--json"], { cwd, env: { FOLDER: "hunter2" } });
  expect(JSON.parse(stdout).runs[0].problems[0].message).toContain("FOLDER");
  expect(stdout + stderr).not.toContain("hunter2");
});
