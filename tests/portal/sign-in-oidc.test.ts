import { readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { hasBrowser, launchBrowser, openSession, screenFaults } from "#tests/support/browser.ts";
import { projectWithExport, tableResource } from "#tests/support/helios.ts";
import { startProvider, startProxy, startWithSignIn } from "#tests/support/sign-in.ts";

const verified = (email, more = {}) => ({ email, email_verified: true, ...more });
const accounts = {
  ana: verified("Ana@example.com", { name: "Ana <b>Example</b>", groups: ["People"] }),
  bo: verified("bo@example.com"),
  cy: verified("cy@example.com"),
  boss: verified("boss@example.com"),
  dee: verified("dee@example.com", { name: "Dee Leaver" }),
  "new dee": verified("dee@example.com", { name: "Dee Joiner" }),
  outsider: verified("eve@elsewhere.test"),
  unverified: { email: "boss@example.com", email_verified: false },
};

describe.skipIf(!hasBrowser)("OpenID Connect, behind a proxy and under a sub-path", () => {
  let browser;
  let proxy;
  let provider;
  let cwd;
  let portal;
  let site;

  async function start() {
    portal = await startWithSignIn({ cwd, env: { CLIENT_SECRET: provider.settings.clientSecret } });
    proxy.target.url = portal.url;
  }

  beforeAll(async () => {
    proxy = await startProxy();
    site = { url: `${proxy.url}/catalog/` };
    provider = await startProvider({ accounts, redirectUri: `${site.url}sign-in/callback` });
    cwd = projectWithExport(
      { tables: [tableResource("acme.shop.orders", ["id", "total"]), tableResource("acme.hr.salaries")] },
      {
        platform: { links: [{ title: "Wiki", url: "https://wiki.example.com/internal" }] },
        server: {
          publicUrl: site.url,
          signIn: { ...provider.settings, clientSecret: `\${CLIENT_SECRET}`, domains: ["example.com"] },
        },
        teams: [{ name: "people", groups: ["people"] }],
        access: {
          admins: ["boss@example.com"],
          restricted: [{ datasets: ["hr", "legl"], teams: ["people"] }],
        },
      },
    );
    [browser] = await Promise.all([launchBrowser(), start()]);
  });
  afterAll(() => Promise.all([browser, proxy, provider].map((it) => it?.close()).concat(portal?.stop())));

  async function logIn(page, account) {
    await page.getByLabel("Account").fill(account);
    await page.keyboard.press("Enter");
    await page.waitForSelector("html[data-ready]", { state: "attached" });
  }

  async function arrive(account, path = "") {
    const session = await openSession(browser, site);
    onTestFinished(session.close);
    await session.page.goto(`${site.url}${path}`);
    if (account) await logIn(session.page, account);
    const me = async () => (await session.page.request.get(`${site.url}api/v1/me`)).json();
    return { ...session, me };
  }

  const sessionsTable = (sql) => {
    const db = new Sqlite(join(cwd, ".helios", "helios.db"));
    db.exec(sql);
    db.close();
  };

  test("a deep link survives sign-in, and sign-in survives a restart", async () => {
    const link = "assets/acme.shop.orders?filter=tot%20al";
    const { page, visit, me, errors } = await arrive("ana", link);
    expect(page.url()).toBe(`${site.url}${link}`);
    expect(await me()).toEqual({
      id: "ana@example.com",
      name: "Ana <b>Example</b>",
      role: "viewer",
      teams: ["people"],
    });

    const cookies = (await page.context().cookies()).filter(({ name }) => name.startsWith("helios"));
    expect(cookies).toMatchObject([{ httpOnly: true, sameSite: "Lax", path: "/catalog" }]);
    await page.goto("about:blank");
    const { stdout, stderr } = await portal.stop();
    const kept = stdout + stderr + readFileSync(join(cwd, ".helios", "helios.db"), "latin1");
    for (const secret of [cookies[0].value, provider.settings.clientSecret, "token="])
      expect(kept).not.toContain(secret);

    await start();
    const response = await visit("assets/acme.hr.salaries");
    expect([response.status(), response.request().redirectedFrom()]).toEqual([200, null]);
    await page.getByRole("link", { name: "Inbox" }).click();
    await page.getByText("No news").waitFor();
    expect(errors).toEqual([]);
  });

  test.each([
    ["outsider", "not one of this company's"],
    ["unverified", "address is verified"],
    ["one who cancels", "cancelled"],
  ])("%s is told why not, and can use another account", async (account, reason) => {
    const { page, me } = await arrive(account, "browse");
    await page.getByText(reason).waitFor();
    expect((await me()).status).toBe(401);
    expect(await page.content()).not.toContain("wiki.example.com");
    await page.getByRole("link", { name: "Sign in with your work account" }).click();
    await logIn(page, "bo");
    expect(page.url()).toBe(`${site.url}browse`);
  });

  test("a link cannot make sign-in end on another site, or outside the sub-path", async () => {
    const { page, visit } = await arrive("bo");
    for (const next of [provider.url, provider.url.replace("http:", ""), "/../other-app"]) {
      await visit(`sign-in/start?next=${encodeURIComponent(next)}`);
      expect(page.url().slice(0, site.url.length)).toBe(site.url);
    }
  });

  test("a misspelt restriction is pointed out at the start", () => {
    expect(portal.output.stderr).toContain('"pattern":"legl","message":"a restriction matches no dataset');
  });

  test("an answer counts only in the browser that asked, and with its own nonce", async () => {
    const { page, me } = await arrive();
    const [attempt] = (await page.context().cookies()).filter(({ name }) => name.includes("sign-in"));
    const [verifier, , next] = Buffer.from(attempt.value, "base64url").toString().split(" ");
    await page
      .context()
      .addCookies([{ ...attempt, value: Buffer.from(`${verifier} other ${next}`).toString("base64url") }]);
    const answer = page.waitForRequest(/sign-in\/callback/);
    await logIn(page, "bo");
    expect(page.url()).toContain("notice=failed");
    expect((await me()).status).toBe(401);

    const elsewhere = await fetch((await answer).url(), { redirect: "manual" });
    expect(elsewhere.headers.get("location")).toContain("notice=expired");
    expect(elsewhere.headers.get("set-cookie")).toBeNull();
  });

  test("signing out ends the session on the server, and the provider asks again", async () => {
    const { page } = await arrive("bo");
    const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
    const withOldCookie = async () => (await fetch(`${site.url}api/v1/me`, { headers: { cookie } })).status;
    expect(await withOldCookie()).toBe(200);
    await page.locator("header summary").click();
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.getByText("You are signed out.").waitFor();
    expect(await withOldCookie()).toBe(401);
    expect(await screenFaults(page)).toEqual([]);
    await page.getByRole("link", { name: "Sign in with your work account" }).click();
    await page.getByLabel("Account").waitFor();
  });

  test("after signing out, Back shows no restricted page, from the cache or through the provider", async () => {
    const { page, visit, me } = await arrive("ana", "assets/acme.hr.salaries");
    await visit("browse");
    await page.locator("header summary").click();
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.getByText("You are signed out.").waitFor();
    await page.evaluate("history.go(-2)");
    await page.waitForURL((url) => !url.search.includes("signed-out"));
    expect(await page.locator("body").innerText()).not.toContain("salaries");
    expect((await me()).status).toBe(401);
    await logIn(page, "ana");
    expect(page.url()).toBe(`${site.url}assets/acme.hr.salaries`);
  });

  test("a new role, and deactivation, count from the next request", async () => {
    const { page, me } = await arrive("cy");
    const change = (body) => portal.api("admin/people/cy@example.com", { method: "PATCH", body });
    await change({ role: "steward" });
    expect((await me()).role).toBe("steward");
    await change({ deactivated: true });
    expect((await me()).status).toBe(401);
    await page.reload();
    await page.getByText("has deactivated your account").waitFor();
  });

  test("the next holder of an address waits for an administrator, and inherits nothing", async () => {
    await portal.api("admin/people/dee@example.com", { method: "PATCH", body: { role: "steward" } });
    expect((await (await arrive("dee")).me()).role).toBe("steward");
    const joiner = await arrive("new dee");
    expect((await joiner.me()).status).toBe(401);
    await joiner.page.getByText("may have been someone else's").waitFor();

    const { page } = await arrive("boss", "inbox");
    await page.getByRole("link", { name: "tried to sign in as dee@example.com" }).click();
    await page.getByText("named Dee Joiner").waitFor();
    expect(await screenFaults(page)).toEqual([]);
    await page.getByRole("button", { name: "to a new person" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Confirm" }).click();
    await page.getByText("Unconfirmed").waitFor({ state: "detached" });
    expect(await (await arrive("new dee")).me()).toMatchObject({ name: "Dee Joiner", role: "viewer" });
  });

  test("a session that ends in an open tab leads back to the page that was asked for", async () => {
    const { page } = await arrive("bo");
    sessionsTable("update sessions set expires_at = 0");
    await page.getByRole("link", { name: "Inbox" }).click();
    await page.getByRole("main").getByRole("link", { name: "Sign in" }).click();
    await page.getByText("No news").waitFor();
    expect(page.url()).toBe(`${site.url}inbox`);
  });

  test("a session that ends during an edit loses no word, and the edit is saved after signing in again", async () => {
    const { page, errors } = await arrive("boss", "glossary/new");
    const save = () => page.getByRole("main").locator("button[type=submit]").click();
    await page.getByLabel("Name", { exact: true }).fill("Churn");
    await page.getByLabel("Definition").fill("Customers who left.");
    sessionsTable("update sessions set expires_at = 0");
    await page.context().clearCookies();
    await save();
    const [tab] = await Promise.all([
      page.context().waitForEvent("page"),
      page.getByRole("link", { name: "Sign in in a new tab" }).click(),
    ]);
    await logIn(tab, "boss");
    expect(await page.getByLabel("Definition").inputValue()).toBe("Customers who left.");
    await save();
    await page.getByRole("heading", { name: "Churn" }).waitFor();
    expect(errors.filter((error) => !error.includes("401"))).toEqual([]);
  });

  test("a session near its end is renewed when a page is opened, with the groups of that day", async () => {
    const { visit, me } = await arrive("bo");
    accounts.bo.groups = ["people"];
    sessionsTable(`update sessions set expires_at = ${Date.now() + 600_000}`);
    expect((await me()).teams).toEqual([]);
    await visit("browse");
    expect((await me()).teams).toEqual(["people"]);
  });

  test("the local administrator's link is dead", async () => {
    const { page, me } = await arrive(undefined, `sign-in?token=${portal.adminToken}`);
    await page.getByLabel("Account").waitFor();
    expect((await me()).status).toBe(401);
  });

  test("the portal starts while the provider is down, and says so", async () => {
    await Promise.all([provider.close(), portal.stop()]);
    provider.close = () => {};
    await start();
    const { page } = await arrive();
    await page.getByText("cannot reach the sign-in provider").waitFor();
  });
});
