import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { asSeenBy, resolveAsset } from "#catalog/access";
import { openCatalog } from "#catalog/background";
import {
  applyRemovals,
  currentVerdictOf,
  pendingRemovals,
  readRemovals,
  updateCleanup,
} from "#catalog/cleanup";
import { readEvidence } from "#catalog/cleanup/evidence.ts";
import { logChecker } from "#catalog/cleanup/removal/unseen-readers.ts";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { closeCatalog } from "#catalog/store";
import { DAY, HOUR } from "#catalog/util/time.ts";
import { fakeWith, liveSource } from "#tests/bigquery/support.ts";
import { dbtSource, entry, writeManifest } from "#tests/declared/support.ts";
import { auditRow } from "#tests/support/fake-bigquery/audit-log.ts";
import { projectWith, runHelios } from "#tests/support/helios.ts";
import { ago, covering, NOW, usageUnderTest } from "#tests/usage/support.ts";
import { decideToDrop, liveWarehouse, stale, staleView } from "./live-warehouse.ts";
import { audited, cleanupUnderTest, old, oldView, read, steward } from "./support.ts";

const readElsewhere = (name, days, facts = {}) =>
  auditRow(`acme.shop.${name}`, new Date(Date.now() - days * DAY).toISOString(), facts);
const scriptsIn = (cwd) => readdirSync(cwd).filter((name) => name.endsWith(".sql"));

describe("the commands", () => {
  test("find readers that only the audit log shows, name them, and drop the rest", async () => {
    const resources = [stale("sparked"), stale("base"), staleView("shared", "base"), stale("dead")];
    const { fake, cwd, helios, namesInShop } = await liveWarehouse(resources);
    fake.loggingRole = undefined;
    fake.auditRows = [
      readElsewhere("sparked", 27),
      readElsewhere("base", 3, { project_id: "bi", user_email: "looker@example.com" }),
    ];
    await decideToDrop(cwd, ["sparked", "shared", "dead"]);

    fake.loggingRole = "privateLogViewer";
    const { code, stdout } = await helios("cleanup", "apply", "--confirm", "drop 1");
    expect([code, namesInShop()]).toEqual([0, ["base", "busy", "shared", "sparked"]]);
    expect(stdout).toContain(
      "Reopened: acme.shop.sparked. spark@elsewhere.iam.gserviceaccount.com read it on",
    );
    expect(stdout).toContain("Reopened: acme.shop.shared. looker@example.com read a table beneath it");
  });

  test("drop nothing and write no script without the audit log, unless that is accepted and recorded", async () => {
    const { fake, cwd, helios, namesInShop } = await liveWarehouse([stale("t")]);
    fake.loggingRole = undefined;
    await decideToDrop(cwd, ["t"]);
    for (const command of [["plan"], ["apply", "--confirm", "drop 1"]]) {
      const { code, stdout } = await helios("cleanup", ...command);
      expect([code, namesInShop(), scriptsIn(cwd)]).toEqual([1, ["busy", "t"], []]);
      expect(stdout).toMatch(/audit log of acme was not checked.*Storage Read API.*privateLogViewer/s);
    }

    const accepted = await runHelios(["cleanup", "apply", "--accept-unseen-readers"], {
      cwd,
      input: "drop 1\n",
    });
    expect([accepted.code, namesInShop()]).toEqual([0, ["busy"]]);
    expect(accepted.stderr).toMatch(/You accept that 1 asset may still be read.*not checked.*Type "drop 1"/s);
    const catalog = await openCatalog(join(cwd, ".helios"), {});
    onTestFinished(() => closeCatalog(catalog));
    expect(readEvidence(asSeenBy(catalog, ADMINISTRATOR), "acme.shop.t").log).toContainEqual(
      expect.objectContaining({
        action: "acknowledge",
        note: expect.stringContaining("acme was not checked"),
      }),
    );
  });

  test("an export carries the audit log's readers and its proof", async () => {
    const { fake, cwd, helios } = await liveWarehouse([stale("sparked"), stale("dead")]);
    const offline = projectWith({
      sources: [{ name: "warehouse", type: "bigquery-export", path: join(cwd, "out") }],
      cleanup: { quarantineDays: 0 },
    });
    const planAfterExport = async () => {
      await helios("export", "out");
      return JSON.parse((await runHelios(["cleanup", "plan", "--json"], { cwd: offline })).stdout);
    };
    fake.loggingRole = undefined;
    fake.auditRows = [readElsewhere("sparked", 0.1)];
    await helios("export", "out");
    await decideToDrop(offline, ["sparked", "dead"]);
    expect((await planAfterExport()).scripts).toEqual([]);

    fake.loggingRole = "privateLogViewer";
    const { scripts, reopened } = await planAfterExport();
    expect(reopened).toMatchObject([{ name: "acme.shop.sparked" }]);
    expect(scripts[0].sql.match(/^DROP (?!SNAPSHOT|.*helios_trial_).*/gm)).toEqual([
      "DROP TABLE `acme.shop.dead`;",
    ]);
  });
});

