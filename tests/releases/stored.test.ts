// Every release must open what each earlier one stored. If this fails, write a migration: never store a release again.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import {
  asSeenBy,
  callerFor,
  callerOfToken,
  listAccessChanges,
  matchAssets,
  sessionsUnder,
} from "#catalog/access";
import { listRestrictions, listTeamsInFull } from "#catalog/administration";
import { openCatalog } from "#catalog/background";
import {
  caseOf,
  currentVerdictOf,
  listAnswered,
  openCase,
  readSession,
  undoDecision,
} from "#catalog/cleanup";
import { logOf } from "#catalog/cleanup/cases.ts";
import { backupsOf } from "#catalog/cleanup/removal/backups.ts";
import { listConventionFindings } from "#catalog/conventions";
import { editAsset, listAnnouncements, listEdits, listSuggestions, undoEdit } from "#catalog/curation";
import { listTermEdits, readTerm } from "#catalog/glossary";
import { listPipelines, readQuality } from "#catalog/health";
import { readDomain, readHistory } from "#catalog/inventory";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { catalogSettings } from "#catalog/model/settings/catalog.ts";
import { listFollowed, readInbox } from "#catalog/notifications";
import { latestCall, listVersions } from "#catalog/onboarding";
import { describeAssetInFull } from "#catalog/presenters";
import { listUnansweredSearches, search, updateSearchIndex } from "#catalog/search";
import { listFindings as listSensitive } from "#catalog/sensitivity";
import { exportSources, listRuns, uploadFolderOf } from "#catalog/sources";
import { closeCatalog, storedRules } from "#catalog/store";
import { readAssetUsage } from "#catalog/usage";
import { listWrites } from "#catalog/write-back";
import { unpack } from "#db/backup/archive.ts";
import { connect, databaseIn } from "#db/connection.ts";
import { checkIntegrity } from "#db/version.ts";
import { edges } from "#tests/lineage/support.ts";
import { emptyCatalog } from "#tests/support/catalog.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { NOW } from "#tests/usage/support.ts";
import { ANA, BO, fillAndBackUp, ORDERS, SETTINGS } from "./fill.ts";
import { archiveOf, currentMigrations, storedReleases } from "./releases.ts";

const releases = storedReleases();
const FIRST = { offset: 0, limit: 50 };
const mentions = (value, ...words) => {
  for (const word of words) expect(JSON.stringify(value)).toContain(word);
};

