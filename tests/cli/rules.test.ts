// One catalog has one set of rules, whichever file a process was or was not given.

import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { stringify } from "yaml";
import { asSeenBy, callerFor, listAccessChanges, matchAssets } from "#catalog/access";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { search, servingIndex, updateEmbeddedIndex } from "#catalog/search";
import { listIndexes } from "#catalog/search/embedded/tables.ts";
import { restore } from "#cli/commands/restore.ts";
import { withCatalog } from "#cli/workspace.ts";
import { crawl } from "#crawler/crawl.ts";
import { unpack } from "#db/backup/archive.ts";
import { writeBackup } from "#db/backup/write.ts";
import { entry, manifestOf } from "#tests/declared/support.ts";
import { askerOf, overStdio } from "#tests/mcp/clients.ts";
import { archiveOf } from "#tests/releases/releases.ts";
import { hasBrowser, launchBrowser, openSession, screenFaults } from "#tests/support/browser.ts";
import { runHelios, startPortal, tableResource, waitFor, writeExport } from "#tests/support/helios.ts";
import { serveOnLoopback } from "#tests/support/receivers.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

const exportOf = (name, path = name) => ({ name, type: "bigquery-export", path });
const [SHOP, STAFF] = [exportOf("shop"), exportOf("staff")];
const restricting = (...datasets) => ({ restricted: [{ datasets, teams: ["people"] }] });
const RULES = {
  sources: [SHOP, STAFF],
  teams: [{ name: "people", members: ["ana@example.com"] }],
  access: restricting("hr"),
  layers: [{ name: "front", datasets: ["shop"] }],
  cleanup: { quarantineDays: 60 },
};
const NARROW = { sources: [SHOP] };

let said;
beforeEach(() => {
  const spy = vi.spyOn(console, "error").mockImplementation(() => {});
  said = () => spy.mock.calls.join("\n");
  return () => spy.mockRestore();
});

const crawlWith = (options, more = {}) =>
  withCatalog(
    options,
    (catalog, { sources, redact }) =>
      crawl(catalog, sources, { only: [], trigger: "command", signal: AbortSignal.any([]), redact, ...more }),
    { create: true, need: "some sources" },
  );

function project(cwd = scratchFolder()) {
  const data = join(cwd, ".helios");
  /** Writes a configuration, and gives the options of a command that is given it. */
  function file(name, config) {
    writeFileSync(join(cwd, name), stringify({ search: { semantic: false }, ...config }));
    return { config: join(cwd, name), data };
  }
  const edit = (changes) => file("helios.yaml", { ...RULES, ...changes });
  const sees = (who, name, options = { data }) =>
    withCatalog(
      options,
      (catalog) => matchAssets(asSeenBy(catalog, callerFor(catalog, who)), name).length > 0,
    );
  const found = (q) =>
    withCatalog({ data }, async (catalog) => {
      if (!servingIndex(catalog)) await updateEmbeddedIndex(catalog);
      return (await search(asSeenBy(catalog, ADMINISTRATOR), { q })).total;
    });
  return {
    cwd,
    data,
    file,
    edit,
    found,
    boSees: (name, options) => sees("bo@example.com", name, options),
    sees,
  };
}

async function company(changes = {}) {
  const it = project();
  writeExport(join(it.cwd, "shop"), { tables: [tableResource("acme.shop.orders")] });
  writeExport(join(it.cwd, "staff"), { tables: [tableResource("acme.hr.salaries")] });
  const own = it.edit(changes);
  await crawlWith(own);
  return { ...it, own };
}

const outcomes = (runs) => runs.map(({ source, outcome }) => `${source} ${outcome}`);

