import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { tokenFor } from "#tests/support/callers.ts";
import {
  ADMIN_TOKEN,
  projectWithExport,
  runHelios,
  startHelios,
  tableResource,
  waitFor,
} from "#tests/support/helios.ts";

const tables = ["shop.orders", "shop.refunds", "hr.salaries"].map((name) => tableResource(`acme.${name}`));
const cwd = projectWithExport({ tables }, { access: { restricted: [{ datasets: ["hr"], teams: [] }] } });
let portal;
beforeAll(async () => {
  portal = await startHelios({ cwd, args: ["--base-path", "/catalog"] });
});
afterAll(() => portal?.stop());

const get = (path, token = ADMIN_TOKEN) =>
  fetch(`${portal.url}${path}`, { headers: { authorization: `Bearer ${token}` } });
const textOf = async (path, token = undefined) => (await get(path, token)).text();
const log = () =>
  portal.output.stderr
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
const logged = (check) => waitFor(() => log().find(check), "a line in the log", 20_000);

test("a request is one line, with its route and without its query or credentials", async () => {
  const token = await tokenFor(portal, "viewer");
  await textOf("healthz");
  await textOf("api/v1/search?q=redundancies", token);
  await textOf("search?q=redundancies", token);
  await textOf("assets/acme.shop.orders/lineage", token);
  expect(await logged(({ route }) => route === "/assets/:name/lineage")).toEqual({
    level: "info",
    severity: "INFO",
    time: expect.stringMatching(/^\d{4}-.*Z$/),
    message: "request",
    route: "/assets/:name/lineage",
    role: "viewer",
    httpRequest: {
      requestMethod: "GET",
      requestUrl: "/catalog/assets/acme.shop.orders/lineage",
      status: 200,
      latency: expect.stringMatching(/^\d+\.\d+s$/),
    },
  });
  for (const absent of ["redundancies", token, ADMIN_TOKEN, "healthz"])
    expect(portal.output.stderr).not.toContain(absent);
});

test("metrics count by route, so no address adds a series or names an asset", async () => {
  await runHelios(["backup"], { cwd });
  for (const name of ["orders", "refunds", "salaries", "%E0%A4%A"])
    for (const path of ["assets/", "api/v1/assets/", "nowhere/", "api/v1/nowhere/", "static/"])
      await textOf(path + name);
  await textOf("glossary/new");
  const response = await get("metrics");
  const text = await response.text();
  expect(response.headers.get("content-type")).toContain("version=0.0.4");
  expect(text).not.toMatch(/orders|refunds|salaries|nowhere|%E0/);
  expect(text).toContain(
    'helios_http_requests_total{method="GET",route="/api/v1/assets/:name",status="200"} 3',
  );
  expect(text).toContain('helios_http_request_duration_seconds_count{route="/glossary/new"} 1');
  expect(text).toContain('helios_crawl_last_outcome{source="warehouse",outcome="complete"} 1');
  expect(text).toMatch(/^helios_last_backup_timestamp_seconds [1-9]/m);
  expect(text).toMatch(/^process_resident_memory_bytes \d+/m);
});

test("metrics count only the assets that the caller may see", async () => {
  expect(await textOf("metrics")).toContain("\nhelios_assets 3\n");
  expect(await textOf("metrics", await tokenFor(portal, "steward"))).toContain("\nhelios_assets 2\n");
});

test("connections outlast the 600 seconds of Google's load balancer", async () => {
  expect((await get("healthz")).headers.get("keep-alive")).toBe("timeout=620");
});

test("crawls are logged with their result, their problems, or why there is none", async () => {
  const ended = (outcome) => logged((line) => line.message === "crawl ended" && line.outcome === outcome);
  expect(await ended("complete")).toMatchObject({ severity: "INFO", source: "warehouse", tables: 3 });

  rmSync(join(cwd, "export"), { recursive: true });
  await portal.api("crawls", { method: "POST", body: {} });
  expect(await ended("failed")).toMatchObject({ severity: "ERROR", trigger: "request" });
  expect(log()).toContainEqual(expect.objectContaining({ message: "crawl problem", severity: "WARNING" }));

  writeFileSync(join(cwd, "helios.yaml"), "sauces: []");
  await portal.api("crawls", { method: "POST", body: {} });
  expect(await logged(({ message }) => message === "crawl ended without a result")).toMatchObject({
    severity: "ERROR",
    status: 2,
    output: expect.stringContaining("sauces is not a known setting"),
  });
});
