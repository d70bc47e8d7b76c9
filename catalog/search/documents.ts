import type { Catalog } from "../catalog.ts";
import { describedColumns } from "../curation/propagation/columns.ts";
import { partsOfAsset } from "../declared/nodes.ts";
import { readProfiles } from "../inventory/profiles.ts";
import { physicalTablesOf } from "../inventory/shards.ts";
import type { AssetProfile, AssetStatus } from "../model/asset.ts";
import { priorOf } from "./prior.ts";
import type { FacetField } from "./query/syntax.ts";
import type { Field } from "./weights.ts";

export type FacetValue = [field: FacetField, value: string, label?: string];

/** What either engine is told about an asset. */
export interface SearchDocument {
  asset: AssetProfile;
  texts: Record<Field, string[]>;
  /** A dashboard's sheets, which count as part of its description. */
  sheets: string[];
  facets: FacetValue[];
  prior: number;
}

const SEARCHABLE: AssetStatus[] = ["present", "unreachable", "declared"];

const given = (...texts: (string | null | undefined)[]) => texts.filter((text): text is string => !!text);

/** What is said of a dataset, which is context for each of its tables. */
export const contextOf = (dataset: AssetProfile | undefined) => given(dataset?.title, dataset?.description);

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
      name: [asset.shortName],
      dataset: isDataset ? [] : [asset.dataset],
      shardYears: shardYearsOf(catalog, asset),
      aliases: given(asset.title, ...asset.terms, ...asset.tags),
      description: given(asset.description, ...sheets),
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
    ["dataset", given(asset.project, asset.dataset).join("."), asset.dataset],
    ...each("project", given(asset.project)),
    ...each("layer", given(asset.layer)),
    ...asset.owners.map(({ name, title }): FacetValue => ["owner", name, title]),
    ...each("tag", asset.tags),
    ...each("is", given(asset.certified ? "certified" : null, asset.deprecation && "deprecated")),
  ];
}