describe("the rules", () => {
  test("hold for an assistant that is given no file, and it is an employee unless told otherwise", async () => {
    const { data } = await company();
    const sees = async (...args) => {
      const ask = askerOf(await overStdio(scratchFolder(), ["--data", data, ...args]));
      return JSON.stringify(await ask("search_assets", { query: "acme" })).match(/orders|salaries/g);
    };
    const views = [["--as", "bo@example.com"], [], ["--as", "ana@example.com"], ["--as", "administrator"]];
    const seen = await Promise.all(views.map(async (args) => new Set(await sees(...args)).size));
    expect(seen).toEqual([1, 1, 2, 2]);
  });

  test("with a restriction that matches no dataset are pointed out by a crawl", async () => {
    const { cwd } = await company({ access: restricting("hr", "legl") });
    const { stderr } = await runHelios(["crawl"], { cwd });
    expect(stderr.match(/.*matches no dataset.*/g)).toEqual([expect.stringMatching(/legl.*hides nothing/)]);
  });

  test("hold under another file, which is told so", async () => {
    const { file, boSees, own } = await company();
    const narrow = file("narrow.yaml", { ...NARROW, access: { admins: ["bo@example.com"] } });
    expect(await boSees("salaries", narrow)).toBe(false);
    expect(said()).toMatch(/narrow.yaml is not this catalog's own file.*restriction on hr.*--adopt/);
    const rules = (options) => withCatalog(options, ({ settings }) => settings);
    expect(await rules(narrow)).toEqual(await rules(own));
    await expect(withCatalog(narrow, () => {}, { need: "whole file" })).rejects.toThrow("differs in");
  });

  test("refuse another file whose restriction or source they would ignore", async () => {
    const { file, found } = await company();
    const stricter = file("stricter.yaml", { ...NARROW, access: restricting("shop") });
    await expect(withCatalog(stricter, () => {}, { need: "rules" })).rejects.toThrow("shop would not hold");
    const filtered = file("filtered.yaml", { ...RULES, sources: [{ ...SHOP, exclude: ["shop"] }, STAFF] });
    await expect(crawlWith(filtered)).rejects.toThrow("changes the source shop");
    expect(await found("orders")).toBe(1);
  });

  test("follow an edit of the own file, and the log says what was lifted", async () => {
    const { edit, boSees, data } = await company();
    expect(await boSees("salaries", edit({ access: restricting("shop") }))).toBe(true);
    expect(await boSees("orders")).toBe(false);
    const log = await withCatalog(
      { data },
      (it) => listAccessChanges(asSeenBy(it, ADMINISTRATOR), { limit: 9 }).items,
    );
    expect(log).toMatchObject([{ summary: expect.stringMatching(/restricted shop; lifted.* on hr/) }]);
    expect(said()).toMatch(/lifted.* on hr/);
  });

  test("keep a restriction that leaves the own file together with a source", async () => {
    const { file, boSees, sees } = await company();
    await crawlWith(file("helios.yaml", { ...NARROW, teams: RULES.teams }), { confirmedMissing: 9 });
    expect([await boSees("salaries"), await sees("ana@example.com", "salaries")]).toEqual([false, true]);
  });

  test("go with a file that is moved, alone or with the data folder, and with one that is adopted", async () => {
    const { cwd, file, boSees, own } = await company();
    const copy = project();
    cpSync(cwd, copy.cwd, { recursive: true });
    expect(await copy.boSees("salaries", copy.edit({ access: {} }))).toBe(true);

    renameSync(own.config, join(cwd, "moved.yaml"));
    await crawlWith({ ...own, config: join(cwd, "moved.yaml") });
    expect(await boSees("salaries", file("moved.yaml", { ...RULES, access: {} }))).toBe(true);

    expect(
      await boSees("orders", {
        ...file("new.yaml", { ...RULES, access: restricting("shop"), layers: [] }),
        adopt: true,
      }),
    ).toBe(false);
    expect(await boSees("orders", file("moved.yaml", RULES))).toBe(false);
  });

  test("change in a process that is running, which then keeps the index that the crawl built", async () => {
    const { own, edit } = await company();
    await withCatalog(own, async (portal) => {
      const visible = () =>
        matchAssets(asSeenBy(portal, callerFor(portal, "ana@example.com")), "salaries").length;
      expect(visible()).toBe(1);
      await crawlWith(edit({ layers: [{ name: "back", datasets: ["hr"] }], teams: [] }));
      const built = listIndexes(portal);
      await updateEmbeddedIndex(portal);
      expect(listIndexes(portal)).toEqual(built);
      expect(visible()).toBe(0);
    });
  });

  test("say who is told of what, and hold no secret", async () => {
    vi.stubEnv("SECRET", "hunter2hunter2");
    onTestFinished(() => vi.unstubAllEnvs());
    const secret = `$\{SECRET}`;
    const url = `http://127.0.0.1:9/${secret}`;
    const { data, edit } = await company();
    const email = { host: "127.0.0.1", from: "helios@example.com", user: secret, password: secret };
    const options = edit({
      sources: [SHOP, STAFF, { name: "jobs", type: "dagster", url, token: secret }],
      notifications: { email, channels: [{ name: "all", type: "slack", url }] },
      onboarding: { webhook: { url, token: secret } },
      search: { semantic: false, meilisearch: { url: "http://127.0.0.1:9", key: secret } },
      platform: { links: [{ title: "Wiki", url }] },
    });
    expect(await withCatalog(options, ({ settings }) => settings.notifications.email)).toMatchObject({
      password: "hunter2hunter2",
    });
    expect(await withCatalog({ data }, ({ settings }) => settings)).toMatchObject({
      notifications: { email: { from: email.from }, channels: [{ name: "all" }] },
      onboarding: { webhook: {} },
      search: { semantic: false },
    });
    for (const name of readdirSync(data).filter((it) => it.startsWith("helios.db")))
      expect(readFileSync(join(data, name), "latin1")).not.toContain("hunter2");
  });

  test("do not go back with a backup", async () => {
    const { data, edit, boSees } = await company();
    const backup = join(scratchFolder(), "backup.tar.gz");
    await writeBackup(data, backup);
    await crawlWith(edit({ access: restricting("hr", "shop") }));
    const log = vi.spyOn(console, "log").mockImplementation(() => {});
    await restore(backup, { data }).finally(() => log.mockRestore());
    expect(await boSees("orders")).toBe(false);
  });

  test("no series of other files shows what was hidden, or takes a table out of search", async () => {
    const { cwd } = await company();
    const other = fc.record(
      {
        sources: fc.subarray([SHOP, STAFF, exportOf("twin", "shop")]),
        teams: fc.constantFrom(RULES.teams, [{ name: "people", members: ["bo@example.com"] }]),
        access: fc.constantFrom(RULES.access, restricting("hr", "x"), restricting("x"), {
          restricted: [{ datasets: ["hr"], teams: ["people", "all"] }],
        }),
        layers: fc.constant(RULES.layers),
        cleanup: fc.constant(RULES.cleanup),
      },
      { requiredKeys: ["sources"] },
    );
    const series = fc.array(fc.oneof(other, fc.constant({ ...RULES, access: restricting("hr", "x") })), {
      minLength: 2,
      maxLength: 4,
    });
    await fc.assert(
      fc.asyncProperty(series, async (configs) => {
        const { file, boSees, found, cwd: copy } = project();
        cpSync(cwd, copy, { recursive: true });
        for (const [at, config] of configs.entries())
          await crawlWith(file(`${at}.yaml`, config)).catch(({ code }) => expect(code).toBe("configuration"));
        expect([await boSees("salaries"), await found("salaries"), await found("orders")]).toEqual([
          false,
          1,
          1,
        ]);
      }),
      { seed: 14, numRuns: 8 },
    );
  });
});

describe("a data folder that 0.1.0 left", () => {
  async function left() {
    const it = project();
    mkdirSync(it.data);
    await unpack(archiveOf("0.1.0"), it.data);
    return it;
  }
  const sources = [exportOf("warehouse")];

  test("shows nothing to anyone but the administrator until it is given its file", async () => {
    const { data, file, boSees, found } = await left();
    const { code, stderr } = await runHelios(["mcp", "--data", data, "--as", "bo@example.com"]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("--config")]);
    expect([await boSees("shop.orders"), (await found("orders")) > 0]).toEqual([false, true]);
    expect(await boSees("shop.orders", file("unrelated.yaml", NARROW))).toBe(false);
    expect(await boSees("shop.orders", file("helios.yaml", { sources }))).toBe(true);
    expect(await boSees("shop.orders")).toBe(true);
  });

  test("takes no file that opens what was restricted", async () => {
    const { data, file, boSees } = await left();
    // 0.1.0 notes a restriction of the file just as it does this one of the portal.
    await withCatalog({ data }, ({ db }) => db.$client.exec("delete from restrictions"));
    await expect(crawlWith(file("narrow.yaml", { sources }))).rejects.toThrow("restriction on acme.hr");
    const own = file("helios.yaml", { sources, access: { restricted: [{ datasets: ["hr"] }] } });
    expect([await boSees("shop.orders", own), await boSees("salaries")]).toEqual([true, false]);
  });
});

