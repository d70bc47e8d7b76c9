import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import { stringify } from "yaml";
import { changeAccess, type VisibleCatalog } from "#catalog/access";
import { type Caller, requireRole } from "#catalog/model/caller.ts";
import { type Catalog, wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { addedSources } from "#db/schema/crawls.ts";
import type { SourceControls } from "./controls.ts";
import type { Fault, SourceDraft, SourceSetup } from "./source-setup.ts";

const MAX_SOURCES = 500;

/** The sources that were added in the portal, for the crawler. People ask through `listAddedSources`. */
export function storedSources({ db }: Catalog): SourceDraft[] {
  return db.select().from(addedSources).orderBy(addedSources.name).all();
}

export function listAddedSources(catalog: VisibleCatalog, { setup }: SourceControls) {
  requireRole(catalog.caller, "admin", "see the settings of sources");
  const namesInFile = setup.namesInFile();
  return storedSources(catalog).map((source) => ({
    ...source,
    /** The configuration file has a source of this name, which is used in its place. */
    overridden: namesInFile.includes(source.name),
    /** What keeps it from being crawled, such as a variable that is no longer set. */
    faults: setup.check(source).faults,
  }));
}

export type AddedSource = ReturnType<typeof listAddedSources>[number];

export function readAddedSource(catalog: VisibleCatalog, controls: SourceControls, name: string) {
  const source = listAddedSources(catalog, controls).find((it) => it.name === name);
  if (source) return source;
  throw controls.setup.namesInFile().includes(name) ? setInFile(name) : unknownSource(name);
}

const unknownSource = (name: string) => new HeliosError("not-found", `No source is named "${name}".`);

const setInFile = (name: string) =>
  new HeliosError("conflict", `The configuration file defines the source "${name}". Change it there.`);

export function readSourceChoices(catalog: VisibleCatalog, { setup }: SourceControls) {
  requireRole(catalog.caller, "admin", "add a source");
  return {
    types: setup.forms(),
    variables: setup.variables(),
    /** Schedules are read in it. */
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    isDemo: catalog.settings.demo,
  };
}

/** A fault in the settings is a result, as a failed connection is. */
export async function testSource(caller: Caller, { setup }: SourceControls, given: SourceDraft) {
  requireRole(caller, "admin", "test a source");
  const { draft, faults } = setup.check(given);
  const checks = faults.length > 0 ? [] : await setup.test(draft);
  return { ok: faults.length === 0 && checks.every(({ outcome }) => outcome !== "failed"), faults, checks };
}

export type SourceTest = Awaited<ReturnType<typeof testSource>>;

export function previewSource(caller: Caller, { setup }: SourceControls, given: SourceDraft) {
  requireRole(caller, "admin", "preview a source");
  return setup.preview(checked(setup, given));
}

export async function listSourceOptions(caller: Caller, { setup }: SourceControls, given: SourceDraft) {
  requireRole(caller, "admin", "look into a source");
  return { options: await setup.listOptions(checked(setup, given)) };
}

/** Stores nothing unless the connection works. The first crawl is queued when this resolves. */
export async function addSource(visible: VisibleCatalog, controls: SourceControls, given: SourceDraft) {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "admin", "add a source");
  const { setup } = controls;
  const draft = checked(setup, given);
  requireRoomFor(catalog, setup, draft.name);
  await requireConnection(setup, draft);
  await changeAccess(visible, `Added the ${draft.type} source ${draft.name}`, () => {
    // Checked again, since testing the connection took a while.
    requireRoomFor(catalog, setup, draft.name);
    catalog.db.insert(addedSources).values(draft).run();
  });
  setup.reload();
  controls.crawlNow(draft.name, { fullSweep: true });
  return readAddedSource(visible, controls, draft.name);
}

function requireRoomFor(catalog: Catalog, setup: SourceSetup, name: string): void {
  if (catalog.settings.demo) {
    throw new HeliosError(
      "conflict",
      'This is the demo, and real data is never mixed with it. Choose "Connect your own data" on its start page.',
    );
  }
  const stored = storedSources(catalog).map((source) => source.name);
  if ([...stored, ...setup.namesInFile()].includes(name))
    throw new HeliosError("conflict", `There already is a source named "${name}". Choose another name.`);
  if (stored.length >= MAX_SOURCES)
    throw new HeliosError("too-large", `At most ${MAX_SOURCES} sources can be added in the portal.`);
}

