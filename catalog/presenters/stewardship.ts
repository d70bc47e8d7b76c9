import { z } from "zod";
import {
  describePerson,
  describeTeam,
  membersOf,
  resolveAsset,
  serviceAccountsOf,
  type VisibleCatalog,
} from "#catalog/access";
import { listQuestions } from "#catalog/cleanup";
import { listOwnSuggestions, suggestionsToReview } from "#catalog/curation";
import { directoryOf, resolveDomain, resolveHolder } from "#catalog/inventory";
import { hasRole, requireRole } from "#catalog/model/caller.ts";
import { ownerInput } from "#catalog/model/fields/standard.ts";
import {
  canHandOver,
  coverageByDataset,
  coverageByDomain,
  coverageByOwner,
  coverageTrend,
  datasetsHeldBy,
  headOfQueue,
  listQueue,
  QUEUES,
  queueLengths,
  readCoverage,
  refreshStewardshipQuickly,
} from "#catalog/stewardship";
import { wholeOf } from "#catalog/store";
import type { Paging } from "#catalog/util/paging.ts";
import { parseInput } from "#catalog/util/validation.ts";

// What the stewardship, owner and My data pages show, and their calls in the API answer.

export const stewardshipFilter = z.object({
  dataset: z.string().optional().describe("Only this dataset"),
  domain: z.string().optional().describe("Only this domain"),
  owner: ownerInput.optional().describe("Only what this person or team owns"),
});

export const stewardshipQuery = stewardshipFilter.extend({
  view: z.enum([...QUEUES, "datasets", "domains", "teams", "people", "suggestions"]).default("undescribed"),
});

type Filter = z.output<typeof stewardshipFilter>;

/** What a filter selects, once the figures are up to date. */
export async function resolveFilter(catalog: VisibleCatalog, filter: Filter) {
  await refreshStewardshipQuickly(wholeOf(catalog));
  const dataset = filter.dataset ? resolveAsset(catalog, filter.dataset) : undefined;
  const owner = filter.owner ? resolveHolder(catalog, filter.owner) : undefined;
  const domain = filter.domain ? resolveDomain(catalog, filter.domain) : undefined;
  const datasetIds = dataset
    ? [dataset.datasetId].filter((id) => !domain || domain.datasetIds.includes(id))
    : domain?.datasetIds;
  return { dataset, domain, owner, scope: { holder: owner?.name, datasetIds } };
}

export function summariseStewardship(
  catalog: VisibleCatalog,
  { dataset, domain, owner, scope }: Awaited<ReturnType<typeof resolveFilter>>,
) {
  const coverage = readCoverage(catalog, scope);
  return {
    dataset: dataset?.dataset ?? null,
    domain: domain?.name ?? null,
    owner: owner ?? null,
    coverage,
    lengths: queueLengths(coverage),
    trend: dataset || domain || owner ? [] : coverageTrend(catalog),
  };
}

export async function readStewardship(
  catalog: VisibleCatalog,
  { view, ...filter }: z.output<typeof stewardshipQuery>,
  paging: Paging = {},
) {
  const selected = await resolveFilter(catalog, filter);
  const { scope } = selected;
  const queue = QUEUES.find((name) => name === view);
  const ownerType = view === "teams" ? "team" : view === "people" ? "person" : undefined;
  const everyones = hasRole(catalog.caller, "steward");
  return {
    view,
    ...summariseStewardship(catalog, selected),
    queue: queue ? listQueue(catalog, queue, scope, paging) : null,
    datasets: view === "datasets" ? coverageByDataset(catalog, scope, paging) : null,
    domains: view === "domains" ? coverageByDomain(catalog, paging) : null,
    owners: ownerType ? coverageByOwner(catalog, ownerType, paging) : null,
    suggestions: suggestionsToReview(catalog, {
      everyones,
      limit: view === "suggestions" ? 50 : 0,
    }),
  };
}

/** Any name has a page, since labels and imports can name owners whom the directory does not know. */
export async function describeOwner(catalog: VisibleCatalog, name: string) {
  await refreshStewardshipQuickly(wholeOf(catalog));
  const directory = directoryOf(catalog);
  const owner = resolveHolder(catalog, parseInput(ownerInput, name));
  const person = owner.type === "person" ? describePerson(catalog, owner.name) : undefined;
  const scope = { holder: owner.name };
  return {
    ...owner,
    known: directory.knows(owner.name),
    deactivated: person?.deactivated ?? false,
    teams: person?.teams.map((team) => directory.owner(team)) ?? [],
    team: person ? null : describeTeam(catalog, owner.name),
    members: membersOf(catalog, owner.name).map(({ email }) => directory.owner(email)),
    serviceAccounts: serviceAccountsOf(catalog, owner.name).map(({ email }) => email),
    canHandOver: canHandOver(catalog.caller, owner),
    coverage: readCoverage(catalog, scope),
    datasets: datasetsHeldBy(catalog, [owner.name]),
  };
}

export async function readOwner(catalog: VisibleCatalog, name: string, paging: Paging = {}) {
  const owner = await describeOwner(catalog, name);
  return { ...owner, assets: listQueue(catalog, "all", { holder: owner.name }, paging) };
}

const ROWS_PER_CARD = 10;

export async function readMyData(catalog: VisibleCatalog) {
  const { caller } = catalog;
  requireRole(caller, "viewer", "see your data");
  await refreshStewardshipQuickly(wholeOf(catalog));
  const holders = [caller.id, ...caller.teams];
  const directory = directoryOf(catalog);
  return {
    suggestions: suggestionsToReview(catalog),
    questions: listQuestions(catalog).filter(({ isMine }) => isMine),
    ownSuggestions: listOwnSuggestions(catalog, { limit: ROWS_PER_CARD }),
    changed: headOfQueue(catalog, "changed", holders, ROWS_PER_CARD),
    undescribed: headOfQueue(catalog, "undescribed", holders, ROWS_PER_CARD),
    owned: headOfQueue(catalog, "all", holders, ROWS_PER_CARD),
    holders: holders
      .map((holder) => ({ ...readCoverage(catalog, { holder }), owner: directory.owner(holder) }))
      .filter(({ assets }) => assets > 0),
  };
}
