// The domains with their datasets, and the groups of datasets that could become more.
import { datasetMatcher, isRestrictedFromAny, type VisibleCatalog } from "#catalog/access";
import { idsOf } from "#catalog/model/asset.ts";
import { hasRole } from "#catalog/model/caller.ts";
import type { Domain } from "#catalog/model/domains.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { type DatasetSummary, listDatasets, nameGroups, sum, summaryOf } from "./browse.ts";
import { directoryOf } from "./directory.ts";
import { definitionNamed, domainDefinitions, domainNamed } from "./domains.ts";
import { ofDatasets } from "./of-datasets.ts";
import { canEdit } from "./permissions.ts";
import { readProfiles, recentUsage } from "./profiles.ts";

const datasetsByDomain = ofDatasets("datasets by domain", (catalog) =>
  groupBy(listDatasets(catalog).flatMap((it) => (it.domain ? [[it.domain.key, it] as const] : []))),
);

const sizeOf = (datasets: DatasetSummary[]) => ({
  datasetCount: datasets.length,
  assetCount: sum(datasets, "assetCount"),
  sizeBytes: sum(datasets, "sizeBytes"),
});

/** A domain that nobody has defined exists only for those who see one of its datasets. */
function summariseDomain(catalog: VisibleCatalog, { key, name }: Domain) {
  const definition = definitionNamed(catalog, key);
  const owner = definition?.owner ? directoryOf(catalog).match(definition.owner, "team") : null;
  return {
    key,
    name,
    description: definition?.description ?? "",
    owner,
    /** Null where only labels and edits name it. */
    definedIn: definition?.definedIn ?? null,
    canEdit:
      definition?.definedIn !== "configuration" && canEdit(catalog.caller, { owners: owner ? [owner] : [] }),
    ...sizeOf(datasetsByDomain(catalog).get(key) ?? []),
  };
}

export type DomainSummary = ReturnType<typeof summariseDomain>;

/** In alphabetical order. */
export function listDomains(catalog: VisibleCatalog): DomainSummary[] {
  const inUse = [...datasetsByDomain(catalog).values()].flatMap(([first]) => first?.domain ?? []);
  const byKey = new Map([...inUse, ...domainDefinitions(catalog)].map((domain) => [domain.key, domain]));
  return [...byKey.values()]
    .map((domain) => summariseDomain(catalog, domain))
    .sort((a, b) => a.name.localeCompare(b.name, "en"));
}

/** The domain that someone means, with the ids of its datasets. */
export function resolveDomain(catalog: VisibleCatalog, typed: string) {
  const { key } = domainNamed(catalog, typed);
  const datasets = datasetsByDomain(catalog).get(key) ?? [];
  const domain = definitionNamed(catalog, typed) ?? datasets[0]?.domain;
  if (!domain) throw new HeliosError("not-found", `There is no domain named "${typed.slice(0, 100)}".`);
  return { key, name: domain.name, datasetIds: idsOf(datasets) };
}

export const matchesVisibleDataset = (catalog: VisibleCatalog, pattern: string): boolean =>
  listDatasets(catalog).some(datasetMatcher(pattern));

export function readDomain(catalog: VisibleCatalog, typed: string) {
  const domain = resolveDomain(catalog, typed);
  const patterns = definitionNamed(catalog, domain.key)?.datasets ?? [];
  return {
    ...summariseDomain(catalog, domain),
    /** Patterns. One that matches nothing that the caller sees may name a restricted dataset, and is left out. */
    datasets: patterns.filter((it) => !isRestrictedFromAny(catalog) || matchesVisibleDataset(catalog, it)),
    canRemove:
      definitionNamed(catalog, domain.key)?.definedIn === "portal" && hasRole(catalog.caller, "steward"),
  };
}

const GROUPS_SUGGESTED = 12;

/**
 * The datasets of no domain, grouped by name. Groups that hold something for readers come first, the most read
 * and then the largest. Sandboxes are left out.
 */
export const suggestDomains = ofDatasets("suggested domains", (catalog) => {
  const roles = new Map(catalog.settings.layers.map(({ name, role }) => [name as string | null, role]));
  const isForReaders = ({ layer }: DatasetSummary) => !["source", "staging"].includes(roles.get(layer) ?? "");
  const usage = recentUsage(catalog, idsOf(listDatasets(catalog)));
  const groups = [...nameGroups(catalog)].map(([stem, datasets]) => ({
    stem,
    datasets,
    finished: sum(datasets.filter(isForReaders), "assetCount"),
    readers: Math.max(...datasets.filter(isForReaders).map(({ id }) => usage.get(id)?.readers ?? 0), 0),
  }));
  return groups
    .filter(({ datasets }) => datasets.some(({ layer, assetCount }) => layer !== "sandbox" && assetCount > 0))
    .sort((a, b) => b.readers - a.readers || b.finished - a.finished || b.datasets.length - a.datasets.length)
    .slice(0, GROUPS_SUGGESTED)
    .map(({ stem, datasets }) => {
      const plainest = datasets.toSorted(
        (a, b) =>
          Number(isForReaders(b)) - Number(isForReaders(a)) ||
          a.dataset.length - b.dataset.length ||
          b.assetCount - a.assetCount,
      );
      return { group: stem, ...wordsFor(catalog, stem, plainest), ...sizeOf(datasets) };
    });
});

/** What the group's plainest dataset says of itself, and patterns that cover the group. */
function wordsFor(catalog: VisibleCatalog, stem: string, datasets: DatasetSummary[]) {
  const [lead] = readProfiles(catalog, idsOf(datasets.slice(0, 1)));
  const isTitled = lead?.dataset.toLowerCase() === stem && lead.title && !lead.title.includes("_");
  const name = isTitled ? (lead.title as string) : stem.replaceAll("_", " ").trim();
  const patternOf = ({ dataset }: DatasetSummary) =>
    dataset.toLowerCase().startsWith(`${stem}_`) ? `${stem}_*` : dataset;
  return {
    name: name.replace(/^./, (first) => first.toUpperCase()),
    description: summaryOf(lead?.description),
    datasets: [...new Set(datasets.map(patternOf))],
  };
}

export type SuggestedDomain = ReturnType<typeof suggestDomains>[number];
