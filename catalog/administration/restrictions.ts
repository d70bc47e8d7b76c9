import { eq } from "drizzle-orm";
import { z } from "zod";
import {
  changeAccess,
  currentRules,
  datasetMatcher,
  datasetsAfter,
  datasetsMeantBy,
  findTeam,
  type Rule,
  type VisibleCatalog,
} from "#catalog/access";
import { markDashboardsChanged, resolveTeams } from "#catalog/inventory";
import { requireRole } from "#catalog/model/caller.ts";
import { fullName } from "#catalog/model/names.ts";
import { datasetPattern, teamName } from "#catalog/model/settings/access.ts";
import { updateEmbeddedIndex } from "#catalog/search";
import { markInheritorsChanged } from "#catalog/sensitivity";
import { afterStoring, type Catalog, wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { someOf } from "#catalog/util/format.ts";
import { restrictions } from "#db/schema/access.ts";

const teamList = z.array(teamName).max(100);

export const newRestriction = z.strictObject({
  pattern: datasetPattern,
  teams: teamList.default([]),
  upcoming: z.boolean().optional().describe("It is for datasets that no crawl has found yet"),
});

export const restrictionTeams = z.strictObject({ teams: teamList });

type StoredRestriction = Pick<Rule, "pattern" | "teams" | "upcoming">;

const EXAMPLES = 10;

export function listRestrictions(catalog: VisibleCatalog) {
  requireRole(catalog.caller, "admin", "list restrictions");
  const rules = currentRules(catalog);
  return rules.map((rule) => {
    const { id, pattern, teams, upcoming, datasets } = rule;
    const ids = [...datasets.keys()];
    const overlapping = rules.filter((other) => ids.some((id) => other.datasets.has(id)));
    return {
      id,
      pattern,
      teams,
      upcoming,
      unknownTeams: teams.filter((team) => !findTeam(catalog, team)),
      origin: id === null ? ("configuration" as const) : ("portal" as const),
      datasetCount: datasets.size,
      examples: [...datasets.values()].sort().slice(0, EXAMPLES),
      /** Teams that another restriction admits to some of the same datasets, but that this one excludes. */
      shutsOut: [...new Set(overlapping.flatMap((other) => other.teams))].filter((it) => !teams.includes(it)),
      /** What is wrong with its pattern. */
      problem: rule.isMistaken ? problemOf(rule) : null,
    };
  });
}

/** The restrictions whose pattern matches no dataset, for the commands that run where nobody opens the portal. */
export function listMistakenRestrictions(catalog: Catalog) {
  const mistaken = currentRules(catalog).filter(({ isMistaken }) => isMistaken);
  return mistaken.map((rule) => ({ pattern: rule.pattern, problem: problemOf(rule) }));
}

function problemOf({ pattern, datasets }: Rule): string {
  const meant =
    datasets.size > 0
      ? `Meanwhile it hides ${someOf([...datasets.values()])}, which may be meant.`
      : "It hides nothing.";
  return `${pattern} matches no dataset. ${meant} Correct it, or mark it as upcoming if no crawl has found it yet.`;
}

/** Adds the teams to an earlier restriction of the same datasets. No teams means administrators only. */
export async function restrictDatasets(catalog: VisibleCatalog, input: z.output<typeof newRestriction>) {
  requireRole(catalog.caller, "admin", "restrict datasets");
  const { pattern, upcoming = false } = input;
  const teams = resolveTeams(catalog, input.teams);
  const matched = datasetsAfter(catalog, 0).filter(datasetMatcher(pattern));
  if (matched.length === 0) refuseMistake(catalog, pattern, upcoming);

  const isOfTheSame = (rule: Rule) =>
    rule.pattern.toLowerCase() === pattern.toLowerCase() ||
    (![rule.pattern, pattern].some(hasWildcard) &&
      !rule.isMistaken &&
      matched.length > 0 &&
      matched.length === rule.datasets.size &&
      matched.every(({ id }) => rule.datasets.has(id)));
  const same = currentRules(catalog).filter(isOfTheSame);
  const earlier = same.find(({ id }) => id !== null);
  if (earlier && earlier.teams.length > 0 && teams.length === 0) {
    const message = `${earlier.pattern} is already restricted, and open to ${earlier.teams.join(", ")}.`;
    throw new HeliosError("conflict", `${message} To take a team off, change that restriction's teams.`);
  }
  const all = [...new Set([...(earlier?.teams ?? []), ...teams])];
  const configured = same.find((rule) => rule.id === null && rule.teams.some((team) => !all.includes(team)));
  if (configured) {
    const message = `${configured.pattern} is restricted in the configuration, to ${configured.teams.join(", ")}.`;
    throw new HeliosError(
      "conflict",
      `${message} Change its teams there: a person must pass both restrictions.`,
    );
  }
  return store(catalog, { pattern: earlier?.pattern ?? pattern, teams: all, upcoming });
}

/** `hr.*` is only a way of writing `hr`. */
const hasWildcard = (pattern: string) => pattern.replace(/\.\*$/, "").includes("*");

function refuseMistake(catalog: Catalog, pattern: string, upcoming: boolean): void {
  const { holding, resembling } = datasetsMeantBy(catalog, pattern);
  // A bare name may be that of a table today and of a dataset tomorrow.
  if (upcoming && (holding.length === 0 || !pattern.includes("."))) return;
  const meant = someOf([...holding, ...resembling].map(fullName));
  const advice =
    holding.length > 0
      ? `Single tables cannot be restricted. Restrict the whole of ${meant}.`
      : `${meant && `Did you mean ${meant}? `}If no crawl has found it yet, mark it as upcoming.`;
  throw new HeliosError("invalid", `${pattern} matches no dataset. ${advice}`);
}

export function setRestrictionTeams(
  catalog: VisibleCatalog,
  pattern: string,
  { teams }: z.output<typeof restrictionTeams>,
) {
  requireRole(catalog.caller, "admin", "restrict datasets");
  const earlier = currentRules(catalog).find((rule) => rule.id !== null && rule.pattern === pattern);
  if (!earlier) throw notInPortal();
  return store(catalog, { pattern, teams: resolveTeams(catalog, teams), upcoming: earlier.upcoming });
}

async function store(visible: VisibleCatalog, restriction: StoredRestriction) {
  const catalog = wholeOf(visible);
  const { pattern, teams } = restriction;
  await changeAccess(visible, `Restricted ${pattern} to ${teams.join(", ") || "administrators"}`, () => {
    catalog.db.delete(restrictions).where(eq(restrictions.pattern, pattern)).run();
    catalog.db.insert(restrictions).values(restriction).run();
  });
  await afterStoring(followRestrictions(catalog));
  return listRestrictions(visible).findLast((rule) => rule.pattern === pattern);
}

export async function liftRestriction(visible: VisibleCatalog, pattern: string): Promise<void> {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "admin", "lift restrictions");
  await changeAccess(visible, `Lifted the restriction of ${pattern}`, () => {
    const { changes } = catalog.db.delete(restrictions).where(eq(restrictions.pattern, pattern)).run();
    if (changes === 0) throw notInPortal();
  });
  await afterStoring(followRestrictions(catalog));
}

const notInPortal = () => new HeliosError("not-found", "The portal has no restriction with that pattern.");

/**
 * Everyone shares one search index, so it holds no text inherited from a restricted dataset.
 * Call this before serving, and whenever a restriction is added or lifted.
 */
export async function followRestrictions(catalog: Catalog): Promise<void> {
  const marked = [await markInheritorsChanged(catalog), await markDashboardsChanged(catalog)];
  if (marked.includes(true)) await updateEmbeddedIndex(catalog);
}