describe("a source that leaves", () => {
  test("is held under a narrower file, until that is confirmed", async () => {
    const { cwd, file, found, boSees } = await company();
    file("narrow.yaml", NARROW);
    const run = (...args) => runHelios(["crawl", "--config", "narrow.yaml", ...args], { cwd });
    const { code, stderr } = await run();
    expect([code, await found("salaries")]).toEqual([3, 1]);
    expect(stderr).toMatch(/alone reports 1 asset.*\n.*crawl "staff" --confirm-missing/);
    expect((await run("staff", "--confirm-missing")).code).toBe(0);
    expect([await found("salaries"), await boSees("salaries")]).toEqual([0, false]);
  });

  test("keeps its assets while its new name fails, and hands them over unasked once that is read", async () => {
    const { edit, found } = await company();
    const renamed = (path) => crawlWith(edit({ sources: [exportOf("store", path), STAFF] }));
    expect(outcomes(await renamed("absent"))).toEqual(["store failed", "staff complete", "shop held"]);
    expect(await found("orders")).toBe(1);
    expect(outcomes(await renamed("shop"))).toEqual(["store complete", "staff complete", "shop complete"]);
    expect(outcomes(await renamed("shop"))).toHaveLength(2);
    expect(await found("orders")).toBe(1);
  });

  test("is held for its declarations, or for a job log that no other source reads", async () => {
    const { cwd, edit } = await company();
    const coverage = [
      { project: "bi", location: "US", from: "2026-01-01T00:00:00Z", to: "2026-01-02T00:00:00Z" },
    ];
    writeExport(join(cwd, "log"), { tables: [], jobs: [], coverage });
    writeFileSync(join(cwd, "manifest.json"), JSON.stringify(manifestOf([entry("model.shop.sales")])));
    await crawlWith(
      edit({ sources: [SHOP, STAFF, exportOf("log"), { name: "dbt", type: "dbt", path: "." }] }),
    );
    const held = (await crawlWith(edit({}))).filter(({ outcome }) => outcome === "held");
    expect(held.map(({ problems }) => problems[0].message)).toEqual([
      expect.stringContaining("1 declaration"),
      expect.stringContaining("1 job log"),
    ]);
  });
});

