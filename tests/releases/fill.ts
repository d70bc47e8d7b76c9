// Uses every feature that stores something, on a small fictional shop. `stored.test.ts` reads it all back.

import { join } from "node:path";
import { pino } from "pino";
import { asSeenBy, callerFor, createToken, newToken, recordSignIn, sessionsUnder } from "#catalog/access";
import { addTeamMember, mapServiceAccount, restrictDatasets, updatePerson } from "#catalog/administration";
import { openCatalog } from "#catalog/background";
import {
  createSession,
  decide,
  decisionInput,
  finishSession,
  pendingRemovals,
  placeHold,
  planScripts,
  readSession,
  sessionInput,
} from "#catalog/cleanup";
import { listConventionFindings, waiveFinding } from "#catalog/conventions";
import { addDomain, editAsset, postAnnouncement, suggestEdit } from "#catalog/curation";
import { addTerm, editTerm } from "#catalog/glossary";
import { receiveEvent } from "#catalog/health";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { setFollowing } from "#catalog/notifications";
import {
  addDefinition,
  addVersion,
  definitionInput,
  draftDefinition,
  draftVersion,
  versionInput,
} from "#catalog/onboarding";
import { listUnansweredSearches, noteSearch, search } from "#catalog/search";
import { decideFindings } from "#catalog/sensitivity";
import { addSource, uploadArtifact } from "#catalog/sources";
import { closeCatalog } from "#catalog/store";
import { DAY, MINUTE } from "#catalog/util/time.ts";
import { previewWriteBack, writeBack } from "#catalog/write-back";
import { applyRules } from "#cli/apply-rules.ts";
import { loadConfig } from "#cli/config.ts";
import { sourceControls } from "#cli/source-controls.ts";
import { crawl } from "#crawler/crawl.ts";
import { reportReaders } from "#crawler/report-readers.ts";
import { Scheduler } from "#crawler/scheduler.ts";
import { writeBackup } from "#db/backup/write.ts";
import { old, oldView, read } from "#tests/cleanup/support.ts";
import { entry, manifestOf } from "#tests/declared/support.ts";
import { named, runEvent } from "#tests/health/support.ts";
import { storeListing } from "#tests/support/catalog.ts";
import { projectWithExport, tableResource, writeExport } from "#tests/support/helios.ts";
import { ago, covering, NOW } from "#tests/usage/support.ts";

export const [ANA, BO] = ["ana@example.com", "bo@example.com"];
export const ORDERS = "acme.shop.orders";

export const SETTINGS = {
  access: { teamGroups: ["analysts"] },
  search: { semantic: false },
  conventions: { preset: "staging-core-marts" },
  onboarding: { webhook: { url: "https://ingest.example.com/" } },
};

const warehouseWith = (orderColumns) => ({
  tables: [
    tableResource(ORDERS, orderColumns, { numRows: "7", numBytes: "700" }),
    oldView("acme.mart.sales", "orders"),
    ...["events_2024", "events_2025", "tmp_copy", "ledger", "receipts", "acme.hr.salaries"].map((name) =>
      old(name),
    ),
  ],
  jobs: [read("orders", 1), read("orders", 400)],
  coverage: covering(ago(760, 0)),
});

/** Writes a backup of the filled catalog to `file`. Returns the made-up secrets, of which it holds only hashes. */
export async function fillAndBackUp(file) {
  const folder = projectWithExport(warehouseWith(["id", "email", "phone"]), SETTINGS);
  const workspace = { configFile: join(folder, "helios.yaml"), dataFolder: join(folder, ".helios") };
  const config = loadConfig(workspace.configFile);
  const catalog = await openCatalog(workspace.dataFolder, config);
  catalog.now = () => NOW - MINUTE;
  const { signal } = new AbortController();
  const scheduler = new Scheduler(config.sources, async () => {});
  const logger = pino({ level: "silent" });
  const controls = sourceControls({ catalog, scheduler, workspace, logger, stopping: signal, onChange() {} });
  const crawlAll = () =>
    crawl(catalog, scheduler.sources, { only: [], trigger: "command", redact: config.redact, signal });

  await applyRules(catalog, config, { ...workspace, need: "some sources" });
  await crawlAll();
  catalog.now = () => NOW;
  const secrets = await grantAccess(catalog);
  await setFollowing(asSeenBy(catalog, callerFor(catalog, BO)), ORDERS, true);
  await addDbt(catalog, controls);
  writeExport(join(folder, "export"), warehouseWith(["id", "email", "phone", "total"]));
  await crawlAll();
  const ana = callerFor(catalog, ANA);
  await curate(catalog, ana);
  await writeDescriptionBack(catalog, ana);
  await review(catalog, ana);
  await onboard(catalog);
  const assertions = [{ assertion: "not_null", column: "id", success: false }];
  const inputs = [named(ORDERS, { inputFacets: { dataQualityAssertions: { assertions } } })];
  await receiveEvent(
    asSeenBy(catalog, ana),
    reportReaders,
    runEvent("FAIL", { job: "check_orders", inputs }),
  );
  noteSearch(asSeenBy(catalog, ana), "unicorns", await search(asSeenBy(catalog, ana), { q: "unicorns" }));
  // The note is written in the background, and listing waits for it.
  await listUnansweredSearches(asSeenBy(catalog, ana));

  await scheduler.stop();
  closeCatalog(catalog);
  await writeBackup(workspace.dataFolder, file);
  return secrets;
}

