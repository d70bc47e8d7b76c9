import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { entry, manifestOf, runResultsOf } from "#tests/declared/support.ts";
import { hasBrowser, launchBrowser, openSession, screenFaults } from "#tests/support/browser.ts";
import { startFakeRegistry } from "#tests/support/fake-schema-registry.ts";
import { ADMIN_TOKEN, projectWithExport, startPortal, tableResource } from "#tests/support/helios.ts";

const orders = "model.shop.orders";
const manifest = JSON.stringify(
  manifestOf([
    entry(orders, {
      description: "Every purchase.",
      raw_code: "select 1 as id",
      columns: { id: { description: "Receipt number" }, sku: {} },
    }),
    entry("exposure.shop.takings", {
      label: "Till takings",
      parents: [orders],
      url: "https://dashboards.example.com/1",
    }),
    entry("metric.shop.gmv", { parents: [orders], calculation_method: "sum", expression: "total" }),
  ]),
);

let portal;
let registry;
async function upload(file, body, source = "analytics") {
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
  const response = await fetch(`${portal.url}api/v1/sources/${source}/artifacts/${file}`, {
    method: "PUT",
    headers,
    body,
  });
  return { status: response.status, detail: (await response.json()).detail };
}

beforeAll(async () => {
  const sources = [
    { name: "warehouse", type: "bigquery-export", path: "export" },
    { name: "analytics", type: "dbt" },
  ];
  registry = await startFakeRegistry();
  portal = await startPortal({
    env: { HELIOS_SOURCE_REGISTRY: registry.settings.password },
    cwd: projectWithExport({ tables: [tableResource("acme.core.orders")] }, { sources }),
  });
  expect((await upload("manifest.json", gzipSync(manifest))).status).toBe(202);
  await portal.crawled();
});
afterAll(() => Promise.all([portal?.stop(), registry?.stop()]));

test("an uploaded manifest reaches the asset, search and drift", async () => {
  const found = async (q) => (await portal.api(`search?q=${q}`)).body.results.map(({ name }) => name);
  expect((await portal.api("assets/orders")).body).toMatchObject({
    status: "present",
    description: "Every purchase.",
  });
  expect([await found("receipt"), await found("till")]).toEqual([
    ["acme.core.orders"],
    ["shop.exposures.takings"],
  ]);
  expect((await portal.api("assets")).body.total).toBe(1);
  expect((await portal.api("drift")).body).toMatchObject({ total: 1, items: [{ kind: "columns" }] });
});

test("a bad upload is refused with its cause, and the good one stays", async () => {
  expect([
    await upload("manifest.json", manifest.slice(0, 99)),
    await upload("manifest.json", JSON.stringify(runResultsOf({}))),
    await upload("notes.txt", manifest),
    await upload("manifest.json", manifest, "warehouse"),
  ]).toMatchObject([
    { status: 400, detail: "manifest.json is cut short or damaged: it is not valid JSON." },
    { status: 400, detail: expect.stringContaining("run-results artifact") },
    { status: 400, detail: expect.stringContaining("must be one of") },
    { status: 409, detail: expect.stringContaining("takes no uploads") },
  ]);
  await portal.api("crawls", { method: "POST", body: { source: "analytics" } });
  await portal.crawled();
  expect((await portal.api("crawls?limit=1")).body.items).toMatchObject([
    { outcome: "complete", tables: 2, changed: 0 },
  ]);
});

describe.skipIf(!hasBrowser)("in a browser", () => {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  test("a reader goes from drift to the model, and from a search to a dashboard and a metric", async () => {
    const { page, visit, errors } = await openSession(browser, portal);
    await visit("health/drift");
    await page.getByRole("link", { name: "core.orders" }).click();
    await page.getByRole("heading", { name: "Code in dbt" }).waitFor();
    const shown = await page.getByRole("main").innerText();
    for (const text of ["from dbt", "The table lacks the declared sku", "select 1 as id"])
      expect(shown).toContain(text);

    await visit("assets/takings");
    expect(
      await page.getByRole("link", { name: "Open at dashboards.example.com" }).getAttribute("href"),
    ).toBe("https://dashboards.example.com/1");

    await visit("search?q=what+is+gmv");
    expect(await page.getByRole("region", { name: "Metric: gmv" }).innerText()).toContain("sum(total)");
    expect(errors).toEqual([]);
  });

  test("a producer checks an event's next schema, starting from the registered one", async () => {
    const event = (...fields) => ({ type: "record", name: "Click", fields });
    const id = { name: "id", type: "long" };
    registry.register("clicks-value", event(id));
    const post = (path, body) => portal.api(path, { method: "POST", body });
    const { type, ...settings } = { ...registry.settings, password: "HELIOS_SOURCE_REGISTRY" };
    await post("sources", { name: "events", type, settings });
    await portal.crawled();
    const columns = [{ source: "id", name: "id", type: "INT64" }];
    await post("definitions", {
      source: "clicks",
      destination: "acme.core.stg_clicks",
      owner: "web",
      columns,
    });

    const { page, visit, errors } = await openSession(browser, portal, { as: "viewer" });
    await visit("onboarding/1");
    const schema = page.getByLabel("Avro schema");
    async function check(text) {
      await schema.fill(text);
      await page.getByRole("button", { name: "Check" }).click();
    }
    const registered = await schema.inputValue();
    expect(JSON.parse(registered)).toMatchObject(event(id));
    await check(registered);
    const approval = page.getByText("This schema is compatible");
    await approval.waitFor();
    await schema.fill("{");
    expect(await approval.count()).toBe(0);
    await check("{");
    await page.getByRole("alert").getByText("The schema cannot be read").waitFor();

    await check(JSON.stringify(event({ name: "page", type: "string" })));
    const refusal = page.getByRole("alert").filter({ hasText: "This schema is incompatible" });
    expect(await refusal.innerText()).toMatch(/id is gone from the source.\s+page is new and has no default/);
    const affected = await page.getByRole("table", { name: "Affected assets" }).boundingBox();
    expect(affected.y + affected.height).toBeLessThan(page.viewportSize().height);
    await schema.fill(registered);
    await page.getByText("Edited since the check below.").waitFor();
    expect(await screenFaults(page)).toEqual([]);
    expect(errors).toEqual([]);
  });
});
