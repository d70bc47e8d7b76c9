// Remix 2 stays on react-router 6, which gets no fix for these two. The portal must give neither a way in.
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { hasBrowser, launchBrowser, openSession } from "#tests/support/browser.ts";
import { addressOf, listEntrances } from "#tests/support/entrances.ts";
import { ADMIN_TOKEN, projectWithExport, startHelios, tableResource } from "#tests/support/helios.ts";
import { serveOnLoopback } from "#tests/support/receivers.ts";
import { rawRequest } from "#tests/support/sign-in.ts";

const pages = (await listEntrances())
  .filter(({ key }) => key.startsWith("page "))
  .map(({ path }) => ({ path }));
const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };

let cwd;
let portal;
let otherSite;
/** Paths that a browser takes for addresses on the other site. */
let strays;

// At the root, as a base path in front of a stray path would make it harmless.
beforeAll(async () => {
  otherSite = await serveOnLoopback((_, response) => response.end());
  strays = ["/\\", "\\\\", "\\/", "//", "/\t/"].map((start) => start + new URL(otherSite.url).host);
  cwd = projectWithExport({
    tables: [
      tableResource("acme.shop.orders"),
      { tableReference: { projectId: "acme", datasetId: "shop", tableId: strays[0] } },
    ],
  });
  portal = await startHelios({ cwd, env: { NODE_ENV: "development" } });
});
afterAll(() => Promise.all([portal?.stop(), otherSite?.close()]));

describe("GHSA-wrjc-x8rr-h8h6: a path with backslashes leads to another site", () => {
  const leadsAway = (address) => URL.parse(address, portal.url)?.origin === otherSite.url;
  const queryWith = (stray) =>
    new URLSearchParams(
      ["next", "q", "filter", "column", "from", "node", "type"].map((name) => [name, stray]),
    );

  test("no link, form or redirect takes one from the address or from a table's name", async () => {
    expect(strays.filter(leadsAway)).toEqual(strays);
    const paths = [
      ...pages.flatMap((page) => [
        `/${addressOf(page, { name: "acme.shop.orders" })}?${queryWith(strays[0])}`,
        ...(page.path.includes("{")
          ? [`/${addressOf(page, { name: strays[0], owner: strays[1], id: strays[2], source: strays[0] })}`]
          : []),
      ]),
      "/assets/acme.shop",
      ...strays.flatMap((stray) => [
        `/sign-in?token=${ADMIN_TOKEN}&${queryWith(stray)}`,
        `/${stray.replace("\t", "%09")}`,
        `/${stray.replace("\t", "%09")}/../browse`,
        `/${encodeURIComponent(stray)}`,
      ]),
    ];
    let checked = 0;
    for (const path of paths) {
      const answer = await rawRequest(portal, path, { headers });
      const inPage = [...answer.text.matchAll(/ (?:href|action|formAction)="([^"]*)"/g)].map(([, it]) => it);
      expect([answer.headers.location ?? "", ...inPage].filter(leadsAway), path).toEqual([]);
      expect(answer.status, path).toBeLessThan(500);
      checked += inPage.length;
    }
    expect(checked).toBeGreaterThan(paths.length);
  });

  test.skipIf(!hasBrowser)("nor do the portal's scripts", async () => {
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const { page, visit } = await openSession(browser, portal);
    for (const path of [`nowhere${encodeURIComponent(strays[0])}`, `browse?${queryWith(strays[0])}`]) {
      await visit(path);
      const addresses = await page.$$eval("a, form", (all) => all.map((it) => it.href ?? it.action));
      expect(addresses.filter(leadsAway)).toEqual([]);
      await page.keyboard.press("/");
      await page.getByRole("combobox", { name: /search/i }).fill(strays[0]);
      await page.keyboard.press("Enter");
      await page.waitForURL(`${portal.url}search?*`);
    }
    await visit("assets/acme.shop");
    await page
      .getByRole("main")
      .getByRole("link", { name: new URL(otherSite.url).host })
      .first()
      .click();
    await page.waitForURL(`${portal.url}assets/*`);
  });
});

describe("GHSA-337j-9hxr-rhxg: an error's type is called as a constructor in the browser", () => {
  async function errorsOf(path) {
    const { text } = await rawRequest(portal, path, { headers });
    return Object.values(JSON.parse(/window\.__remixContext = (.*?);<\/script>/s.exec(text)[1]).state.errors);
  }

  test("what a visitor sends gives a refusal no type", async () => {
    const sent = JSON.stringify({ __type: "Error", __subType: "EventSource", message: otherSite.url });
    const [error] = await errorsOf(
      `/assets/${encodeURIComponent(sent)}?name=EventSource&__subType=EventSource`,
    );
    expect(error).toMatchObject({ __type: "RouteErrorResponse", data: expect.any(String) });
    expect(error).not.toHaveProperty("__subType");
  });

  test("a failure arrives with no type and no message of its own, whatever NODE_ENV says", async () => {
    const db = new Sqlite(join(cwd, ".helios", "helios.db"));
    db.exec("alter table access_changes rename column summary to damaged");
    onTestFinished(() => db.exec("alter table access_changes rename column damaged to summary").close());
    expect(await errorsOf("/admin/changes")).toEqual([
      { __type: "Error", message: "Unexpected Server Error" },
    ]);
  });
});