test("a running portal follows its file, shows why a crawl could not start, and asks before it retires", async () => {
  const { cwd, edit, own } = await company();
  const heard = [];
  const hook = await serveOnLoopback((request, response) => response.end(String(heard.push(request.url))));
  const portal = await startPortal({ cwd });
  onTestFinished(() => Promise.all([portal.stop(), hook.close()]));
  const list = async (path) => (await portal.api(path)).body.items;
  async function crawlNow(source, more = {}) {
    await portal.api("crawls", { method: "POST", body: { source, ...more } });
    await portal.crawled();
  }

  writeFileSync(own.config, "sauces: []");
  await crawlNow("shop");
  expect((await list("sources"))[0].lastRun).toMatchObject({
    outcome: "failed",
    problems: [{ message: expect.stringContaining("sauces is not a known setting") }],
  });

  const notifications = { channels: [{ name: "all", type: "webhook", url: `${hook.url}/new` }] };
  edit({
    sources: [exportOf("store", "shop")],
    access: restricting("hr", "secret"),
    layers: [{ name: "all" }],
    health: { digestMinutes: 0 },
    notifications,
  });
  await crawlNow("shop");
  expect(await list("sources")).toMatchObject([{ name: "store", lastRun: { outcome: "complete" } }]);
  expect((await portal.api("platform")).body.layers).toEqual(["all"]);
  expect(await list("held-sources")).toEqual([{ name: "staff", held: 1, loss: "1 asset" }]);
  await waitFor(() => heard.length > 0, "the alert in the new channel");

  if (hasBrowser) {
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const { page, visit } = await openSession(browser, portal, { admin: true });
    await visit("crawls");
    expect(await screenFaults(page)).toEqual([]);
    await page.getByRole("button", { name: "Retire it" }).click();
    await page.getByText("has left the configuration").waitFor({ state: "detached" });
  } else await crawlNow("staff", { confirmMissing: true });
  await waitFor(async () => (await list("assets")).length === 1, "the retirement");
});
