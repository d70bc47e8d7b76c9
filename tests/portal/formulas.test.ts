import { afterAll, beforeAll, expect, test } from "vitest";
import { askerOf, overHttp } from "#tests/mcp/clients.ts";
import { hasBrowser, launchBrowser, openSession } from "#tests/support/browser.ts";
import { projectWithExport, startPortal, tableResource } from "#tests/support/helios.ts";

const NET =
  "WITH paid AS (SELECT id, price - tax AS gross FROM raw.orders WHERE state = 'paid') SELECT id, gross * 0.8 AS net FROM paid";
const view = (name, query, fields) =>
  tableResource(`acme.${name}`, fields, { view: { query, useLegacySql: false } });
const cwd = projectWithExport({
  tables: [
    tableResource("acme.raw.orders", ["id", "price", "tax", "state"]),
    view("core.earnings", NET, ["id", "net"]),
    view("mart.revenue", "SELECT SUM(net) AS revenue FROM core.earnings WHERE id > 0", ["revenue"]),
  ],
});
let portal;
beforeAll(async () => {
  portal = await startPortal({ cwd });
});
afterAll(() => portal?.stop());

test("the API and MCP give expressions, and MCP filters and a view's SQL", async () => {
  const expressions = ["SUM(net)", "(price - tax) * 0.8", "(price - tax) * 0.8"];
  const { body } = await portal.api("assets/revenue/lineage?direction=up&column=revenue");
  expect(body.edges.map(({ expression }) => expression)).toEqual(expressions);

  const ask = askerOf(await overHttp(portal));
  const { edges, filters } = await ask("get_lineage", { name: "mart.revenue", column: "revenue" });
  expect(edges.map(({ expression }) => expression)).toEqual(expressions);
  expect(filters).toEqual([
    { of: "acme.mart.revenue", filter: "WHERE id > 0" },
    { of: "acme.core.earnings", filter: "WHERE state = 'paid'" },
  ]);
  expect((await ask("get_asset", { name: "core.earnings" })).sql).toBe(NET);
});

test.skipIf(!hasBrowser)(
  "a column shows its expression, which leads to every hop's",
  async ({ onTestFinished }) => {
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const session = await openSession(browser, portal);
    const { page } = session;
    await session.visit("assets/acme.mart.revenue");
    await page.getByRole("link", { name: "= SUM(net)" }).click();
    await page.locator("#formula").waitFor();
    await page.getByRole("group", { name: "acme.raw.orders", exact: true }).waitFor();
    expect(await page.locator("#formula pre").allTextContents()).toEqual([
      "SUM(net)",
      "WHERE id > 0",
      "(price - tax) * 0.8",
      "WHERE state = 'paid'",
    ]);
    expect(session.errors).toEqual([]);
  },
);
