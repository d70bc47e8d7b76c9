import type { AssetProfile, ColumnProfile, PlainValues, UsageTotals } from "#catalog/model/asset.ts";
import { labelText } from "#catalog/model/fact-labels.ts";
import { type Deprecation, distinct } from "#catalog/model/fields/field.ts";
import { type Field, fieldsWith } from "#catalog/model/fields/registry.ts";
import {
  assetsById,
  type Catalog,
  crawledFactsOf,
  curatedAssets,
  curatedColumns,
  labelRulesOf,
  layerFinder,
  mergeWords,
  nodesOfAssets,
  type Stored,
  sourceColumns,
  termNamesOf,
} from "#catalog/store";
import { listOf } from "#db/queries.ts";
import { loggedDashboardsOf, shownTitle } from "./dashboards.ts";
import { ownDeprecation } from "./deprecation.ts";
import { domainResolver } from "./domains.ts";
import { type Ownership, ownershipReader } from "./owners.ts";

const PLAIN_FIELDS: Field[] = fieldsWith({ isPlain: true });

/**
 * In the order of `ids`. Read from the whole catalog, a deprecation names nothing that is restricted.
 * `unedited` gives them as they would be if their own edits were withdrawn.
 */
export function readProfiles(
  catalog: Catalog,
  ids: readonly number[],
  { unedited = false } = {},
): AssetProfile[] {
  const found = assetsById(catalog, ids);
  const datasetIds = new Set([...found.values()].map(({ datasetId }) => datasetId));
  const curated = curatedAssets(catalog, [...ids, ...datasetIds]);
  if (unedited) for (const id of ids) curated.delete(id);
  const terms = termNamesOf(catalog, ids);
  const nodes = nodesOfAssets(catalog, ids);
  const usage = recentUsage(catalog, ids);
  const logged = loggedDashboardsOf(
    catalog,
    ids.filter((id) => found.get(id)?.kind === "dashboard"),
  );
  const factsOf = crawledFactsOf(catalog, new Set([...ids, ...datasetIds]));
  const layerOf = layerFinder(catalog);
  const rules = labelRulesOf(catalog);
  const ownershipOf = ownershipReader(catalog);
  const inherited = new Map<number, Ownership>();
  const datasetLabels = new Map<number, Record<string, string> | undefined>();
  const domainOf = domainResolver(catalog);
  const deprecated = new Map<number, Deprecation>();
  for (const id of datasetIds) {
    const facts = factsOf(id);
    datasetLabels.set(id, facts.labels);
    const labelled = rules.read(facts.labels);
    const { owners } = ownershipOf(curated.get(id), labelled);
    if (owners.length > 0) inherited.set(id, { owners, ownersFrom: "dataset" });
    const deprecation = ownDeprecation(catalog, curated.get(id), labelled);
    if (deprecation) deprecated.set(id, { ...deprecation, from: "dataset" });
  }

  return ids.flatMap((id) => {
    const asset = found.get(id);
    if (!asset) return [];
    const facts = factsOf(id);
    const edited = curated.get(id);
    const declared = nodes.get(id) ?? [];
    const { title, described, owned, tagged } = mergeWords(declared);
    const labelled = rules.read(facts.labels);
    const direct = ownershipOf(edited, labelled, owned);
    const { owners, ownersFrom, ownersIn } = direct.ownersFrom
      ? direct
      : (inherited.get(asset.datasetId) ?? direct);
    const sourceText = described?.description ?? facts.description;
    const written = overriding(sourceText, edited?.description);
    const plain = Object.fromEntries(PLAIN_FIELDS.map((field) => [field, edited?.[field]?.value ?? null]));
    const dashboard = logged.get(id);
    // Spreading the asset into a new object would take a third of the time of a bulk read.
    return Object.assign(asset, plain as PlainValues, {
      title:
        shownTitle(catalog, edited?.title?.value) ??
        (nodes.has(id) ? undefined : dashboard?.title) ??
        facts.title ??
        title ??
        null,
      description: written?.description ?? sourceText ?? null,
      describedIn: described?.describedIn,
      override: written?.override,
      labels: dashboard?.id ? { [dashboard.tool]: dashboard.id } : (facts.labels ?? {}),
      layer: layerOf(asset, declared),
      domain: domainOf(asset, curated.get(asset.datasetId), datasetLabels.get(asset.datasetId)),
      owners,
      ownersFrom,
      ownersIn,
      tags: edited?.tags?.value ?? distinct([...(tagged?.tags ?? []), ...labelled.tags]) ?? [],
      tagsIn: edited?.tags?.value ? undefined : tagged?.tagsIn,
      terms: terms.get(id) ?? [],
      certified: edited?.certified?.value ?? labelled.certified !== undefined,
      certifiedByLabel: labelled.certified && labelText(labelled.certified),
      deprecation: ownDeprecation(catalog, edited, labelled) ?? deprecated.get(asset.datasetId) ?? null,
      usage: usage.get(id) ?? null,
    });
  });
}

export function readProfile(catalog: Catalog, id: number): AssetProfile {
  return readProfiles(catalog, [id])[0] as AssetProfile;
}

export function readColumns(catalog: Catalog, id: number): ColumnProfile[] {
  const columns = sourceColumns(catalog, id);
  const curated = curatedColumns(catalog, id);
  if (!curated) return columns;
  return columns.map((column) => {
    const edited = curated(column.path);
    if (!edited) return column;
    const tags = edited.tags?.value;
    return { ...column, ...overriding(column.description, edited.description), ...(tags && { tags }) };
  });
}

/** A source that has only lost its text, as after `CREATE OR REPLACE`, does not count as changed. */
function overriding(sourceText: string | undefined, edited: Stored<"description"> | undefined) {
  if (!edited?.value) return undefined;
  const sourceChanged =
    Boolean(sourceText) && sourceText !== edited.sourceText && sourceText !== edited.value;
  return { description: edited.value, override: { sourceText: sourceText ?? null, sourceChanged } };
}

/** Reads and distinct readers in the last 30 days. An asset that no log covers is left out. */
export function recentUsage({ db }: Catalog, ids: readonly number[]): Map<number, UsageTotals> {
  const rows = db
    .$prepare<[object], UsageTotals & { id: number }>(`
      select assets.id, coalesce(own.reads, 0) as reads, coalesce(own.readers, 0) as readers
      from json_each(:ids) as wanted cross join assets on assets.id = wanted.value
      cross join usage_totals as dataset on dataset.asset_id = dataset_id
      left join usage_totals as own on own.asset_id = assets.id
      union all
      select asset_id, reads, json_array_length(viewers) from logged_dashboards
      where asset_id in (select value from json_each(:ids))`)
    .all({ ids: listOf(ids) });
  return new Map(rows.map(({ id, ...totals }) => [id, totals]));
}
