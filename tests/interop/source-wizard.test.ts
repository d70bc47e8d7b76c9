import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hasBrowser, launchBrowser, openSession, screenFaults } from "#tests/support/browser.ts";
import { projectWith, startPortal } from "#tests/support/helios.ts";
import { READER, startPostgres } from "#tests/support/upstream-servers.ts";

describe.skipIf(!hasBrowser)("adding PostgreSQL in the portal", () => {
  const env = {
    HELIOS_SOURCE_RIGHT: READER.password,
    HELIOS_SOURCE_WRONG: "a wrong password",
    PGPASSWORD: READER.password,
  };
  let server, portal, browser, session, page;
  const click = (role, name) => page.getByRole(role, { name, exact: true }).click();
  const field = (label) => page.getByLabel(label, { exact: true });
  const add = (changes) => {
    const { type, ...settings } = { ...server.settings, password: "HELIOS_SOURCE_RIGHT", ...changes };
    return portal.api("sources", { method: "POST", body: { name: "refused", type, settings } });
  };

  beforeAll(async () => {
    [server, portal, browser] = await Promise.all([
      startPostgres(),
      startPortal({ cwd: projectWith({ sources: [] }), env }),
      launchBrowser(),
    ]);
    await server.sql(
      'create table orders (id int primary key, total numeric); create table "Refunds" (id int)',
    );
    await server.sql("create database closed");
    await server.sql("revoke connect on database closed from public");
    session = await openSession(browser, portal, { admin: true });
    page = session.page;
  });
  afterAll(() => Promise.all([browser?.close(), portal?.stop(), server?.stop()]));

  test.each([
    ["a wrong password", { password: "HELIOS_SOURCE_WRONG" }, /password/i],
    ["no password, whatever PGPASSWORD says,", { password: null }, /password/i],
    ["a missing permission", { database: "closed" }, /permission|may not|grant/i],
    ["an unknown database", { database: "shopp" }, /shopp/],
  ])("%s is named, and saves nothing", async (_, changes, cause) => {
    const { status, body } = await add(changes);
    expect([status, body.detail]).toEqual([400, expect.stringMatching(cause)]);
    expect(body.detail).not.toContain(env.HELIOS_SOURCE_WRONG);
    expect((await portal.api("sources")).body.items).toEqual([]);
  });

  test("the wizard points at each fault, previews the tables and crawls them", async () => {
    await click("link", "Add a source");
    await page.getByRole("link", { name: /^PostgreSQL/ }).click();
    await field("Name").fill("Shop DB");
    await click("button", "Test connection");
    await page.getByText("Host is required.").waitFor();
    expect(await screenFaults(page)).toEqual([]);

    const { host, port, database, user } = server.settings;
    for (const [label, value] of Object.entries({ Host: host, Port: port, Database: database, User: user }))
      await field(label).fill(String(value));
    await field("Password").selectOption("HELIOS_SOURCE_WRONG");
    await click("button", "Test connection");
    await page.getByText("The connection test failed").waitFor();
    await field("Password").selectOption("HELIOS_SOURCE_RIGHT");
    await field("User").press("Enter");
    await click("button", "Continue");
    await page.getByText("shop.public.Refunds").waitFor();
    expect((await portal.api("assets")).body.total).toBe(0);

    await click("button", "Continue");
    await page.getByLabel("Custom").check();
    await page.getByRole("textbox").fill("every day");
    await click("button", "Add source and crawl");
    await page.getByText("must be a cron schedule").waitFor();
    await page.getByRole("textbox").fill("30 6 * * 1-5");
    expect(await screenFaults(page)).toEqual([]);
    await click("button", "Add source and crawl");
    await page.getByText("The crawl read 2 tables.").waitFor();
    expect(await page.getByRole("link", { name: "Bring a table" }).getAttribute("href")).toBe(
      "/catalog/onboarding",
    );
    expect((await portal.api("sources")).body.items).toMatchObject([
      { name: "Shop DB", upstream: true, schedule: "30 6 * * 1-5" },
    ]);
  });

  test("a bad edit changes nothing, and a good one is crawled", async () => {
    await session.visit("admin/sources");
    await click("link", "Edit Shop DB");
    await field("Password").selectOption("HELIOS_SOURCE_WRONG");
    await click("button", "Save");
    await page.getByText("Nothing was saved").waitFor();
    expect((await portal.api("source-export")).body).toContain("HELIOS_SOURCE_RIGHT");

    await field("Password").selectOption("HELIOS_SOURCE_RIGHT");
    await field("Exclude").fill("public.Refunds");
    await click("button", "Save");
    await page.getByText("- public.Refunds").waitFor();
    await portal.crawled();
    expect((await portal.api("assets")).body.items).toMatchObject([{ name: "shop.public.orders" }]);
  });

  test("removal says what it does first", async () => {
    await click("button", "Remove Shop DB");
    await page.getByRole("dialog").getByText("Descriptions, owners, tags and history are kept").waitFor();
    await click("button", "Remove source");
    await page.getByText("No sources yet").waitFor();
    expect(session.errors).toEqual([]);
  });
});