/**
 * New settings are tested and then crawled. A new schedule alone needs no connection.
 * With `basedOn`, only the settings that differ from it are changed, so a colleague's changes stay.
 */
export async function changeSource(
  visible: VisibleCatalog,
  controls: SourceControls,
  name: string,
  change: Partial<Pick<SourceDraft, "schedule" | "settings">> & { basedOn?: SourceDraft["settings"] },
) {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "admin", "change a source");
  const { setup } = controls;
  const before = readAddedSource(visible, controls, name);
  if (before.overridden) throw setInFile(name);
  const { schedule = before.schedule, basedOn = before.settings, settings: edited = basedOn } = change;
  const settings = merged(basedOn, edited, before.settings) as SourceDraft["settings"];
  const draft = checked(setup, { name, type: before.type, schedule, settings });
  const changedKeys = Object.keys({ ...before.settings, ...draft.settings }).filter(
    (key) => !isDeepStrictEqual(before.settings[key], draft.settings[key]),
  );
  const hasNewSettings = changedKeys.length > 0;
  if (draft.schedule !== before.schedule) changedKeys.push("schedule");
  if (changedKeys.length === 0) return before;

  if (hasNewSettings) await requireConnection(setup, draft);
  await changeAccess(visible, `Changed ${changedKeys.join(", ")} of the source ${name}`, () => {
    // Read again, since testing the connection took a while.
    const now = readAddedSource(visible, controls, name);
    if (!isDeepStrictEqual(entryOf(now), entryOf(before)))
      throw new HeliosError("conflict", `Someone changed the source "${name}" just now. Save again.`);
    catalog.db.update(addedSources).set(draft).where(eq(addedSources.name, name)).run();
  });
  setup.reload();
  if (hasNewSettings) controls.crawlNow(name, { fullSweep: true });
  return readAddedSource(visible, controls, name);
}

/** `current`, with what was changed from `base` to `edited`, at any depth. */
function merged(base: unknown, edited: unknown, current: unknown): unknown {
  if (isDeepStrictEqual(base, edited)) return current;
  const groups = [base, edited, current].map((it) => it ?? {});
  if (!groups.every(isGroup)) return edited;
  const entries = Object.keys({ ...groups[1], ...groups[2] })
    .map((key) => [key, merged(groups[0]?.[key], groups[1]?.[key], groups[2]?.[key])])
    .filter(([, value]) => value !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : edited && {};
}

const isGroup = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && !Array.isArray(value);

/** What only this source reported becomes `out-of-scope`. Pages and curation stay. */
export async function removeSource(visible: VisibleCatalog, controls: SourceControls, name: string) {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "admin", "remove a source");
  const { type } = readAddedSource(visible, controls, name);
  await changeAccess(visible, `Removed the ${type} source ${name}`, () => {
    catalog.db.delete(addedSources).where(eq(addedSources.name, name)).run();
  });
  controls.setup.reload();
}

/** As entries of the configuration file. */
export function exportSources(catalog: VisibleCatalog) {
  requireRole(catalog.caller, "admin", "export sources");
  const sources = storedSources(catalog).map(entryOf);
  return { sources, yaml: stringify({ sources }, { lineWidth: 0, compat: "yaml-1.1" }) };
}

export function entryOf({ name, type, schedule, settings }: SourceDraft): Record<string, unknown> {
  return { name, type, ...settings, ...(schedule && { schedule }) };
}

export function leaveDemo(caller: Caller, { setup }: SourceControls): void {
  requireRole(caller, "admin", "leave the demo");
  if (!setup.leaveDemo) throw new HeliosError("conflict", "This portal is not running the built-in demo.");
  setup.leaveDemo();
}

export const describeFaults = (faults: Fault[]): string =>
  faults
    .slice(0, 5)
    .map(({ field, message }) => `${field} ${message}.`)
    .join(" ");

function checked(setup: SourceSetup, given: SourceDraft): SourceDraft {
  const { draft, faults } = setup.check(given);
  if (faults.length > 0) throw new HeliosError("invalid", describeFaults(faults));
  return draft;
}

async function requireConnection(setup: SourceSetup, draft: SourceDraft): Promise<void> {
  const failure = (await setup.test(draft)).find(({ outcome }) => outcome === "failed");
  if (failure) throw new HeliosError("invalid", `Nothing was saved. ${failure.subject}: ${failure.message}`);
}
