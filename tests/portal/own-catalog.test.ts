import { expect, onTestFinished, test } from "vitest";
import { hasBrowser, launchBrowser, openSession, screenFaults } from "#tests/support/browser.ts";
import { runHelios, startHelios, tableResource, waitFor, writeExport } from "#tests/support/helios.ts";
import { serveOnLoopback } from "#tests/support/receivers.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

// The one browser test at the root: the others run under a sub-path.
test.skipIf(!hasBrowser)(
  "from a bare start, the landing page leads to a catalog of one's own data",
  async () => {
    const cwd = scratchFolder();
    const tables = [tableResource("real.shop.orders")];
    // With no configuration search by meaning is on, and this test needs no model.
    const noModels = await serveOnLoopback((_, response) => response.writeHead(404).end());
    const env = {
      HELIOS_SOURCE_EXPORT: writeExport(scratchFolder(), { tables }),
      HF_ENDPOINT: noModels.url,
      XDG_CACHE_HOME: scratchFolder(),
    };
    // With no token given, as on a first run: the printed link is the only way in.
    const [demo, browser] = await Promise.all([
      startHelios({ cwd, env: { ...env, HELIOS_ADMIN_TOKEN: "" }, waitForCrawl: false }),
      launchBrowser(),
    ]);
    onTestFinished(() => Promise.all([demo.stop(), browser.close(), noModels.close()]));
    const token = await waitFor(() => /token=(\S+)/.exec(demo.output.stdout)?.[1], "the link");
    const body = { name: "real", type: "bigquery-export", settings: { path: "HELIOS_SOURCE_EXPORT" } };
    expect((await demo.api("sources", { method: "POST", body, token })).body.detail).toContain("never mixed");

    const { page, visit } = await openSession(browser, demo);
    const click = (role, name) => page.getByRole(role, { name }).click();
    await visit(`sign-in?token=${token}`);
    await click("link", "Connect your own data");
    await click("button", "Start my own catalog");
    await page.getByRole("list", { name: "Steps" }).waitFor();
    expect((await demo.api("assets", { token })).body.total).toBe(0);

    await visit("");
    await click("link", "Add a source");
    await click("link", /^BigQuery export/);
    await page.getByLabel("Folder").selectOption("HELIOS_SOURCE_EXPORT");
    await click("button", "Test connection");
    await click("button", "Continue");
    await page.getByText("real.shop.orders").waitFor();
    expect(await screenFaults(page)).toEqual([]);
    await click("button", "Continue");
    await click("button", "Add source and crawl");
    await page.getByText("The crawl read 1 table.").waitFor();
    expect(await page.getByRole("link", { name: "Bring a table" }).count()).toBe(0);
    expect((await demo.stop()).code).toBe(0);

    const again = await startHelios({ cwd, env });
    onTestFinished(() => again.stop());
    expect((await again.api("assets")).body.items).toMatchObject([{ name: "real.shop.orders" }]);
    expect((await runHelios(["show", "orders"], { cwd })).stdout).toContain("real.shop.orders");
  },
);
