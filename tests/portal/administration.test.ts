import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { hasBrowser, launchBrowser, openSession } from "#tests/support/browser.ts";
import { ADMIN_TOKEN, projectWithExport, startPortal, tableResource } from "#tests/support/helios.ts";

describe.skipIf(!hasBrowser)("the administration", () => {
  let browser;
  let portal;
  beforeAll(async () => {
    const tables = [tableResource("acme.shop.orders"), tableResource("acme.hr.salaries")];
    [browser, portal] = await Promise.all([
      launchBrowser(),
      startPortal({ cwd: projectWithExport({ tables }) }),
    ]);
  });
  afterAll(() => Promise.all([browser?.close(), portal?.stop()]));

  async function open(path, options = {}) {
    const session = await openSession(browser, portal, { admin: true, ...options });
    onTestFinished(async () => {
      expect(session.errors).toEqual([]);
      await session.close();
    });
    await session.visit(path);
    const press = (name) => session.page.getByRole("button", { name, exact: true }).click();
    return { ...session, press };
  }

  test("gives and changes a role", async () => {
    const { page, press } = await open("admin");
    await page.getByLabel("E-mail address").fill("Ana@example.com");
    await press("Give role");
    await press("Use it as typed");
    await page.getByLabel("Role of ana@example.com").selectOption("admin");
    await press("Save");
    await page.getByRole("link", { name: "Log" }).click();
    await page.getByText("Made ana@example.com admin").waitFor();
    expect((await portal.api("admin/people")).body.items).toMatchObject([{ role: "admin" }]);
  });

  test("shows a new token once, and revokes it at once", async () => {
    const { page, press } = await open("admin/tokens");
    await page.getByLabel("Name").fill("airflow");
    await press("Create token");
    const token = await page.getByText(/^helios_/).textContent();
    expect((await portal.api("me", { token })).body).toMatchObject({ id: "token:airflow", role: "viewer" });
    await page.reload();
    await page.waitForSelector("html[data-ready]", { state: "attached" });
    expect(await page.content()).not.toContain(token);
    await press("Revoke airflow");
    await press("Confirm");
    await page.getByText("No tokens yet").waitFor();
    expect((await portal.api("me", { token })).status).toBe(401);
  });

  test("forms show their outcome, and rows' buttons work", async () => {
    const { page, visit, press } = await open("admin/tokens");
    async function createToken() {
      await page.getByLabel("Name").fill("spark");
      await press("Create token");
    }
    await createToken();
    const token = await page.getByText(/^helios_/).textContent();
    await createToken();
    expect(await page.getByRole("alert").innerText()).toContain("spark");
    await press("Revoke spark");
    expect((await portal.api("me", { token })).status).toBe(200);
    await press("Confirm");
    await page.getByText("No tokens yet").waitFor();
    expect(await page.getByText("Copy the token").count()).toBe(0);

    await visit("admin");
    await page.getByLabel("E-mail address").fill("cy@example.com");
    await press("Give role");
    await press("Use it as typed");
    await press("Deactivate cy@example.com");
    await page.getByRole("button", { name: "Reactivate cy@example.com" }).waitFor();
  });

  test("a form keeps what was typed before the scripts load, and when Helios does not answer", async () => {
    const early = await open("admin/tokens", { javaScriptEnabled: false });
    await early.page.getByLabel("Name").fill("early");
    await early.press("Create token");
    expect(early.page.url()).toBe(`${portal.url}admin/tokens`);
    expect(await early.page.getByLabel("Name").inputValue()).toBe("early");

    const { page, press, errors } = await open("admin/teams");
    await page.getByLabel("E-mail address").fill("etl@acme.iam.gserviceaccount.com");
    await page.getByLabel("Team", { exact: true }).fill("loaders");
    await page.context().setOffline(true);
    await press("Add to team");
    await page.getByRole("alert").getByText("Helios did not answer").waitFor();
    await page.context().setOffline(false);
    await press("Add to team");
    await press("Use it as typed");
    errors.length = 0;
    await page.getByText("0 members · 1 service account").click();
    await press("Remove etl@acme.iam.gserviceaccount.com from loaders");
    await page.getByText("1 service account").waitFor({ state: "detached" });
  });

  test("restricts a dataset, and shows the portal as an employee or a team's member sees it", async () => {
    const { page, visit, press } = await open("admin/restrictions");
    await page.getByLabel("Dataset or pattern").fill("acme hr");
    await page.getByLabel("Teams that may see it").fill("People, ");
    await press("Restrict");
    await page.getByRole("alert").getByText("must be a dataset's name").waitFor();
    await page.getByLabel("Dataset or pattern").fill("hr.salaries");
    await press("Restrict");
    await press("Use it as typed");
    await page.getByRole("alert").getByText("Restrict the whole of acme.hr.").waitFor();
    await page.getByLabel("Dataset or pattern").fill("acme.hr");
    await press("Restrict");
    await page.getByText("people: no such team yet").waitFor();
    await press("Change the teams of acme.hr");
    await page.getByRole("dialog").getByRole("combobox").fill("audit");
    await press("Save");
    await press("Use it as typed");
    await page.getByText("audit: no such team yet").waitFor();

    await press("View as an employee");
    await page.getByText("You are viewing as an employee in no team.").waitFor();
    expect((await visit("assets/acme.hr.salaries")).status()).toBe(404);
    expect((await page.request.put(`${portal.url}api/v1/assets/orders/follow`)).status()).toBe(403);
    await press("Stop viewing");
    await page.getByRole("heading", { name: "salaries" }).waitFor();

    await visit("admin/teams");
    await page.getByLabel("E-mail address").fill("bo@example.com");
    await page.getByLabel("Team", { exact: true }).fill("people");
    await press("Add to team");
    await press("Use it as typed");
    await press("View as a member of people");
    await page.getByText("You are viewing as an employee in people.").waitFor();
    expect((await visit("assets/acme.hr.salaries")).status()).toBe(200);
  });

  test("the cookie for viewing as a team gives a guest nothing", async () => {
    await portal.api("admin/restrictions", { method: "POST", body: { pattern: "hr", teams: ["people"] } });
    const headers = { cookie: `helios${new URL(portal.url).port}-view-as=people` };
    expect((await portal.api("assets/salaries", { token: null, headers })).status).toBe(404);
  });

  test("the browser never keeps the local token, and an old link says so", async () => {
    const { page, visit } = await open("sign-in?token=from-an-earlier-start");
    await page.getByText("no longer valid").waitFor();
    expect(JSON.stringify(await page.context().cookies())).not.toContain(ADMIN_TOKEN);
    await visit(`sign-in?token=${ADMIN_TOKEN}&next=/admin/tokens`);
    expect(page.url()).toBe(`${portal.url}admin/tokens`);
  });

  test("a form that is too large gets its refusal, with or without a stated length", async () => {
    const { page, press } = await open("admin/restrictions");
    await page.getByLabel("Dataset or pattern").fill("hr");
    await page
      .getByLabel("Teams that may see it")
      .evaluate((input) => Object.assign(input, { type: "hidden", value: "x".repeat(8_000_000) }) && null);
    await press("Restrict");
    await page.getByText("more than the 1 MiB").waitFor();

    const body = new Blob([JSON.stringify({ name: "x".repeat(2_000_000) })]).stream();
    const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
    const response = await fetch(`${portal.url}api/v1/admin/tokens`, {
      method: "POST",
      body,
      headers,
      duplex: "half",
    });
    expect(response.status).toBe(413);
    expect(
      (await portal.api("admin/tokens", { method: "POST", body: { name: "x".repeat(2_000_000) } })).body.code,
    ).toBe("too-large");
  });
});