async function grantAccess(catalog) {
  await recordSignIn(catalog, { email: ANA, name: "Ana Example", groups: ["analysts"] });
  await updatePerson(asSeenBy(catalog, ADMINISTRATOR), ANA, { role: "steward" });
  await updatePerson(asSeenBy(catalog, ADMINISTRATOR), "cy@example.com", { deactivated: true });
  await addTeamMember(asSeenBy(catalog, ADMINISTRATOR), { team: "people", email: BO });
  await mapServiceAccount(asSeenBy(catalog, ADMINISTRATOR), { email: "etl@example.com", team: "people" });
  await restrictDatasets(asSeenBy(catalog, ADMINISTRATOR), { pattern: "hr", teams: ["people"] });
  await restrictDatasets(asSeenBy(catalog, ADMINISTRATOR), {
    pattern: "payroll",
    teams: ["people"],
    upcoming: true,
  });
  const { token } = await createToken(
    asSeenBy(catalog, ADMINISTRATOR),
    newToken.parse({ name: "ci", role: "steward" }),
  );
  return { token, session: await sessionsUnder(catalog, "provider").start(ANA, DAY) };
}

async function addDbt(catalog, controls) {
  await addSource(asSeenBy(catalog, ADMINISTRATOR), controls, {
    name: "analytics",
    type: "dbt",
    schedule: "0 3 * * *",
    settings: {},
  });
  const sales = entry("model.shop.sales", { schema: "mart", description: "One row for each sale." });
  const bytes = Buffer.from(JSON.stringify(manifestOf([sales])));
  await uploadArtifact(ADMINISTRATOR, controls, { source: "analytics", file: "manifest.json", bytes });
}

async function curate(catalog, ana) {
  await editAsset(asSeenBy(catalog, ana), ORDERS, { description: "First words" });
  await editAsset(asSeenBy(catalog, ana), ORDERS, {
    description: 'Every "purchase", naïvely.\n注文',
    owners: [ANA, "people"],
    tags: ["core"],
    certified: true,
    columns: [{ path: "id", description: "Receipt number" }],
  });
  await editAsset(asSeenBy(catalog, ana), "events_2025", {
    deprecation: { note: "Moving", replacement: ORDERS, date: "2027-01-31" },
  });
  await suggestEdit(asSeenBy(catalog, callerFor(catalog, BO)), ORDERS, {
    tags: ["money"],
    note: "Finance asks.",
  });
  const term = await addTerm(asSeenBy(catalog, ana), {
    name: "Revenue",
    definition: "Money.",
    synonyms: ["Takings"],
    links: [ORDERS],
  });
  await editTerm(asSeenBy(catalog, ana), term.id, { definition: "Money in, less refunds." });
  await addDomain(asSeenBy(catalog, ana), { name: "Retail", description: "The tills.", datasets: ["shop"] });
  await postAnnouncement(asSeenBy(catalog, ana), { title: "Stocktaking on Friday" });
  await decideFindings(asSeenBy(catalog, ana), {
    kind: "personal",
    decision: "dismiss",
    columns: [{ asset: ORDERS, column: "phone" }],
  });
  await waiveFinding(
    asSeenBy(catalog, ana),
    listConventionFindings(asSeenBy(catalog, ana), { waived: false }).items[0].key,
    "Agreed for now",
  );
}

async function writeDescriptionBack(catalog, ana) {
  const write = async (_, changes) => ({
    results: changes.map((change) => ({ ...change, outcome: "written" })),
  });
  const writers = new Map([
    ["warehouse", { objection: () => undefined, connect: async () => ({ write, close() {} }) }],
  ]);
  const { items } = await previewWriteBack(asSeenBy(catalog, ana), writers, { name: ORDERS, limit: 1 });
  await writeBack(asSeenBy(catalog, ana), writers, items);
}

async function review(catalog, ana) {
  await placeHold(asSeenBy(catalog, ana), "receipts", { reason: "Audit" });
  const { id: sessionId } = await createSession(
    asSeenBy(catalog, ana),
    sessionInput.parse({ title: "Spring cleaning", filter: "acme" }),
  );
  const { agenda } = readSession(asSeenBy(catalog, ana), sessionId);
  for (const [table, decision, reason] of [
    ["tmp_copy", "drop", "A leftover"],
    ["ledger", "keep", "Read at the year's end"],
  ]) {
    const { name, revision } = agenda.find((item) => item.name.endsWith(table));
    await decide(
      asSeenBy(catalog, ana),
      decisionInput.parse({ decision, reason, sessionId, assets: [{ name, revision }] }),
    );
  }
  await finishSession(asSeenBy(catalog, ana), sessionId);
  await planScripts(asSeenBy(catalog, ADMINISTRATOR), pendingRemovals(asSeenBy(catalog, ADMINISTRATOR)));
}

async function onboard(catalog) {
  const place = { namespace: "postgres://db:5432", project: "app", dataset: "public" };
  const carts = {
    type: "table",
    ref: { ...place, table: "carts" },
    facts: { kind: "table" },
    columns: [{ path: "id", type: "bigint" }],
  };
  await storeListing(catalog, [{ type: "dataset", ref: place, facts: {} }, carts], { source: "app" });
  const source = "app.public.carts";
  const { content } = draftDefinition(asSeenBy(catalog, ADMINISTRATOR), source);
  const first = { ...content, source, owner: "sales", destination: "acme.staging.stg_carts" };
  await addDefinition(asSeenBy(catalog, ADMINISTRATOR), definitionInput.parse(first));
  const second = {
    ...draftVersion(asSeenBy(catalog, ADMINISTRATOR), 1).content,
    owner: "people",
    seen: 1,
    note: "Handed over",
  };
  await addVersion(asSeenBy(catalog, ADMINISTRATOR), 1, versionInput.parse(second));
}
