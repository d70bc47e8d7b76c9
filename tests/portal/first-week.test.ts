// What a company sets up after its first crawl: domains, owners by their names, and the rest.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { projectWithExport, runJson, startHelios, tableResource } from "#tests/support/helios.ts";

const dataset = (name, labels) => ({
  datasetReference: { projectId: "acme", datasetId: name },
  location: "US",
  labels,
});

let cwd;
let portal;
beforeAll(async () => {
  const names = ["sales_eu", "sales_us", "ledger", "web", "hr"];
  cwd = projectWithExport(
    {
      datasets: names.map((name) => dataset(name, name === "ledger" ? { domain: "finance" } : {})),
      tables: names.map((name) =>
        tableResource(`acme.${name}.events`, ["id"], { labels: { maintainer: "ana" } }),
      ),
    },
    {
      domains: [{ name: "Sales", owner: "finance", datasets: ["sales_*"] }],
      teams: [{ name: "data-platform", title: "Data Platform" }, { name: "finance" }],
      access: { restricted: [{ datasets: ["hr"], teams: ["finance"] }] },
    },
  );
  portal = await startHelios({ cwd });
});
afterAll(() => portal?.stop());

const send = (method, path, body, headers) => portal.api(path, { method, body, headers });
const read = async (path, options) => (await portal.api(path, options)).body;

describe("domains", () => {
  const sizes = async (options) =>
    Object.fromEntries((await read("domains", options)).items.map((it) => [it.name, it.datasetCount]));
  const found = async (q) =>
    (await read(`search?q=${encodeURIComponent(q)}&sort=name`)).results.map(({ name }) => name);

  test("are made by pattern, by label and by hand, and search follows at once", async () => {
    expect(await sizes()).toEqual({ Sales: 2, finance: 1 });
    expect((await send("POST", "domains", { name: "Growth", datasets: ["web"] })).status).toBe(201);
    await send("PATCH", "assets/acme.sales_us", { domain: "growth" });
    await send("PATCH", "domains/growth", { name: "Marketing" });
    expect(await sizes()).toEqual({ Marketing: 2, Sales: 1, finance: 1 });
    expect(await found("events domain:marketing")).toEqual(["acme.sales_us.events", "acme.web.events"]);
    expect((await runJson(cwd, "show", "web.events")).domain).toMatchObject({ name: "Marketing" });

    await send("DELETE", "domains/marketing");
    expect(await sizes()).toEqual({ Sales: 2, finance: 1 });
    expect(await found("domain:marketing")).toEqual([]);
  });

  test("count nothing that is hidden, and refuse what cannot be", async () => {
    await send("POST", "domains", { name: "People", datasets: ["hr"] });
    expect(JSON.stringify(await read("domains", { token: null }))).not.toContain('"hr"');
    expect((await sizes({ token: null })).People ?? 0).toBe(0);
    expect((await send("PATCH", "assets/web.events", { domain: "Sales" })).body.detail).toContain(
      "whole datasets",
    );
    expect((await send("POST", "domains", { name: "sales" })).status).toBe(409);
    expect((await send("PATCH", "domains/sales", { description: "x" })).body.detail).toContain(
      "configuration file",
    );
  });
});

describe("people and teams", () => {
  test("a team's title means the team, wherever it is typed", async () => {
    await send("POST", "admin/teams", { email: "bo@example.com", team: "Data Platform" });
    expect((await read("admin/teams")).items.map(({ name }) => name)).toEqual(["data-platform", "finance"]);
    await send("PATCH", "assets/web.events", { owners: ["Data Platform"] });
    expect((await read("assets/web.events")).owners).toEqual(["data-platform"]);
    expect((await read("owners/Data%20Platform")).name).toBe("data-platform");
  });

  test("a likely typo takes a confirmation, and any unknown name does on a page", async () => {
    const own = (owner, handling) =>
      send(
        "PATCH",
        "assets/ledger.events",
        { owners: [owner] },
        handling && { prefer: `handling=${handling}` },
      );
    expect((await own("finanse")).body).toMatchObject({
      status: 422,
      detail: expect.stringContaining("mean finance?"),
    });
    expect((await own("new-team", "strict")).status).toBe(422);
    expect((await read("assets/ledger.events")).owners).toEqual([]);
    expect((await own("new-team")).body.warning).toContain("new-team");
    expect((await own("finanse", "lenient")).status).toBe(200);
  });
});

test("the administrator sees what is left to set up, until it is done", async () => {
  const steps = async () =>
    Object.fromEntries((await read("admin/setup")).steps.map(({ id, code }) => [id, code]));
  const before = await steps();
  expect(Object.keys(before)).toEqual([
    "job-log",
    "audit-log",
    "labels",
    "layers",
    "sign-in",
    "stewards",
    "backups",
  ]);
  expect(before.labels).toBe("labels:\n  maintainer: owner");
  await runJson(cwd, "backup");
  await send("PATCH", "admin/people/bo@example.com", { role: "steward" });
  expect(Object.keys(await steps())).toEqual(["job-log", "audit-log", "labels", "layers", "sign-in"]);
});
