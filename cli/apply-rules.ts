// Which configuration file may change a catalog's rules, and what becomes of any other.

import { existsSync, realpathSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { changeAccess, currentRules } from "#catalog/access";
import { followRestrictions } from "#catalog/administration";
import { reportingSources, storedSources } from "#catalog/sources";
import {
  assetsById,
  type Catalog,
  followLabelRules,
  progressOf,
  type Rules,
  saveRules,
  sharedPartOf,
  storedRules,
} from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { someOf } from "#catalog/util/format.ts";
import { EXTRA_FILES } from "#db/backup/names.ts";
import { inList } from "#db/queries.ts";
import { restrictions } from "#db/schema/access.ts";
import { heldSources } from "#db/schema/crawls.ts";
import { write } from "#db/write.ts";
import type { Config } from "./config.ts";
import { printable } from "./output.ts";
import { asAdministrator } from "./workspace.ts";

/**
 * What a command needs from the configuration, from least to most: nothing, since it only shows the administrator what
 * is stored; the rules; the settings of the sources that it crawls; a file that agrees with the catalog in everything;
 * or, for a portal, a file that becomes the catalog's own.
 */
export type ConfigNeed = "nothing" | "rules" | "some sources" | "whole file" | "own file";

export const needsFile = (need: ConfigNeed): boolean => need !== "nothing" && need !== "rules";

export interface ApplyOptions {
  configFile: string | undefined;
  dataFolder: string;
  need: ConfigNeed;
  /** The operator has asked for this file to become the catalog's own. */
  adopt?: boolean;
}

/** The migration from 0.1.0 notes the ids of the datasets that were restricted then. */
const restrictedBefore = progressOf<number[]>("restricted before the rules were stored", []);

const ADOPT = "To make it the catalog's own file, run the command once with --adopt.";

/**
 * Stores the configuration's rules if it is the catalog's own file. With another file, or none, the stored rules stay
 * in force. Returns whether the file was applied.
 */
export async function applyRules(catalog: Catalog, config: Config, opening: ApplyOptions): Promise<boolean> {
  const { configFile, dataFolder, need, adopt } = opening;
  const stored = storedRules(catalog.db);
  if (configFile) {
    const given = rulesIn(config, resolve(configFile), dataFolder);
    if (adopt || isOwnFile(stored, configFile, dataFolder)) return store(catalog, given, stored);
    const outcome = stored?.file
      ? outcomeBesideOwnFile(stored, given, need)
      : outcomeAsFirstFile(catalog, given, stored, opening);
    if (outcome === "own") return store(catalog, given, stored);
    if (outcome === "stand-in") return store(catalog, { ...given, file: null }, stored);
    if (outcome && "refusal" in outcome)
      throw new HeliosError("configuration", `${configFile} ${outcome.refusal} ${ADOPT}`);
    if (outcome) console.error(printable(`${configFile} ${outcome.notice} ${ADOPT}`));
  }
  if (stored) carryOnUnder(catalog, stored, configFile);
  else carryOnWithoutRules(catalog, opening);
  return false;
}

function rulesIn(config: Config, file: string, dataFolder: string): Rules {
  return {
    file: { absolute: file, fromDataFolder: relative(dataFolder, file) },
    settings: sharedPartOf(config),
    sources: JSON.parse(
      JSON.stringify(config.sources, ["name", "type", "schedule", "upstream", "fingerprint"]),
    ),
  };
}

/** Where the catalog's own file is to be found from this process. */
export function ownFilesOf(rules: Rules | undefined, dataFolder: string): string[] {
  if (!rules?.file) return [];
  return [resolve(dataFolder, rules.file.fromDataFolder), rules.file.absolute].filter(existsSync);
}

const isOwnFile = (stored: Rules | undefined, file: string, dataFolder: string) =>
  ownFilesOf(stored, dataFolder).some((own) => realpathSync(own) === realpathSync(file));

/**
 * `own`: the file becomes the catalog's own. `stand-in`: its rules apply until a file arrives that names every source.
 * Undefined: no rule differs, so there is nothing to do.
 */
type RulesOutcome = "own" | "stand-in" | { refusal: string } | { notice: string } | undefined;

/**
 * The catalog has a file already. Another replaces it only if it just adds restrictions and sources, as a moved or
 * newer copy does.
 */
function outcomeBesideOwnFile(stored: Rules, given: Rules, need: ConfigNeed): RulesOutcome {
  const ownFile = stored.file?.absolute ?? "";
  if (basename(ownFile) === EXTRA_FILES.generatedConfig && needsFile(need)) return "own";

  const [newRestrictions, lifted] = [restrictedOnlyBy(given, stored), restrictedOnlyBy(stored, given)];
  const [newSources, lacking] = [sourcesOnlyIn(given, stored), sourcesOnlyIn(stored, given)];
  const changed = changedKeys(stored, given);
  const differences = [
    ...(lifted.length > 0 ? [`lifts the restriction on ${patternsOf(lifted)}`] : []),
    ...(lacking.length > 0 ? [`lacks or changes the source ${someOf(lacking)}`] : []),
    ...(changed.length > 0 ? [`differs in ${changed.join(", ")}`] : []),
  ];
  if (differences.length === 0) {
    const hasNews = newRestrictions.length > 0 || (newSources.length > 0 && needsFile(need));
    const hasMoved = need === "some sources" && !existsSync(ownFile);
    return hasNews || hasMoved || need === "own file" ? "own" : undefined;
  }

  const fault = `is not this catalog's own file, ${ownFile}. It ${differences.join(", and ")}.`;
  const notice = `${fault} The catalog's rules hold.`;
  if (need === "nothing") return { notice };
  if (newRestrictions.length > 0)
    return { refusal: `${fault} Its restriction on ${patternsOf(newRestrictions)} would not hold.` };
  return need === "rules" || (need === "some sources" && newSources.length === 0)
    ? { notice }
    : { refusal: fault };
}

/**
 * No file is on record yet, so the catalog's contents decide whether this one is its full configuration or a narrower
 * one.
 */
function outcomeAsFirstFile(
  catalog: Catalog,
  given: Rules,
  stored: Rules | undefined,
  opening: ApplyOptions,
): RulesOutcome {
  const { configFile = "", dataFolder, need } = opening;
  const lifted = stored
    ? restrictedOnlyBy(stored, given).map(({ pattern }) => pattern)
    : noLongerRestricted(catalog);
  if (lifted.length > 0) {
    const fault = `lifts this catalog's restriction on ${someOf(lifted)}, so it may not be the right file.`;
    return need === "nothing" ? { notice: fault } : { refusal: fault };
  }
  const generated = join(dataFolder, EXTRA_FILES.generatedConfig);
  if (resolve(configFile) === generated) return "own";
  const added = storedSources(catalog).map(({ name }) => name);
  const ofFiles = reportingSources(catalog).filter((name) => !added.includes(name));
  const lacking = ofFiles.filter((name) => !given.sources.some((source) => source.name === name));
  const isUnrelated = existsSync(generated) || (lacking.length > 0 && lacking.length === ofFiles.length);
  if (isUnrelated && !needsFile(need)) return { notice: "is not the file that this catalog was made from." };
  return lacking.length === 0 ? "own" : "stand-in";
}

/** While no rules are stored, `currentRules` are those of the file at hand and of the portal. */
function noLongerRestricted(catalog: Catalog): string[] {
  const before = restrictedBefore.read(catalog);
  const rules = currentRules(catalog);
  const open = before.filter((id) => !rules.some(({ datasets }) => datasets.has(id)));
  return [...assetsById(catalog, open).values()].map(({ name }) => name);
}

const restrictionsIn = ({ settings }: Rules) =>
  settings.access.restricted.flatMap(({ datasets, teams }) =>
    datasets.map((pattern) => ({ pattern, teams })),
  );

/** Those that `other` lacks, or opens to more teams. */
function restrictedOnlyBy(rules: Rules, other: Rules) {
  const theirs = restrictionsIn(other);
  return restrictionsIn(rules).filter(
    ({ pattern, teams }) =>
      !theirs.some((it) => it.pattern === pattern && it.teams.every((team) => teams.includes(team))),
  );
}

const patternsOf = (found: { pattern: string }[]) => someOf(found.map(({ pattern }) => pattern));

const sourcesOnlyIn = (rules: Rules, other: Rules) =>
  rules.sources
    .filter(
      ({ name, fingerprint }) =>
        !other.sources.some((it) => it.name === name && it.fingerprint === fingerprint),
    )
    .map(({ name }) => name);

/** The top-level keys that differ, apart from restrictions. `search` is each process's own. */
function changedKeys(before: Rules, after: Rules): string[] {
  const [old, now] = [before, after].map(
    ({ settings: { search, ...rules } }): Record<string, unknown> => ({
      ...rules,
      access: { ...rules.access, restricted: [] },
    }),
  );
  return Object.keys({ ...old, ...now }).filter((key) => !isDeepStrictEqual(old?.[key], now?.[key]));
}

async function store(catalog: Catalog, given: Rules, stored: Rules | undefined): Promise<true> {
  if (!isDeepStrictEqual(given, stored)) await replaceRules(catalog, given, stored);
  await followLabelRules(catalog);
  return true;
}

async function replaceRules(catalog: Catalog, given: Rules, stored: Rules | undefined): Promise<void> {
  const { db } = catalog;
  const { summary, warnings, kept } = stored
    ? compare(stored, given)
    : { summary: [], warnings: [], kept: [] };
  const change = () => {
    saveRules(db, given);
    const names = given.sources.map(({ name }) => name);
    db.delete(heldSources).where(inList(heldSources.name, names)).run();
    for (const restriction of kept) db.insert(restrictions).values(restriction).onConflictDoNothing().run();
  };
  const origin = given.file?.absolute ?? "The configuration";
  await (summary.length > 0
    ? changeAccess(asAdministrator(catalog), `${origin} ${summary.join("; ")}`, change)
    : write(db, change));
  for (const warning of warnings) console.error(printable(`${origin} ${warning}.`));
  await followRestrictions(catalog);
}

function compare(stored: Rules, given: Rules) {
  const namesIn = ({ sources }: Rules) => sources.map(({ name }) => name);
  const removed = namesIn(stored).filter((name) => !namesIn(given).includes(name));
  const added = namesIn(given).filter((name) => !namesIn(stored).includes(name));
  const gone = restrictedOnlyBy(stored, given);
  // A removed source's assets keep their pages, so the restrictions that hid them must stay too.
  const isLeft = (pattern: string) => !restrictionsIn(given).some((it) => it.pattern === pattern);
  const kept = removed.length > 0 ? gone.filter(({ pattern }) => isLeft(pattern)) : [];
  const say = (words: string, names: string[]) =>
    names.length > 0 ? [words.replace("…", () => names.join(", "))] : [];
  const patterns = (found: { pattern: string }[]) => found.map(({ pattern }) => pattern);
  const warnings = [
    ...say("lifted or widened the restriction on …", patterns(gone.filter((it) => !kept.includes(it)))),
    ...say(
      "left out the restriction on … together with a source, so it stays. Lift it under Administration",
      patterns(kept),
    ),
  ];
  const summary = [
    ...say("restricted …", patterns(restrictedOnlyBy(given, stored))),
    ...say("changed …", changedKeys(stored, given)),
    ...say("added the source …", added),
    ...say("left out the source …", removed),
    ...warnings,
  ];
  return { summary, warnings, kept };
}

function carryOnUnder(catalog: Catalog, { settings }: Rules, configFile: string | undefined): void {
  // Without a file, a command must not download the search model, which the catalog may have switched off.
  if (!configFile) catalog.ownSettings = { ...catalog.ownSettings, search: settings.search };
}

function carryOnWithoutRules(catalog: Catalog, { dataFolder, need }: ApplyOptions): void {
  if (need !== "nothing") {
    throw new HeliosError(
      "configuration",
      `The catalog in ${dataFolder} was stored by Helios 0.1.0, and does not know its restrictions yet. Give its file with --config, once.`,
    );
  }
  const { ownSettings } = catalog;
  const restricted = [{ datasets: ["*"], teams: [], upcoming: true }];
  catalog.ownSettings = { ...ownSettings, access: { ...ownSettings.access, restricted } };
}