describe("a removal waits", () => {
  const settings = { cleanup: { quarantineDays: 0 } };
  const jobs = covering(ago(760, 0), ago(0, 12));
  async function blockersWith(coverage, tables = [old("t")], terms = {}) {
    const { catalog, decide } = await cleanupUnderTest(tables, [], { settings, coverage });
    await decide("drop", "t");
    const [removal] = pendingRemovals(asSeenBy(catalog, steward), { logsReach: NOW - HOUR, ...terms });
    return removal.blockers.join(" ");
  }
  const organization = (to) => [{ log: "organization", project: "*", location: "US", from: ago(179), to }];

  test.each([
    ["no audit log", [], /acme was not checked for the last four weeks/],
    ["three weeks of it", audited(ago(21)), /not checked between 2026-06-02 and 2026-06-09/],
    ["a hole in it", [...audited(ago(40), ago(9)), ...audited(ago(9, 12))], /not checked on 2026-06-21/],
    ["one that lags", audited(ago(40), ago(0, 10)), /not checked on 2026-06-30/],
    ["one that nothing proves", audited().map(({ proven, ...span }) => span), /last four weeks/],
    ["an organization's log that lags", [...audited(), ...organization(ago(0, 9))], /organization's job log/],
    ["nothing, with every log whole", [...audited(), ...organization(ago(0, 12))], /^$/],
  ])("for %s", async (_, coverage, blockers) => {
    expect(await blockersWith([...jobs, ...coverage])).toMatch(blockers);
  });

  test("for an organization's log that lags, even if unseen readers are accepted", async () => {
    const coverage = [...jobs, ...organization(ago(2))];
    expect(await blockersWith(coverage, undefined, { acceptsUnseenReaders: true })).toMatch(
      /^The organization's[^.]+\. Let/,
    );
  });

  test("for the audit log of every project beneath a view, which is where its readers show", async () => {
    const over = (from) =>
      old("t", { type: "VIEW", view: { query: `SELECT id FROM ${from}`, useLegacySql: false } });
    const coverage = [...jobs, ...covering(ago(760, 0), ago(0, 12), "raw"), ...audited()];
    const tables = [over("acme.shop.middle"), old("raw.in.base"), oldView("middle", "busy")];
    expect(await blockersWith(coverage, tables)).toBe("");
    tables[2].view.query += " JOIN raw.in.base USING (id)";
    expect(await blockersWith(coverage, tables)).toMatch(/^The audit log of raw was not checked/);
    expect(await blockersWith(coverage, [over("partner.in.base")])).toMatch(/not all in the catalog/);
  });

  test.each([
    [true, false, /organization's job log was not read/],
    [undefined, false, /^$/],
    [undefined, true, /organization's job log was not read/],
    [false, true, /^$/],
  ])("with jobLog.organization %s, where it worked before: %s", async (wanted, hasWorked, blockers) => {
    const { catalog, decide, crawlSources } = await cleanupUnderTest([old("t")], [], { settings });
    await decide("drop", "t");
    const fake = await fakeWith([old("busy"), old("t")], {
      now: () => catalog.now(),
      loggingRole: "privateLogViewer",
      jobRows: [read("busy", 29), read("busy", 1)],
      showsOrganization: hasWorked,
    });
    await crawlSources(liveSource(fake, { jobLog: {} }));
    fake.showsOrganization = false;
    catalog.now = () => NOW + 2 * HOUR;
    await crawlSources(liveSource(fake, { jobLog: { organization: wanted } }));
    const [removal] = pendingRemovals(asSeenBy(catalog, steward), { logsReach: NOW + HOUR });
    expect(removal.blockers.join(" ")).toMatch(blockers);
  });
});

test.each([
  ["a table that the source leaves out", "secret", false, "unknown"],
  ["such a table that dbt declares", "secret", true, "unknown"],
  ["a table that is not there", "deleted", false, "unused"],
])("after a query from elsewhere, a view over %s", async (_, base, isDeclared, verdict) => {
  const { catalog, crawlSources } = await usageUnderTest();
  const fake = await fakeWith([old("busy"), old("secret"), oldView("v", base)], {
    now: () => NOW,
    loggingRole: "privateLogViewer",
    jobRows: [read("busy", 29), read("busy", 1)],
    auditRows: [auditRow("acme.shop.secret", ago(3), { project_id: "bi" })],
  });
  const declared = isDeclared ? [dbtSource(writeManifest([entry("source.shop.shop.secret")]))] : [];
  await crawlSources(liveSource(fake, { exclude: ["shop.secret"], jobLog: {} }), ...declared);
  expect(currentVerdictOf(catalog, resolveAsset(asSeenBy(catalog, steward), "v").id).verdict).toBe(verdict);
});

test.each([
  ["a view that the source leaves out", "secret", false, true],
  ["such a view that dbt declares", "secret", true, true],
  ["a crawled table", "busy", false, false],
])("a view over %s has a blind spot or not", async (_, base, isDeclared, isBlind) => {
  const { catalog, crawlSources } = await usageUnderTest();
  const secret = old("secret", { type: "VIEW", view: { query: "SELECT id FROM partner.in.base" } });
  const fake = await fakeWith([old("busy"), secret, oldView("v", base)], {
    now: () => NOW,
    loggingRole: "privateLogViewer",
    jobRows: [read("busy", 29), read("busy", 1)],
  });
  const declared = isDeclared ? [dbtSource(writeManifest([entry("source.shop.shop.secret")]))] : [];
  await crawlSources(liveSource(fake, { exclude: ["shop.secret"], jobLog: {} }), ...declared);
  const { blindSpots } = logChecker(catalog)(resolveAsset(asSeenBy(catalog, steward), "v"));
  expect(blindSpots).toEqual(isBlind ? [expect.stringContaining("not all in the catalog")] : []);
});

test("Removals tells of a missing audit log before anything is decided", async () => {
  const { catalog, crawlWith } = await cleanupUnderTest([old("t")], [], { coverage: covering(ago(760, 0)) });
  expect(readRemovals(asSeenBy(catalog, steward)).unaudited).toEqual(["acme"]);
  await crawlWith([old("t")], [], { coverage: [...covering(ago(760, 0)), ...audited()] });
  expect(readRemovals(asSeenBy(catalog, steward)).unaudited).toEqual([]);
});

test("a prompt that is left open drops nothing, however often other sources are crawled meanwhile", async () => {
  const coverage = [...covering(ago(760, 0), ago(0, 12)), ...audited()];
  const { catalog, decide } = await cleanupUnderTest([old("t")], [], {
    settings: { cleanup: { quarantineDays: 0 } },
    coverage,
  });
  await decide("drop", "t");
  const listed = pendingRemovals(asSeenBy(catalog, ADMINISTRATOR), { logsReach: NOW - HOUR });
  catalog.now = () => NOW + 12 * HOUR;
  await updateCleanup(catalog);
  expect(await applyRemovals(asSeenBy(catalog, ADMINISTRATOR), listed, {})).toMatchObject([
    { problem: expect.stringContaining("over an hour old") },
  ]);
});
