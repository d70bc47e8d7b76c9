import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { hasBrowser, launchBrowser, openSession } from "#tests/support/browser.ts";
import { projectWithExport, startHelios, tableResource, writeExport } from "#tests/support/helios.ts";

const HOSTILE = '<img src=x onerror="alert(1)"> [click](javascript:alert(1))';

const orders = tableResource(
  "acme.shop.orders",
  [
    { name: "day", type: "DATE", description: HOSTILE },
    {
      name: "buyer",
      type: "RECORD",
      fields: [{ name: "email", type: "STRING", policyTags: { names: ["taxonomies/1/policyTags/2"] } }],
    },
  ],
  {
    description: `One row per **order**. ${HOSTILE}`,
    numBytes: "2048",
    timePartitioning: { type: "DAY", field: "day" },
  },
);
const wide = tableResource(
  "acme.shop.wide",
  Array.from({ length: 10_000 }, (_, index) => `measure_${index}`),
  { numBytes: "999999" },
);
const shards = ["2025", "2026"].map((year) => tableResource(`acme.shop.events_${year}`));
const datasets = [
  {
    datasetReference: { projectId: "acme", datasetId: "shop" },
    description: "What the shop sells",
    access: [{ role: "READER", groupByEmail: "analysts@acme.example" }],
  },
];

describe.skipIf(!hasBrowser)("the portal, under a sub-path", () => {
  const cwd = projectWithExport(
    { datasets, tables: [orders, wide, ...shards] },
    {
      server: { basePath: "/data/catalog/" },
      platform: {
        name: "Acme Data",
        logo: "logo.svg",
        links: [{ title: "Handbook", url: "https://wiki.acme.example/" }],
        requestAccess: "https://desk.acme.example/?table={name}",
      },
    },
  );
  let portal;
  let browser;
  let session;

  beforeAll(async () => {
    writeFileSync(join(cwd, "logo.svg"), '<svg xmlns="http://www.w3.org/2000/svg" width="37" height="37"/>');
    [portal, browser] = await Promise.all([startHelios({ cwd }), launchBrowser()]);
  });
  afterAll(() => Promise.all([browser.close(), portal.stop()]));
  beforeEach(async () => {
    session = await openSession(browser, portal, { admin: true });
  });
  afterEach(async () => {
    await session.close();
    expect(session.errors).toEqual([]);
  });

  const textOf = (role, name) => session.page.getByRole(role, { name }).innerText();

  test("leads from the landing page to a table, and answers the four questions", async () => {
    const { page } = session;
    expect(await page.title()).toBe("Acme Data");
    expect(await page.locator("h1 img").evaluate((logo) => logo.naturalWidth)).toBe(37);
    expect(await page.getByRole("link", { name: "Handbook" }).getAttribute("href")).toBe(
      "https://wiki.acme.example/",
    );

    await page.getByRole("link", { name: "Browse" }).click();
    await page.getByRole("row", { name: "What the shop sells" }).getByRole("link", { name: "shop" }).click();
    await page.getByRole("link", { name: "orders" }).click();
    await page.getByRole("heading", { name: "orders" }).waitFor();
    expect(page.url()).toBe(`${portal.url}assets/acme.shop.orders`);
    expect(await page.locator("main strong").innerText()).toBe("order");
    expect(await page.locator("pre").innerText()).toContain("WHERE day >= DATE_SUB(");
    expect(await page.getByRole("link", { name: "Request access" }).getAttribute("href")).toBe(
      "https://desk.acme.example/?table=acme.shop.orders",
    );
    expect(await page.locator('main img, main a[href^="javascript"]').count()).toBe(0);

    await page.getByRole("link", { name: "Access", exact: true }).click();
    expect(await textOf("table", "Grants")).toContain("analysts@acme.example");
    expect(await textOf("table", "Protected columns")).toContain("buyer.email");
  });

  test("opens ten thousand columns a page at a time, and filters them through the URL", async () => {
    const { page, visit } = session;
    await visit("assets/acme.shop.wide");
    expect(await page.getByRole("row").count()).toBeLessThan(250);
    await page.getByRole("searchbox", { name: "Filter columns" }).pressSequentially("9876");
    await page.getByRole("heading", { name: "1 of 10,000 columns" }).waitFor();
    expect(page.url()).toContain("filter=9876");
  });

  test("sorts a dataset's assets", async () => {
    const { page, visit } = session;
    await visit("assets/acme.shop");
    await page.getByRole("link", { name: "Size" }).click();
    await page.locator('[aria-sort="descending"]').waitFor();
    expect(await textOf("table", "Assets")).toMatch(/wide.*orders.*events_\*/s);
  });

  test("sends a shard's address to its family, and explains an unknown one", async () => {
    const { page, visit } = session;
    await visit("assets/acme.shop.events_2025/history");
    expect(page.url()).toBe(`${portal.url}assets/acme.shop.events_*/history`);
    expect((await visit("assets/acme.shop.nothing")).status()).toBe(404);
    expect(await page.locator("main").innerText()).toContain("Nothing in the catalog has that name");
  });

  test("reads without JavaScript", async () => {
    const { page, visit, close } = await openSession(browser, portal, { javaScriptEnabled: false });
    await visit("assets/acme.shop.orders");
    await page.getByRole("searchbox", { name: "Filter columns" }).fill("email");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "1 of 3 columns" }).waitFor();
    expect(await page.getByRole("table", { name: "Columns" }).innerText()).toMatch(/buyer.*email/s);
    await close();
  });

  test("keeps the current tab in sight on a phone", async () => {
    const { page, visit } = session;
    await page.setViewportSize({ width: 375, height: 700 });
    await visit("assets/acme.shop.orders/history");
    const { x, width } = await page.getByRole("link", { name: "History" }).boundingBox();
    expect(x + width).toBeLessThanOrEqual(375);
  });

  test("leads to the manual from the landing page and the palette", async () => {
    const { page } = session;
    expect(await page.getByRole("link", { name: "User manual" }).getAttribute("href")).toBe(
      "/data/catalog/manual",
    );
    await page.keyboard.press("/");
    await page.getByRole("dialog").getByRole("combobox").fill("manual");
    await page.getByRole("option", { name: "User manual" }).click();
    await page.getByRole("heading", { name: "Run a cleanup" }).waitFor();
  });

  test("crawls now, and holds a mass disappearance until it is confirmed", async () => {
    const { page, visit } = session;
    writeExport(join(cwd, "export"), { datasets, tables: shards });
    await visit("crawls");
    await page.getByRole("button", { name: "Crawl now" }).click();
    await page.getByRole("button", { name: "They are really gone" }).click();
    await page.getByText("would go missing").waitFor({ state: "detached" });
    await portal.crawled();
    await visit("assets/acme.shop.orders");
    expect(await page.getByRole("alert").innerText()).toContain("no longer in the warehouse");
  });
});
