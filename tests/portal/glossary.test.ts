import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { SHOWCASE } from "#demo/warehouse/company.ts";
import { hasBrowser, launchBrowser, openSession, screenFaults } from "#tests/support/browser.ts";
import { tokenFor } from "#tests/support/callers.ts";
import { crawledDemo } from "#tests/support/demo.ts";
import { runHelios, startPortal } from "#tests/support/helios.ts";

describe.skipIf(!hasBrowser)("the glossary and inheritance on the demo", () => {
  let cwd;
  let portal;
  let browser;

  beforeAll(async () => {
    cwd = await crawledDemo();
    [portal, browser] = await Promise.all([startPortal({ cwd }), launchBrowser()]);
  });
  afterAll(() => Promise.all([portal?.stop(), browser?.close()]));

  async function sessionOf(options) {
    const session = await openSession(browser, portal, options);
    onTestFinished(async () => {
      await session.close();
      expect(session.errors).toEqual([]);
    });
    return session;
  }

  test.each(["MAU", "monthly active users", "what is MAU?"])(
    "%s is answered on the page, by the API and by the command",
    async (query) => {
      const { page, visit } = await sessionOf({ javaScriptEnabled: false });
      await visit(`search?q=${encodeURIComponent(query)}`);
      const card = await page.getByRole("region", { name: "Glossary: Monthly active users" }).innerText();
      for (const part of ["calendar month", "Neptune Puffin", "monthly_active_users", "Product health"])
        expect(card).toContain(part);

      const { body } = await portal.api(`search?q=${encodeURIComponent(query)}`);
      expect(body.answers).toMatchObject([{ links: [{ column: "monthly_active_users" }] }]);
      expect(body.results[0].name).toBe(SHOWCASE.monthlyActiveUsers);
      expect((await runHelios(["search", query], { cwd })).stdout).toMatch(/^Monthly active users \(MAU/);
    },
  );

  test("a new term is found straight away, shows on its asset, and its markup stays text", async () => {
    const { page, visit } = await sessionOf({ as: "steward" });
    await visit("glossary/new");
    await page.getByLabel("Name").fill("<b>Bean yield</b>");
    await page.getByLabel("Synonyms").fill("zorblat; roast yield");
    await page
      .getByLabel("Definition")
      .fill("What is **left**. <img src=x onerror=alert(1)> [go](javascript:alert(1))");
    await page.getByLabel("Official columns").fill("core.fct_roast_batches.nothing");
    await page.getByRole("button", { name: "Add term" }).click();
    await page.getByRole("alert").getByText('no column named "nothing"').waitFor();
    expect(await screenFaults(page)).toEqual([]);

    await page.getByLabel("Official columns").fill("core.fct_roast_batches.weight_loss\n");
    await page.getByRole("button", { name: "Add term" }).click();
    await page.getByRole("heading", { name: "<b>Bean yield</b>" }).waitFor();
    expect(await page.locator("main img, main a[href^=javascript]").count()).toBe(0);
    expect((await portal.api("search?q=zorblat")).body.results[0].name).toMatch(/fct_roast_batches$/);

    await page.getByRole("link", { name: /weight_loss/ }).click();
    await page.getByRole("link", { name: "<b>Bean yield</b>" }).waitFor();
  });

  test("a clash shows both texts, loses neither, and can be undone", async () => {
    const { body: term } = await portal.api("terms", {
      method: "POST",
      body: { name: "Crema", definition: "Foam.\n\nOn top." },
    });
    const { page, visit } = await sessionOf({ as: "steward" });
    await visit(`glossary/${term.id}/edit`);
    await page.getByLabel("Definition").fill("Mine.");
    const patch = (body) =>
      portal.api(`terms/${term.id}`, { method: "PATCH", body: { ...body, seen: term.revision } });
    await patch({ definition: "Theirs.", synonyms: ["froth"] });
    expect((await patch({ definition: "A third's." })).status).toBe(412);

    await page.getByRole("button", { name: "Save" }).click();
    await page.getByText("Theirs.").waitFor();
    await page.getByRole("button", { name: "Save mine" }).click();
    await page.getByText("Also called froth").waitFor();
    expect((await portal.api(`terms/${term.id}`)).body.definition).toBe("Mine.");

    await page.getByRole("button", { name: "Undo" }).click();
    await page.getByText("undid an edit").waitFor();
    expect((await portal.api(`terms/${term.id}`)).body.definition).toBe("Theirs.");
  });

  test("a nested column described once shows three hops on, and search finds it there", async () => {
    const [first, last] = [SHOWCASE.nestedColumnPath[0], SHOWCASE.nestedColumnPath.at(-1)];
    const columns = [{ path: first.column, description: "Quillwort: phone, tablet or desktop." }];
    await portal.api(`assets/${first.table}`, { method: "PATCH", body: { columns } });
    const found = async () => (await portal.api("search?q=quillwort")).body.results.map(({ name }) => name);
    await expect.poll(found, { timeout: 60_000 }).toContain(last.table);
    const { page, visit } = await sessionOf({});
    await visit(`assets/${last.table}`);
    const row = await page.getByRole("row", { name: new RegExp(last.column) }).innerText();
    expect(row).toMatch(/Quillwort.*From events_\*\.device\.category/s);
  });

  test("restricting the origin's dataset takes its words out of others' pages and searches at once", async () => {
    const { table, column } = SHOWCASE.protectedColumn;
    await portal.api(`assets/${table}`, {
      method: "PATCH",
      body: { columns: [{ path: column, description: "Bladderwrack" }] },
    });
    const token = await tokenFor(portal, "steward");
    const found = async () =>
      (await portal.api("search?q=bladderwrack", { token })).body.results.map(({ name }) => name);
    await expect.poll(found, { timeout: 60_000 }).toContain(SHOWCASE.leakedColumn.table);

    await portal.api("admin/restrictions", { method: "POST", body: { pattern: "core" } });
    expect(await found()).toEqual([]);
    for (const path of [`assets/${SHOWCASE.leakedColumn.table}`, "sensitivity/findings", "terms"]) {
      expect(JSON.stringify((await portal.api(path, { token })).body)).not.toMatch(/Bladderwrack|\.core\./);
    }
    await portal.api("admin/restrictions/core", { method: "DELETE" });
    expect(await found()).toContain(SHOWCASE.leakedColumn.table);
  });

  test("the leaked column is flagged on its page and for stewards", async () => {
    const { page, visit } = await sessionOf({ as: "steward" });
    await visit(`assets/${SHOWCASE.leakedColumn.table}`);
    await page.getByRole("link", { name: "Unprotected copy" }).click();
    await page.waitForURL(new RegExp(SHOWCASE.protectedColumn.table));

    await visit("sensitivity");
    expect(await page.getByRole("row", { name: /winback_audience/ }).innerText()).toContain(
      "Copies dim_customers.email",
    );
  });

  test("suggestions are decided singly, by ticking, and all at once", async () => {
    const { page, visit } = await sessionOf({ as: "steward" });
    await visit("sensitivity?kind=personal");
    await page.getByRole("table").getByRole("button", { name: "Dismiss" }).first().click();
    await page.getByText("Dismissed 1 column.").waitFor();

    const several = page.getByRole("group", { name: "Several at once" });
    for (const place of [0, 1]) await page.getByRole("checkbox").nth(place).check();
    await several.getByRole("button", { name: "Tag as pii" }).click();
    await page.getByText("Tagged 2 columns.").waitFor();

    await several.getByRole("button", { name: "Tag as pii" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Confirm" }).click();
    await page.getByText("Nothing to review").waitFor();
    expect(
      (await portal.api("sensitivity/findings?kind=personal&dismissed=true")).body.total,
    ).toBeLessThanOrEqual(1);
  });
});
