import { afterAll, beforeAll, describe, expect, inject, test } from "vitest";
import { liveSource } from "#tests/bigquery/support.ts";
import { hasBrowser, launchBrowser, openSession, screenFaults } from "#tests/support/browser.ts";
import { crawledDemo } from "#tests/support/demo.ts";
import { listPages } from "#tests/support/entrances.ts";
import { startFakeBigQuery } from "#tests/support/fake-bigquery/server.ts";
import { startFakeRegistry } from "#tests/support/fake-schema-registry.ts";
import { projectWith, startPortal, tableResource } from "#tests/support/helios.ts";
import { ON_A_CONNECTED_CATALOG, ON_THE_DEMO } from "./screens.ts";

test("every page route has a screen", async () => {
  const listed = Object.keys({ ...ON_THE_DEMO, ...ON_A_CONNECTED_CATALOG });
  expect(listed.sort()).toEqual((await listPages()).sort());
});

const passes = inject("screenPasses");

describe.skipIf(!hasBrowser)(`every screen is accessible (${passes.join(", ")})`, () => {
  const stops = [];
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => Promise.all([browser?.close(), ...stops.map((stop) => stop())]));

  async function send(portal, method, path, body = undefined) {
    const answer = await portal.api(path, { method, body });
    expect(answer.status, `${path}: ${answer.body.detail}`).toBeLessThan(300);
    return answer.body;
  }

  async function startDemo() {
    const portal = await startPortal({ cwd: await crawledDemo() });
    stops.push(portal.stop);
    await send(portal, "POST", "cleanup/reviews", { filter: "ml_features" });
    await send(portal, "POST", "admin/tokens", { name: "airflow" });
    await send(portal, "POST", "admin/restrictions", { pattern: "hr", teams: ["people"] });
    return portal;
  }

  async function startConnected() {
    const [bigquery, registry] = await Promise.all([startFakeBigQuery(), startFakeRegistry()]);
    bigquery.warehouse.put(tableResource("acme.staging.stg_customers"));
    const fields = Object.entries({ id: "long", placedAt: "string" }).map(([name, type]) => ({ name, type }));
    registry.register("orders-value", { type: "record", name: "Order", fields });
    const warehouse = liveSource(bigquery, { jobLog: { enabled: false }, writeBack: true });
    const { type, password, ...settings } = registry.settings;
    const portal = await startPortal({
      cwd: projectWith({ sources: [{ name: "warehouse", ...warehouse }] }),
      env: { HELIOS_SOURCE_EVENTS: password },
    });
    stops.push(portal.stop, registry.stop, () => bigquery.stop());

    const events = { name: "events", type, settings: { ...settings, password: "HELIOS_SOURCE_EVENTS" } };
    await send(portal, "POST", "sources", events);
    await portal.crawled();
    const [{ name }] = (await send(portal, "GET", "upstream")).items;
    const { content } = await send(portal, "GET", `upstream/${name}/draft`);
    const definition = { source: name, destination: "acme.staging.stg_orders", owner: "ana@example.com" };
    await send(portal, "POST", "definitions", { ...content, ...definition });
    await send(portal, "PATCH", "assets/stg_customers", { description: "One row for each customer." });
    return portal;
  }

  describe.each([
    ["the demo", startDemo, ON_THE_DEMO],
    ["a connected catalog", startConnected, ON_A_CONNECTED_CATALOG],
  ])("on %s", (_, start, routes) => {
    let session;
    beforeAll(async () => {
      session = await openSession(browser, await start(), { admin: true });
      session.page.on("dialog", (leaving) => leaving.accept());
    });

    const screens = Object.entries(routes).flatMap(([route, visits]) =>
      visits.map(([address, button, shown]) => ({ route, address, button, shown })),
    );
    test.each(screens)("$route at $address", async ({ route, address, button, shown }) => {
      const { page, visit, errors } = session;
      expect((await visit(address)).status()).toBe(route === "$" ? 404 : 200);
      expect(await page.evaluate("__remixRouter.state.matches.at(-1).route.id")).toBe(`routes/${route}`);
      await page.getByText("Drawing the graph").waitFor({ state: "detached" });
      expect(await screenFaults(page, passes)).toEqual([]);

      if (button) {
        await page.getByRole("button", { name: button, exact: true }).first().click();
        await page.getByText(shown).waitFor();
        expect(await screenFaults(page, passes), `after ${button}`).toEqual([]);
      }
      expect(errors.splice(0)).toEqual([]);
    });
  });
});