describe.for(["this checkout", ...Object.keys(releases)])("the catalog stored by %s", (release) => {
  let catalog;
  let secrets;
  const admin = (read, ...args) => read(asSeenBy(catalog, ADMINISTRATOR), ...args);
  const show = (name) => admin(describeAssetInFull, name);

  beforeAll(async () => {
    const file = releases[release] ? archiveOf(release) : join(scratchFolder(), "backup.tar.gz");
    secrets = releases[release]?.secrets ?? (await fillAndBackUp(file));
    const folder = scratchFolder();
    await unpack(file, folder);
    catalog = await openCatalog(folder, catalogSettings.parse(SETTINGS));
    catalog.now = () => NOW;
  });
  afterAll(() => catalog && closeCatalog(catalog));

  test("is sound, and ends with the tables and indexes of a new one", async () => {
    checkIntegrity(catalog.db);
    const fresh = await emptyCatalog();
    const [ours, theirs] = [catalog, fresh].map(({ db }) =>
      db.$client
        .prepare("select name, sql from sqlite_schema where tbl_name not glob 'search_*_*' order by name")
        .all(),
    );
    closeCatalog(fresh);
    expect(ours).toEqual(theirs);
  });

  test("has its assets, their history, lineage and usage", () => {
    expect(show("events_2024")).toMatchObject({ name: "acme.shop.events_*", shards: { count: 2 } });
    expect(show("mart.sales").description).toBe("One row for each sale.");
    mentions(admin(readHistory, ORDERS), '"path":"total"');
    expect(edges(catalog, ORDERS, { direction: "down", column: "id" })).toHaveLength(1);
    const usage = admin(readAssetUsage, ORDERS, { days: 700 });
    expect(usage).toMatchObject({ reads: 2 });
    mentions(usage, ANA);
    expect(admin(listRuns, { limit: 9 }).items.map(({ outcome }) => outcome)).toEqual(
      Array(3).fill("complete"),
    );
    mentions(admin(listPipelines, { filter: "", ...FIRST }), "check_orders");
    mentions(admin(readQuality, ORDERS), "not_null");
  });

  test("has what people wrote", () => {
    const orders = show(ORDERS);
    expect(orders).toMatchObject({
      description: 'Every "purchase", naïvely.\n注文',
      owners: [{ name: ANA }, { name: "people" }],
      tags: ["core"],
      certified: true,
    });
    expect(orders.columns[0]).toMatchObject({ path: "id", description: "Receipt number" });
    expect(show("events_2025").deprecation).toMatchObject({ note: "Moving", date: "2027-01-31" });
    expect(admin(listEdits, ORDERS).items.at(-1)).toMatchObject({ after: "First words", at: NOW });
    expect(admin(readTerm, 1)).toMatchObject({
      definition: "Money in, less refunds.",
      synonyms: ["Takings"],
    });
    mentions(admin(listTermEdits, 1), "Money.");
    mentions(orders.glossary, "Revenue");
    mentions(admin(listSuggestions, ORDERS), "money", "Finance asks.", BO);
    mentions(admin(listAnnouncements), "Stocktaking on Friday");
    mentions(admin(listSensitive, { kind: "personal", dismissed: true, filter: "" }), "phone");
    mentions(admin(listConventionFindings, { waived: true }), "Agreed for now");
    mentions(admin(listWrites, { limit: 9 }), "Receipt number", "written");
  });

  test("has its reviews, decisions and holds", () => {
    const [dropped, kept, held] = ["tmp_copy", "ledger", "receipts"].map((name) => show(name).id);
    expect(caseOf(catalog, dropped)).toMatchObject({
      state: "drop",
      reason: "A leftover",
      decidedBy: ANA,
      announcedAt: NOW,
    });
    expect(caseOf(catalog, kept)).toMatchObject({ state: "keep", reason: "Read at the year's end" });
    expect(backupsOf(catalog, dropped)).toMatchObject([{ step: "scripted" }]);
    expect([currentVerdictOf(catalog, held).protection, logOf(catalog, held)[0].note]).toEqual([
      "hold",
      "Audit",
    ]);
    mentions(admin(readSession, 1), "Spring cleaning", "A leftover");
  });

  test("lets in whom it did, and shows each what it did", async () => {
    const [ana, bo, cy] = [ANA, BO, "cy@example.com"].map((email) => callerFor(catalog, email));
    expect([ana, bo, cy]).toMatchObject([
      { name: "Ana Example", role: "steward", teams: ["analysts"] },
      { role: "viewer", teams: ["people"] },
      { role: "guest" },
    ]);
    expect([ana, bo].map((caller) => matchAssets(asSeenBy(catalog, caller), "salaries").length)).toEqual([
      0, 1,
    ]);
    expect(await callerOfToken(catalog, secrets.token)).toMatchObject({ id: "token:ci", role: "steward" });
    expect(sessionsUnder(catalog, "provider").find(secrets.session).holder).toBe(ANA);
    mentions(admin(listTeamsInFull, {}), "etl@example.com");
    mentions(admin(listAccessChanges, { limit: 50 }), "Created the token");
    mentions(listFollowed(asSeenBy(catalog, bo)), ORDERS);
    mentions(readInbox(asSeenBy(catalog, bo), { limit: 9 }).items, `The columns of ${ORDERS} changed`);
  });

  test("has its added source with its upload, and its definitions", () => {
    expect(admin(exportSources).sources).toMatchObject([
      { name: "analytics", type: "dbt", schedule: "0 3 * * *" },
    ]);
    const upload = join(uploadFolderOf(catalog.dataFolder, "analytics"), "manifest.json");
    expect(readFileSync(upload, "utf8")).toContain("model.shop.sales");
    expect(admin(listVersions, 1, FIRST).items).toMatchObject([
      { version: 2, note: "Handed over", content: { owner: "people" } },
      { version: 1, content: { owner: "sales" } },
    ]);
    expect(latestCall(catalog, 1)).toMatchObject({ event: "changed", status: "waiting" });
  });

  if (release !== "0.1.0")
    test("has its domains, its rules and a restriction that waits for its dataset", () => {
      expect(show(ORDERS).domain).toMatchObject({ name: "Retail" });
      expect(admin(readDomain, "retail").description).toBe("The tills.");
      mentions(storedRules(catalog.db), "staging-core-marts", "warehouse");
      mentions(admin(listRestrictions), "payroll", '"upcoming":true');
    });

  test("can be searched and edited", async () => {
    mentions(await admin(listUnansweredSearches), "unicorns");
    await updateSearchIndex(catalog);
    const find = async (q) => (await admin(search, { q })).results.map(({ name }) => name);
    expect(await find("purchase")).toContain(ORDERS);
    const { revision } = await admin(editAsset, ORDERS, { description: "Zeppelin" });
    expect(await find("zeppelin")).toContain(ORDERS);
    await admin(undoEdit, revision);
    expect(show(ORDERS).description).toContain("purchase");
  });
});

