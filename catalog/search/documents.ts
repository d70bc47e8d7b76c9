import { readProfiles } from "#catalog/inventory";
import { type AssetProfile, type AssetStatus, dashboardTitle } from "#catalog/model/asset.ts";
import { labelText } from "#catalog/model/fact-labels.ts";
import { fieldsWith, textsOf } from "#catalog/model/fields/registry.ts";
import type { FacetField } from "#catalog/model/search-syntax.ts";
import { describedColumns } from "#catalog/sensitivity";
import { type Catalog, partsOfAsset, physicalTablesOf } from "#catalog/store";
import { priorOf, standingOf, type Traits } from "./standing.ts";
import { analyse } from "./text/words.ts";
import type { SearchField } from "./weights.ts";

export type FacetValue = [field: FacetField, value: string, label?: string];

/** What either engine is told about an asset. */
export interface SearchDocument {
  asset: AssetProfile;
  texts: Record<SearchField, string[]>;
  /** A dashboard's sheets, which count as part of its description. */
  sheets: string[];
  facets: FacetValue[];
  /** What is known of its worth, whatever the query. */
  traits: Traits;
  prior: number;
  /** The main of its logical table, which may be itself; 0 where it stands alone. */
  mainId: number;
  isOldVersion: boolean;
  /** What it is built on, apart from its alternatives. */
  parents: number[];
  /** What the model reads of it. */
  gist: string | undefined;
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
  const standing = standingOf(catalog, asset);
  return {
    ...{ asset, sheets, ...standing },
    facets: facetsOf(asset),
    prior: priorOf(standing.traits),
    gist: isDataset ? undefined : gistOf(asset, columns),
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

/** The model reads fewer tokens than this, and a token has several letters. */
const GIST_LENGTH = 320;
const COLUMNS_IN_GIST = 30;

function gistOf(
  { dataset, shortName, title, terms, description }: AssetProfile,
  columns: { path: string }[],
) {
  const spelled = (name: string) =>
    analyse(name)
      .words.filter((word) => !/^(v|\d+)$/.test(word))
      .join(" ");
  const columnNames = columns.slice(0, COLUMNS_IN_GIST).map(({ path }) => spelled(path));
  const parts = [
    `${spelled(dataset)}: ${spelled(shortName)}`,
    title,
    ...terms,
    description,
    columnNames.join(", "),
  ];
  return given(...parts)
    .join(". ")
    .slice(0, GIST_LENGTH)
    .toWellFormed();
}

export const ownerTexts = ({ owners }: Pick<AssetProfile, "owners">): string[] =>
  owners.map(({ name, title }) => (title === name ? name : `${title} (${name})`));

export const labelTexts = ({ labels }: AssetProfile): string[] => Object.entries(labels).map(labelText);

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
