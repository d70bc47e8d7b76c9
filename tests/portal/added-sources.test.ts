import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { probeInChildProcess } from "#cli/probe-process.ts";
import { liveSource } from "#tests/bigquery/support.ts";
import { hasBrowser, launchBrowser, openSession } from "#tests/support/browser.ts";
import { startFakeBigQuery } from "#tests/support/fake-bigquery/server.ts";
import {
  projectWith,
  runHelios,
  startHelios,
  tableResource,
  waitFor,
  writeExport,
} from "#tests/support/helios.ts";
import { serveOnLoopback } from "#tests/support/receivers.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

const SECRET = "s3cret/for tests";
const exportOf = (names) =>
  writeExport(scratchFolder(), { tables: names.map((name) => tableResource(name)) });
const env = {
  HELIOS_SOURCE_SHOP: exportOf(["acme.shop.orders", "acme.shop.refunds"]),
  HELIOS_SOURCE_LARGE: exportOf(Array.from({ length: 150 }, (_, index) => `acme.large.t${index}x`)),
  HELIOS_SOURCE_TOKEN: SECRET,
};
const inFile = { name: "warehouse", type: "bigquery-export", path: exportOf(["acme.core.sales"]) };
const shop = { name: "shop", type: "bigquery-export", settings: { path: "HELIOS_SOURCE_SHOP" } };
const cwd = projectWith({ sources: [inFile] });

let portal;
const post = (path, body) => portal.api(path, { method: "POST", body });
const change = (name, body) => portal.api(`sources/${name}`, { method: "PATCH", body });
const asset = async (name) => (await portal.api(`assets/${name}`)).body;
const sourceNames = async () => (await portal.api("sources")).body.items.map(({ name }) => name);

beforeAll(async () => {
  portal = await startHelios({ cwd, env });
});
afterAll(() => portal.stop());

test("a preview is bounded and stores nothing", async () => {
  const { body } = await post("source-previews", { ...shop, settings: { path: "HELIOS_SOURCE_LARGE" } });
  expect(body).toMatchObject({ truncated: true, problems: [], found: { length: 100 } });
  expect(body.found[0]).toEqual({ name: "acme.large.t0x", kind: "table", columnCount: 1 });
  expect((await portal.api("assets")).body.total).toBe(1);
});

test("a refused connection saves nothing, and a secret that is sent back appears nowhere", async () => {
  const sent = [];
  const echo = await serveOnLoopback(({ headers }, response) => {
    sent.push(headers["dagster-cloud-api-token"]);
    response.end(JSON.stringify({ errors: [{ message: `Unknown token ${sent.at(-1)}` }] }));
  });
  const draft = { name: "jobs", type: "dagster", settings: { url: echo.url, token: "HELIOS_SOURCE_TOKEN" } };
  const answers = await Promise.all([post("sources", draft), post("source-previews", draft)]);
  await echo.close();

  expect(sent).toContain(SECRET);
  expect(answers[0]).toMatchObject({
    status: 400,
    body: { detail: expect.stringMatching(/^Nothing was saved/) },
  });
  for (const { body } of answers)
    expect(JSON.stringify(body)).toContain(`Unknown token $\{HELIOS_SOURCE_TOKEN}`);
  expect(await sourceNames()).toEqual(["warehouse"]);
  const files = readdirSync(join(cwd, ".helios")).filter((file) => file.startsWith("helios.db"));
  for (const file of files) expect(readFileSync(join(cwd, ".helios", file)).includes(SECRET)).toBe(false);
  expect(JSON.stringify(portal.output)).not.toContain(SECRET);
});

test("the portal serves while a source is silent", async () => {
  const silent = await serveOnLoopback(() => {});
  const testing = post("source-tests", { name: "jobs", type: "dagster", settings: { url: silent.url } });
  await once(silent.server, "request");
  expect((await portal.api("assets")).status).toBe(200);
  await silent.close();
  expect((await testing).body).toMatchObject({ ok: false, checks: [{ outcome: "failed" }] });
});

test("a silent source is given up at the deadline, and only so many are tried at once", async () => {
  const silent = await serveOnLoopback(() => {});
  const deadline = new AbortController();
  const timeout = vi.spyOn(AbortSignal, "timeout").mockReturnValue(deadline.signal);
  onTestFinished(() => {
    timeout.mockRestore();
    return silent.close();
  });
  const probes = probeInChildProcess(scratchFolder(), new AbortController().signal);
  const draft = { name: "jobs", type: "dagster", schedule: null, settings: { url: silent.url } };
  const tests = Array.from({ length: 4 }, () => probes.test(draft));
  await expect(probes.test(draft)).rejects.toMatchObject({ code: "rate-limited" });
  const [{ socket }] = await once(silent.server, "request");
  const hungUp = new Promise((resolve) => socket.on("close", resolve));
  deadline.abort();
  for (const [check] of await Promise.all(tests))
    expect(check).toMatchObject({ outcome: "failed", message: expect.stringContaining("within 30 seconds") });
  await hungUp;
});

test("an added source is crawled at once, and takes no name twice", async () => {
  expect(await post("sources", shop)).toMatchObject({
    status: 201,
    body: { settings: { path: `$\{HELIOS_SOURCE_SHOP}` }, overridden: false, faults: [] },
  });
  await portal.crawled();
  expect(await asset("orders")).toMatchObject({ status: "present" });
  for (const name of ["shop", "warehouse"])
    expect((await post("sources", { ...shop, name })).status).toBe(409);
  expect((await change("warehouse", {})).body.detail).toContain("Change it there");
});

