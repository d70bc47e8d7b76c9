import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { hasBrowser, launchBrowser, openSession, screenFaults } from "#tests/support/browser.ts";
import { projectWithExport, runHelios, startPortal, tableResource } from "#tests/support/helios.ts";

const HOSTILE = '<img src=x onerror="alert(1)">';

const cwd = projectWithExport(
  {
    tables: [
      tableResource("acme.shop.orders", ["id", "net_total"], { description: `Baskets ${HOSTILE}` }),
      tableResource("acme.shop.customers", ["id", "last_order_id"]),
      tableResource("acme.mart.daily_orders", ["day"]),
    ],
  },
  { platform: { ask: { title: "Ask the data team", url: "mailto:data@example.com" } } },
);

let portal;
beforeAll(async () => {
  portal = await startPortal({ cwd });
  await portal.api("terms", { method: "POST", body: { name: "Net total", definition: "After refunds." } });
});
afterAll(() => portal.stop());

describe("the API and the command", () => {
  test("give the same results", async () => {
    const { body } = await portal.api("search?q=orders&limit=2", { token: null });
    expect(body).toMatchObject({
      total: 3,
      results: [{ name: "acme.shop.orders", kind: "table" }, { name: "acme.mart.daily_orders" }],
    });
    const json = await runHelios(["search", "orders", "--limit", "2", "--json"], { cwd });
    // The command counts pages, and the API gives a cursor.
    const { next, ...found } = body;
    expect(JSON.parse(json.stdout)).toEqual({ ...found, pageCount: 2 });
    const { stdout } = await runHelios(["search", "net", "total"], { cwd });
    expect(stdout).toMatch(/After refunds\..*acme\.shop\.orders \(table\).*columns: net_total/s);
  });

  test("take an excluded word on the command line", async () => {
    const { stdout } = await runHelios(["search", "orders", "-daily", "--json"], { cwd });
    expect(JSON.parse(stdout).total).toBe(2);
  });

  test("refuse a query that is too long", async () => {
    const query = "a".repeat(2_001);
    expect(await portal.api(`search?q=${query}`)).toMatchObject({ status: 400 });
    expect(await runHelios(["search", query], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("2,000"),
    });
  });

  test("find an edit straight away", async () => {
    await portal.api("assets/customers", { method: "PATCH", body: { description: "Shoppers" } });
    expect((await portal.api("search?q=shoppers")).body.results).toMatchObject([
      { name: "acme.shop.customers" },
    ]);
  });
});

describe.skipIf(!hasBrowser)("the portal, under a sub-path", () => {
  let browser;
  let session;
  const open = async (path, options = {}) => {
    session = await openSession(browser, portal, options);
    await session.visit(path);
    return session.page;
  };
  const rowsOf = (page) => page.getByRole("list", { name: "Results" }).locator("a[title]").allInnerTexts();
  const expectRows = (page, rows) => expect.poll(() => rowsOf(page), { timeout: 30_000 }).toEqual(rows);

  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());
  afterEach(async () => {
    expect(session.errors).toEqual([]);
    await session.close();
  });

  test("shows results as one types, marked and as plain text", async () => {
    const page = await open("search");
    await page.getByRole("textbox").pressSequentially("baskets", { delay: 60 });
    await page.waitForURL(/search\?q=baskets$/);
    await expectRows(page, ["shop.orders"]);
    expect(await page.getByRole("textbox").inputValue()).toBe("baskets");
    expect(await page.locator("mark").allInnerTexts()).toEqual(["Baskets"]);
    await page.getByText(HOSTILE).waitFor();
  });

  test("Back leads to the search before, however the next was typed", async () => {
    const page = await open("search?q=baskets");
    await page.getByRole("textbox").fill("dail");
    await page.waitForURL(/q=dail$/);
    await page.getByRole("textbox").fill("daily");
    await page.keyboard.press("Enter");
    await page.waitForURL(/q=daily$/);
    await page.goBack();
    await expectRows(page, ["shop.orders"]);
    expect(await page.getByRole("textbox").inputValue()).toBe("baskets");
  });

  test("suggests a term, and opens a match on a column at that column", async () => {
    const page = await open("");
    await page.getByRole("combobox").fill("net total");
    await page.getByRole("option", { name: "Net total", exact: true }).waitFor();
    await page.getByRole("option", { name: "shop.orders" }).click();
    await page.waitForURL(/acme\.shop\.orders\?column=net_total$/);
    await page.getByRole("heading", { name: "1 of 2 columns" }).waitFor();
    await page.getByRole("link", { name: "Show all columns" }).click();
    await page.getByRole("link", { name: "id", exact: true }).click();
    await page.waitForURL(/\?column=id$/);
  });

  test("on a phone, choosing a facet brings the results back into view", async () => {
    const page = await open("search?q=orders", { viewport: { width: 375, height: 700 } });
    await page.locator("summary", { hasText: "Filters" }).click();
    await page.getByRole("link", { name: "mart 1" }).first().click();
    await expectRows(page, ["mart.daily_orders"]);
    expect((await page.getByRole("list", { name: "Results" }).boundingBox()).y).toBeLessThan(500);
  });

  test("turns a clicked facet into a typed filter, and back", async () => {
    const page = await open("search?q=orders");
    await page.getByRole("list", { name: "Layer" }).getByRole("link", { name: "mart 1" }).click();
    await expectRows(page, ["mart.daily_orders"]);
    expect(await page.getByRole("textbox").inputValue()).toBe("orders layer:mart");
    await page.getByRole("link", { name: "Remove the filter layer:mart" }).click();
    await page.getByRole("heading", { name: "3 results" }).waitFor();
    await page.getByRole("link", { name: "Name", exact: true }).click();
    await expectRows(page, ["shop.customers", "mart.daily_orders", "shop.orders"]);
  });

  test("works without JavaScript, with a glossary answer above the results", async () => {
    const page = await open("", { javaScriptEnabled: false });
    await page.getByRole("combobox").fill("net total");
    await page.keyboard.press("Enter");
    await expectRows(page, ["shop.orders"]);
    await page.getByText("After refunds.").waitFor();
  });

  test("opens the palette on / and Ctrl-K, and is driven by keys alone", async () => {
    const page = await open("browse");
    const palette = page.getByRole("dialog", { name: "Search" });
    await page.keyboard.press("/");
    await palette.getByRole("combobox").pressSequentially("custom");
    await palette.getByRole("option", { name: "See 1 result" }).waitFor();
    expect(await screenFaults(page)).toEqual([]);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.waitForURL(/catalog\/assets\/acme\.shop\.customers$/);

    await page.keyboard.press("Control+k");
    await palette.getByRole("combobox").fill("daily");
    await page.keyboard.press("Enter");
    await expectRows(page, ["mart.daily_orders"]);
    await page.keyboard.press("Control+k");
    await palette.getByRole("option", { name: "acme.shop.customers" }).waitFor();
    await page.keyboard.press("Escape");
    await palette.waitFor({ state: "hidden" });
  });

  test("offers help when nothing matches, and tells stewards", async () => {
    const page = await open("search?q=weather", { admin: true, viewport: { width: 375, height: 700 } });
    await page.getByRole("link", { name: "Ask the data team" }).waitFor();
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(375);
    await page.getByRole("link", { name: "Searches that found nothing" }).click();
    await page.getByRole("button", { name: "Dismiss weather" }).click();
    await page.getByText("Every search has found something").waitFor();
    expect(await portal.api("search/unanswered", { token: null })).toMatchObject({ status: 401 });
  });
});
