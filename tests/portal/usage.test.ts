import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { datasetResource } from "#tests/bigquery/support.ts";
import { hasBrowser, launchBrowser, openSession } from "#tests/support/browser.ts";
import { projectWithExport, startPortal, tableResource } from "#tests/support/helios.ts";
import { covering, job, shop } from "#tests/usage/support.ts";

const daysAgo = (days) => ({ creation_time: new Date(Date.now() - days * DAY).toISOString() });
const joined = (name) =>
  `SELECT total AS \`<img src=x onerror=alert(1)>\` FROM shop.orders o JOIN shop.customers c ON c.id = o.customer_id WHERE c.name = '${name}'`;

const jobs = [
  job(joined("Ana Private"), daysAgo(2)),
  job(joined("Bo Private"), { ...daysAgo(3), user_email: "bo@example.com" }),
  job("SELECT id FROM shop.orders", daysAgo(200)),
  job(
    '/* {"app": "dbt", "node_id": "model.shop.orders"} */ INSERT shop.orders (id) SELECT id FROM raw.orders',
    {
      ...daysAgo(1),
      into: "shop.orders",
      user_email: "dbt@acme.iam.gserviceaccount.com",
      total_bytes_billed: 2 ** 40,
    },
  ),
];

describe.skipIf(!hasBrowser)("the usage tab", () => {
  let portal;
  let browser;
  beforeAll(async () => {
    const cwd = projectWithExport({
      datasets: [
        datasetResource("acme.shop"),
        datasetResource("acme.mart"),
        datasetResource("acme.eu", { location: "EU" }),
      ],
      tables: [...shop(), tableResource("acme.eu.visits")],
      jobs,
      coverage: covering(dayOf(Date.now() - 300 * DAY), dayOf(Date.now())),
    });
    [portal, browser] = await Promise.all([startPortal({ cwd }), launchBrowser()]);
  });
  afterAll(() => Promise.all([portal?.stop(), browser?.close()]));

  test("is reached from the most used data, and shows readers, columns, joins, queries and writers", async () => {
    const { page, visit, errors, close } = await openSession(browser, portal, { admin: true });
    await visit("");
    await page.getByRole("list", { name: "Most used data" }).getByRole("link", { name: "orders" }).click();
    await page.getByRole("link", { name: "Usage" }).click();
    const textOf = (role, name) => page.getByRole(role, { name }).innerText();

    expect(await textOf("table", "Top readers")).toMatch(/ana@example.com.*bo@example.com/s);
    expect(await textOf("table", "Most used columns")).toContain("customer_id");
    expect(await textOf("list", "Never used columns")).toMatch(/^id\s+note$/);
    expect(await textOf("table", "Frequent joins")).toMatch(/customers\s+customer_id = id\s+2/);
    expect(await textOf("list", "Common queries")).toContain(joined("?").replace("'?'", "?"));
    expect(await textOf("table", "What writes it")).toMatch(/model.shop.orders.*\$6.25\s+1 TiB/s);
    expect(await page.content()).not.toContain("Private");

    await page.getByRole("link", { name: "1 year" }).click();
    await page.getByText("only 300 of these 365 days").waitFor();
    expect(await textOf("list", "Never used columns")).toBe("note");
    expect(errors).toEqual([]);
    await close();
  });

  test("names no reader to a guest, and works without script on a narrow screen", async () => {
    const options = { javaScriptEnabled: false, viewport: { width: 375, height: 800 } };
    const { page, visit, close } = await openSession(browser, portal, options);
    await visit("assets/acme.shop.orders/usage");
    expect(await page.getByRole("main").innerText()).toContain("2 accounts read it");
    expect(await page.content()).not.toContain("@example.com");
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(375);
    await close();
  });

  test("tells a table that nobody read from one that no log covers", async () => {
    const { page, visit, close } = await openSession(browser, portal);
    await visit("assets/acme.mart.sales/usage");
    expect(await page.getByRole("main").innerText()).toContain("No logged job read it in 90 days");
    await visit("assets/acme.eu.visits/usage");
    expect(await page.getByRole("main").innerText()).toContain("Usage is not known");
    await close();
  });

  test("has its twins in the API", async () => {
    expect((await portal.api("assets/shop.orders/usage?days=365")).body).toMatchObject({
      reads: 3,
      readerCount: 2,
    });
    expect((await portal.api("assets/shop.orders/usage?days=9999")).status).toBe(400);
    expect((await portal.api("usage/most-used?limit=1")).body.items).toMatchObject([
      { usage: { reads: 2, readers: 2 } },
    ]);
    expect((await portal.api("usage/coverage")).body).toMatchObject({
      projects: ["acme"],
      spans: [{ location: "us" }],
    });
  });
});