test("a review that 0.1.0 left open says what became of its drops, and can still undo and take back", async () => {
  const folder = scratchFolder();
  await unpack(archiveOf("0.1.0"), folder);
  const old = connect(databaseIn(folder)).$client;
  const [dropped, kept, answered] = ["tmp_copy", "ledger", "receipts"].map((name) =>
    old.prepare("select id from assets where short_name = ?").pluck().get(name),
  );
  // As 0.1.0 wrote them: a drop, a keep that called it off in a batch of its own, and an answered question.
  const drop = { ...openCase(dropped), state: "drop", decidedBy: ANA };
  const question = {
    ...openCase(answered),
    state: "ask",
    announcedAt: NOW,
    asked: [{ name: BO, type: "person" }],
  };
  old.exec(`delete from cleanup_log; delete from legal_holds; delete from agenda_items where asset_id = ${answered};
    update review_sessions set closed_at = null;
    update cleanup_cases set state = 'open', announced_at = null where asset_id = ${dropped};
    insert into cleanup_cases (asset_id, revision, state, reason, decided_by, decided_at, until, announced_at, asked,
      acknowledged, estimated_saving, storage_cost) values (${answered}, 4, 'drop', '', '${BO}', ${NOW}, ${NOW}, ${NOW}, '[]', '[]', 0, 0)`);
  const log =
    old.prepare(`insert into cleanup_log (id, batch, asset_id, session_id, action, before, actor, at, note)
    values (?, ?, ?, ?, ?, ?, '${ANA}', ${NOW}, '')`);
  for (const [id, assetId, sessionId, action, before] of [
    [1, dropped, 1, "drop", openCase(dropped)],
    [2, kept, 1, "keep", openCase(kept)],
    [3, dropped, null, "reopen", drop],
    [4, answered, null, "drop", question],
  ])
    log.run(id, id, assetId, sessionId, action, JSON.stringify(before));
  old.close();

  const catalog = await openCatalog(folder, catalogSettings.parse(SETTINGS));
  onTestFinished(() => closeCatalog(catalog));
  catalog.now = () => NOW;
  const statusOf = (id) =>
    readSession(asSeenBy(catalog, ADMINISTRATOR), 1).agenda.find((it) => it.assetId === id).status;
  expect([dropped, kept].map(statusOf)).toEqual(["called-off", "keep"]);
  await undoDecision(asSeenBy(catalog, ADMINISTRATOR), 2);
  expect([dropped, kept].map(statusOf)).toEqual(["drop", "undecided"]);
  expect(listAnswered(asSeenBy(catalog, callerFor(catalog, BO)))).toMatchObject([
    { asset: { shortName: "receipts" } },
  ]);
});

test("a migration that was released is never changed", () => {
  const current = currentMigrations();
  for (const { migrations } of Object.values(releases))
    expect(current.slice(0, migrations.length)).toEqual(migrations);
  // The migrator passes over one that is older than the last that it applied.
  const times = current.map(({ when }) => when);
  expect(times).toEqual([...new Set(times)].sort((a, b) => a - b));
});