test("changes take effect without a restart", async () => {
  const next = async () => (await portal.api("sources")).body.items[1].nextRunAt;
  await change("shop", { schedule: "0 3 1 6 *" });
  expect(await next()).toBeGreaterThan(Date.now());
  await change("shop", { schedule: null, settings: { ...shop.settings, exclude: ["shop.refunds"] } });
  expect(await next()).toBeNull();
  await portal.crawled();
  expect(await asset("refunds")).toMatchObject({ status: "out-of-scope" });
});

test("commands know it, and one that lacks its variable does not retire it", async () => {
  const [doctor, crawl, exported] = await Promise.all([
    runHelios(["doctor", "shop"], { cwd, env }),
    runHelios(["crawl"], { cwd }),
    runHelios(["sources", "export"], { cwd }),
  ]);
  expect(doctor).toMatchObject({ code: 0, stdout: expect.stringContaining("shop, ") });
  expect(crawl).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("HELIOS_SOURCE_SHOP, which is not set"),
  });
  expect(await asset("orders")).toMatchObject({ status: "present" });
  expect(exported.stdout).toBe((await portal.api("source-export")).body);
});

test("removal takes assets out of search and keeps their curation, which is there when it is added again", async () => {
  await portal.api("assets/orders", { method: "PATCH", body: { description: "One row an order" } });
  expect((await portal.api("sources/shop", { method: "DELETE" })).status).toBe(200);
  await waitFor(async () => {
    const [last] = (await portal.api("crawls")).body.items;
    return last.trigger === "removal" && last.outcome === "complete";
  }, "the removal");
  expect(await asset("orders")).toMatchObject({ status: "out-of-scope", description: "One row an order" });
  expect((await portal.api("search?q=orders")).body.total).toBe(0);
  expect(await asset("sales")).toMatchObject({ status: "present" });

  await post("sources", shop);
  await portal.crawled();
  expect(await asset("orders")).toMatchObject({ status: "present", description: "One row an order" });
});

test("each change is logged", async () => {
  expect((await portal.api("admin/changes")).body.items.map(({ summary }) => summary).reverse()).toEqual([
    "Added the bigquery-export source shop",
    "Changed schedule of the source shop",
    "Changed exclude, schedule of the source shop",
    "Removed the bigquery-export source shop",
    "Added the bigquery-export source shop",
  ]);
});

test.skipIf(!hasBrowser)(
  "the form saves what was changed in it, and keeps a colleague's changes",
  async () => {
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const { page, visit } = await openSession(browser, portal, { admin: true });
    await visit("admin/sources/shop/edit");
    await change("shop", { schedule: "0 3 1 6 *", settings: { ...shop.settings, exclude: ["shop.drafts"] } });
    await page.locator("[name=include]").fill("shop");
    await page.getByRole("button", { name: "Save" }).click();
    await page.waitForURL(/admin\/sources$/);
    expect((await portal.api("sources/shop")).body).toMatchObject({
      schedule: "0 3 1 6 *",
      settings: { include: ["shop"], exclude: ["shop.drafts"] },
    });
    await change("shop", { schedule: null, settings: shop.settings });
    await portal.crawled();
  },
);

test("of two changes at once, each is kept or refused", async () => {
  const edits = [{ include: ["shop"] }, { exclude: ["shop.drafts"] }];
  const answers = await Promise.all(edits.map((settings) => change("shop", { settings, basedOn: {} })));
  const kept = edits.filter((_, index) => answers[index].status === 200);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, kept.length === 2 ? 200 : 409]);
  expect((await portal.api("sources/shop")).body.settings).toMatchObject(Object.assign({}, ...kept));
  await change("shop", { settings: shop.settings });
  await portal.crawled();
});

test("once its export is in the file, the file wins and the stored copy can go", async () => {
  const { sources } = parse((await portal.api("source-export")).body);
  await portal.stop();
  portal = await startHelios({ cwd: projectWith({ sources: [inFile, ...sources] }, cwd), env });
  expect((await portal.api("sources/shop")).body.overridden).toBe(true);
  expect(await sourceNames()).toEqual(["warehouse", "shop"]);
  await portal.api("sources/shop", { method: "DELETE" });
  expect((await portal.api("sources")).body.items[1]).toMatchObject({
    name: "shop",
    added: false,
    busy: false,
  });
  expect(await asset("orders")).toMatchObject({ status: "present" });
});

test("an added warehouse takes write-back at once", async () => {
  const fake = await startFakeBigQuery();
  onTestFinished(() => fake.stop());
  fake.warehouse.put(tableResource("live.sales.leads"));
  const { type, ...settings } = liveSource(fake, { writeBack: true });
  expect((await post("sources", { name: "live", type, settings })).status).toBe(201);
  await portal.crawled();
  await portal.api("assets/leads", { method: "PATCH", body: { description: "People who asked" } });
  expect((await portal.api("write-back")).body.items).toMatchObject([{ target: "live.sales.leads" }]);
  expect((await runHelios(["write-back"], { cwd, env })).stdout).toContain("People who asked");
});
