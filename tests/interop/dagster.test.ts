import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { configured, inventoryOf } from "#tests/bigquery/support.ts";
import { catalogOf } from "#tests/declared/support.ts";
import { installDagster } from "#tests/support/declaring-tools.ts";
import { waitFor } from "#tests/support/helios.ts";
import { serveOnLoopback } from "#tests/support/receivers.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

const bin = installDagster();

/** Materializes the fixture's assets once, and serves them. */
async function startDagster() {
  const cwd = scratchFolder();
  const file = join(cwd, "shop.py");
  copyFileSync(join(import.meta.dirname, "fixtures/dagster_shop.py"), file);
  writeFileSync(join(cwd, "dagster.yaml"), "telemetry: { enabled: false }\n");
  const options = { cwd, env: { ...process.env, DAGSTER_HOME: cwd, DAGSTER_DISABLE_TELEMETRY: "1" } };
  await promisify(execFile)(join(bin, "python"), [file], options);

  const { url, close } = await serveOnLoopback(() => {});
  await close();
  const args = ["-h", "127.0.0.1", "-p", new URL(url).port, "-f", file];
  const server = spawn(join(bin, "dagster-webserver"), args, { ...options, stdio: "ignore", detached: true });
  const ended = once(server, "exit");
  onTestFinished(async () => {
    // With the server of the code location, which is in its process group.
    process.kill(-server.pid, "SIGKILL");
    await ended;
  });
  await waitFor(() => fetch(`${url}/server_info`).catch(() => undefined), "Dagster");
  return { url, file };
}

test.skipIf(!bin)(
  "a real Dagster webserver's assets, owners and runs are read",
  { timeout: 400_000 },
  async () => {
    const { url, file } = await startDagster();
    const source = { name: "pipelines", type: "dagster", url, project: "acme" };
    const { crawl, show, parentsOf } = await catalogOf([source]);
    const run = await crawl();
    expect(run, JSON.stringify(run.problems)).toMatchObject({ outcome: "complete", added: 3 });
    expect(show("acme.raw.orders")).toMatchObject({
      description: "Orders as they arrive.",
      owners: [{ name: "ana@example.com" }, { name: "data", type: "team" }],
      tags: ["domain:sales"],
      columns: [{ path: "id", description: "The key." }],
      declared: { url: `${url}/assets/raw/orders` },
    });
    expect([parentsOf("daily"), parentsOf("acme.core.forecast")]).toEqual([
      ["acme.raw.orders"],
      ["acme.core.daily"],
    ]);

    const runs = (await inventoryOf(source)).filter(({ type }) => type === "run");
    expect(Object.fromEntries(runs.map(({ job, outcome }) => [job.name, outcome]))).toEqual({
      "raw/orders": "succeeded",
      cleaned: "succeeded",
      daily: "succeeded",
      forecast: "failed",
      plan: "skipped",
    });
    const { failure } = runs.find(({ outcome }) => outcome === "failed");
    expect(failure).toMatchObject({ error: "access-denied", url: `${url}/runs/${failure.runId}` });
    for (const { at } of runs) expect(Math.abs(at - Date.now())).toBeLessThan(3_600_000);
    expect(await (await configured(source).open()).diagnose()).toMatchObject([
      { message: expect.stringContaining("5 assets") },
    ]);

    writeFileSync(file, "raise ImportError\n");
    await fetch(`${url}/graphql`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ query: "mutation { reloadWorkspace { __typename } }" }),
    });
    expect(await crawl()).toMatchObject({
      outcome: "partial",
      problems: [{ subject: "Code location shop.py" }],
    });
    expect(show("daily").status).toBe("declared");
  },
);
