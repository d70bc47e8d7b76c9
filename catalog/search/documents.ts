import { readProfiles } from "#catalog/inventory";
import { type AssetProfile, type AssetStatus, dashboardTitle } from "#catalog/model/asset.ts";
import { fieldsWith, textsOf } from "#catalog/model/fields/registry.ts";
import type { FacetField } from "#catalog/model/search-syntax.ts";
import { describedColumns } from "#catalog/sensitivity";
import { type Catalog, partsOfAsset, physicalTablesOf, stateOf } from "#catalog/store";
import type { SearchField } from "./weights.ts";

const WORK_TABLE = /^_|^(tmp|temp|scratch|zz+)_|_(tmp|temp|bak|bkp|backup|copy|old)(_?\d+)*$/i;
const SANDBOX = "sandbox";

/** The layers are listed in the order that data flows, so the later ones are the more finished. */
const liftOfLayer = stateOf("search.layers", ({ settings }) => {
  const flow = settings.layers.map(({ name }) => name).filter((name) => name !== SANDBOX);
  const lifts = new Map(flow.map((name, at) => [name, 0.92 + (0.16 * (at + 0.5)) / flow.length]));
  return lifts.set(SANDBOX, 0.6);
});

/** How likely an asset is to be the one wanted, whatever the query. It multiplies the score; 1 is ordinary. */
function priorOf(catalog: Catalog, asset: AssetProfile): number {
  const { reads = 0, readers = 0 } = asset.usage ?? {};
  // Readers count for more than reads, which one scheduled job can inflate.
  const popularity = Math.min(1, Math.log10(1 + readers) / 3 + Math.log10(1 + reads) / 12);
  return (
    (1 + 0.25 * popularity) *
    (liftOfLayer(catalog).get(asset.layer ?? "") ?? 1) *
    (asset.certified ? 1.15 : 1) *
    (asset.deprecation ? 0.5 : 1) *
    (WORK_TABLE.test(asset.shortName) ? 0.6 : 1) *
    (asset.kind === "snapshot" || asset.status === "declared" ? 0.85 : 1)
  );
}

export type FacetValue = [field: FacetField, value: string, label?: string];

/** What either engine is told about an asset. */
export interface SearchDocument {
  asset: AssetProfile;
  texts: Record<SearchField, string[]>;
  /** A dashboard's sheets, which count as part of its description. */
  sheets: string[];
  facets: FacetValue[];
  prior: number;
}

const SEARCHABLE: AssetStatus[] = ["present", "unreachable", "declared"];

const given = (...texts: (string | null | undefined)[]) => texts.filter((text): text is string => !!text);

const SEARCHED = {
  aliases: fieldsWith({ searchedAs: "aliases" }),
  description: fieldsWith({ searchedAs: "description" }),
};

const curatedTexts = (asset: AssetProfile, part: keyof typeof SEARCHED) =>
  SEARCHED[part].flatMap((field) => textsOf(asset, field));

/** What is said of a dataset, which is context for each of its tables. */
export const contextOf = (dataset: AssetProfile | undefined) =>
  given(dataset?.title, dataset?.description, dataset?.domain?.name);

/** Each asset with its dataset, in the order of `ids`. */
export function profilesWithDatasets(catalog: Catalog, ids: number[]) {
  const assets = readProfiles(catalog, ids);
  const datasets = readProfiles(catalog, [...new Set(assets.map(({ datasetId }) => datasetId))]);
  const byId = new Map(datasets.map((dataset) => [dataset.id, dataset]));
  return assets.map((asset) => ({ asset, dataset: byId.get(asset.datasetId) }));
}

/** Undefined for an asset that search must not find. */
export function documentOf(
  catalog: Catalog,
  asset: AssetProfile,
  dataset: AssetProfile | undefined,
): SearchDocument | undefined {
  if (!SEARCHABLE.includes(asset.status)) return undefined;
  const columns = describedColumns(catalog, asset.id);
  const isDataset = asset.kind === "dataset";
  const sheets = partsOfAsset(catalog, asset);
  return {
    asset,
    sheets,
    facets: facetsOf(asset),
    prior: priorOf(catalog, asset),
    texts: {
      name: given(asset.shortName, dashboardTitle(asset)),
      dataset: isDataset ? [] : [asset.dataset],
      shardYears: shardYearsOf(catalog, asset),
      aliases: given(asset.title, ...asset.terms, ...curatedTexts(asset, "aliases")),
      description: given(...curatedTexts(asset, "description"), ...sheets),
      owners: ownerTexts(asset),
      context: given(asset.project, ...labelTexts(asset)).concat(isDataset ? [] : contextOf(dataset)),
      columns: columns.map(({ path }) => path),
      columnDescriptions: [
        ...new Set(columns.flatMap(({ description, tags = [] }) => given(description, ...tags))),
      ],
    },
  };
}

export const ownerTexts = ({ owners }: Pick<AssetProfile, "owners">): string[] =>
  owners.map(({ name, title }) => (title === name ? name : `${title} (${name})`));

export const labelTexts = ({ labels }: AssetProfile): string[] =>
  Object.entries(labels).map(([key, value]) => (value ? `${key}: ${value}` : key));

function shardYearsOf(catalog: Catalog, asset: AssetProfile): string[] {
  if (asset.kind !== "family") return [];
  const start = asset.shortName.length - 1;
  return [...new Set(physicalTablesOf(catalog, asset).map(({ table }) => table.slice(start, start + 4)))];
}

function facetsOf(asset: AssetProfile): FacetValue[] {
  const each = (field: FacetField, values: string[]) => values.map((value): FacetValue => [field, value]);
  return [
    ["kind", asset.kind],
    ...(asset.domain ? [["domain", asset.domain.key, asset.domain.name] as FacetValue] : []),
    ["dataset", given(asset.project, asset.dataset).join("."), asset.dataset],
    ...each("project", given(asset.project)),
    ...each("layer", given(asset.layer)),
    ...asset.owners.map(({ name, title }): FacetValue => ["owner", name, title]),
    ...each("tag", asset.tags),
    ...each("is", given(asset.certified ? "certified" : null, asset.deprecation && "deprecated")),
  ];
}
