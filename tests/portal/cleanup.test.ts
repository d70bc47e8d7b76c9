import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { liveWarehouse, stale, staleView } from "#tests/cleanup/live-warehouse.ts";
import { hasBrowser, launchBrowser, openSession } from "#tests/support/browser.ts";
import { tokenFor } from "#tests/support/callers.ts";
import { startPortal } from "#tests/support/helios.ts";

const sized = (name, gibibytes) => stale(name, { numBytes: String(gibibytes * 2 ** 30) });

describe.skipIf(!hasBrowser)("cleanup", () => {
  test("a review by keyboard leads to a drop and a restore through the real client", {
    timeout: 300_000,
  }, async () => {
    const tables = [
      sized("orders_v1", 900),
      staleView("recent_orders", "orders_v1"),
      sized("audit", 800),
      sized("leads", 700),
      sized("notes", 600),
      sized("misc", 500),
    ];
    const { cwd, helios, namesInShop } = await liveWarehouse(tables);
    const [portal, browser] = await Promise.all([startPortal({ cwd }), launchBrowser()]);
    onTestFinished(() => Promise.all([browser.close(), portal.stop()]));
    await portal.api("assets/leads", { method: "PATCH", body: { owners: ["bo@example.com"] } });
    const { page, visit, errors } = await openSession(browser, portal, { admin: true });

    const cardOf = async (name) => {
      await page.getByRole("heading", { level: 2, name }).waitFor();
      await page.locator("main fieldset:enabled").waitFor();
    };
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };

    await visit("cleanup");
    expect(await page.locator("main").innerText()).toMatch(/\$35\.00\s+of the monthly/);
    await page.getByRole("button", { name: "Review these" }).click();
    await cardOf("orders_v1");

    // Keeping the view would call off the drop of its table, and says so first.
    await press("d");
    await cardOf("recent_orders");
    await press("k");
    await page.getByText("calls off 1 drop").waitFor();
    await page.getByLabel("Why keep it?").fill("Perhaps");
    await press("Enter");
    await cardOf("audit");
    await page.getByRole("link", { name: "orders_v1 Drop called off" }).waitFor();
    await press("u");
    await cardOf("recent_orders");
    await press("u");
    await cardOf("orders_v1");
    await press("g", "d");
    await cardOf("audit");

    // The search dialog covers the card, wherever the focus is.
    await press("/");
    const palette = page.getByRole("dialog", { name: "Search" });
    await palette.getByRole("combobox").blur();
    await press("k");
    expect(await page.getByLabel("Why keep it?").count()).toBe(0);
    await press("Escape");
    await palette.waitFor({ state: "hidden" });

    // A slip of the finger, and its undo.
    await press("d");
    await cardOf("leads");
    await press("u");
    await cardOf("audit");
    await press("k");
    await page.getByLabel("Why keep it?").pressSequentially("Auditors ask for it");
    await press("Enter");

    await cardOf("leads");
    await press("a");
    await cardOf("notes");
    await visit(page.url().slice(portal.url.length).replace(/\?.*/, ""));
    await cardOf("notes");

    // Another steward decides the card that is on the screen.
    const colleague = await tokenFor(portal, "steward");
    const keep = { decision: "keep", reason: "Mine", assets: [{ name: "notes", revision: 0 }] };
    expect(
      (await portal.api("cleanup/decisions", { method: "POST", body: keep, token: colleague })).status,
    ).toBe(200);
    await press("d");
    expect(await page.getByRole("alert").innerText()).toContain("Nothing was overwritten");
    await page.locator("main fieldset:enabled").waitFor();
    await cardOf("notes");
    await press("ArrowRight");
    await cardOf("misc");
    await press("l");
    await page.getByText("Nothing is left to decide").waitFor();

    await page.getByRole("button", { name: "Finish and tell people" }).click();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name: "Markdown" }).click(),
    ]);
    expect(readFileSync(await download.path(), "utf8")).toMatch(
      /Drop: 2 assets.*Auditors ask for it.*Ask the owner.*Deferred.*Decided elsewhere.*Mine/s,
    );

    await visit("cleanup/questions");
    await page.getByRole("button", { name: "It can go" }).click();
    await page.getByText("No open questions").waitFor();

    // The owner takes the answer back from the table's banner, and a steward's undo brings the drop back.
    const bo = await openSession(browser, portal, { as: { email: "bo@example.com" } });
    await bo.visit("assets/leads");
    await bo.page.getByRole("link", { name: "Stop the removal" }).click();
    await bo.page.getByLabel("Why it is needed").fill("On second thoughts");
    await bo.page.getByRole("button", { name: "Keep it after all" }).click();
    await bo.page.getByText("it may be removed").waitFor({ state: "hidden" });
    await visit("assets/leads/cleanup");
    await page.getByRole("button", { name: "Undo" }).click();
    await page.getByText("it may be removed").waitFor();
    expect((await helios("show", "leads")).stdout).toContain("Deprecated. It may be removed from");

    expect((await helios("cleanup", "apply", "--confirm", "drop 3")).code).toBe(0);
    expect(namesInShop()).toEqual(["audit", "busy", "misc", "notes"]);
    await visit("cleanup/removals");
    expect(await page.getByRole("table", { name: "Removed" }).getByText("Confirmed").count()).toBe(3);
    expect((await portal.api("cleanup/removals")).body.savings).toEqual({
      estimated: 16,
      confirmed: 16,
      snapshots: 16,
      net: 0,
    });
    await visit("assets/orders_v1/cleanup");
    expect(await page.locator("main").innerText()).toMatch(/Removed on .* as administrator decided/);

    expect((await helios("cleanup", "restore", "orders_v1", "recent_orders")).code).toBe(0);
    expect(namesInShop()).toContain("recent_orders");
    expect((await portal.api("assets/orders_v1")).body).toMatchObject({
      status: "present",
      deprecation: null,
      cleanup: { candidate: false },
    });
    expect(errors).toEqual([]);
  });
});
