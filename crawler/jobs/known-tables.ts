import { LRUCache } from "lru-cache";
import type { Asset } from "#catalog/model/asset.ts";
import type { Parent } from "#catalog/model/derivation.ts";
import { isDefinedBySql } from "#catalog/model/facts.ts";
import { BIGQUERY, fullName, type TableRef } from "#catalog/model/names.ts";
import { familyNameOf } from "#catalog/model/shards.ts";
import { assetsNamed, type Catalog, isWildcard, lineageDefinitionOf } from "#catalog/store";
import { assetsWithShortName, datasetPlaces } from "#catalog/usage";
import { groupBy } from "#catalog/util/group-by.ts";
import { type Lookups, lookupsIn } from "../lineage/schemas.ts";
import { traceSql } from "../lineage/trace-view.ts";
import type { TableName } from "../sql/analysis.ts";

const NAMES_IN_MEMORY = 10_000;
const EDGES_IN_MEMORY = 200_000;

/** dbt builds an incremental model's new rows in a table of this name, and drops it afterwards. */
const DBT_TEMPORARY = /__dbt_tmp\d*$/;
const BIGQUERYS_OWN_DATASET = /^_(script|session|[0-9a-f]{6,}$)/i;

export const refOf = ({ project, dataset, table }: TableName): TableRef => ({
  namespace: BIGQUERY,
  project,
  dataset,
  table,
});

export const isDbtTemporary = ({ table }: TableName): boolean => DBT_TEMPORARY.test(table);

/** dbt renames a table to this while it moves the new one into its place. */
export const isDbtBackup = ({ table }: TableName): boolean => table.endsWith("__dbt_backup");

/** A query's result, which BigQuery keeps for a day. */
export const isQueryResult = ({ dataset, table }: TableName): boolean =>
  dataset[0] === "_" && table.startsWith("anon");

interface ViewDefinition {
  parents: Parent[];
  isWhole: boolean;
}

/** What the catalog knows about the tables that jobs name. It is good for one crawl. */
export class KnownTables {
  readonly lookups: Lookups;
  private readonly datasets: Set<string>;
  /** By a dataset's name in lower case. */
  private readonly projects: Map<string, string[]>;
  private readonly assets = new LRUCache<string, { asset?: Asset }>({ max: NAMES_IN_MEMORY });
  private readonly views = new LRUCache<number, ViewDefinition>({
    maxSize: EDGES_IN_MEMORY,
    sizeCalculation: ({ parents }) => parents.reduce((size, { edges }) => size + edges.length, 10),
  });

  constructor(private readonly catalog: Catalog) {
    this.lookups = lookupsIn(catalog);
    const places = datasetPlaces(catalog);
    this.datasets = new Set(places.map(fullName));
    this.projects = groupBy(places.map(({ dataset, project }) => [dataset.toLowerCase(), project]));
  }

  /** For a wildcard, any of its assets. */
  assetOf(name: TableName): Asset | undefined {
    const key = fullName(name);
    const known = this.assets.get(key);
    if (known) return known.asset;
    const [asset] = name.dataset === "" ? [] : assetsNamed(this.catalog, refOf(name));
    this.assets.set(key, { asset });
    return asset;
  }

  /** Every table that a name without a dataset could mean. */
  namesakes(table: string): TableRef[] {
    const family = familyNameOf(table);
    return [table, ...(family ? [family] : [])]
      .flatMap((shortName) => assetsWithShortName(this.catalog, shortName))
      .map(({ project, dataset }) => refOf({ project, dataset, table }));
  }

  /** The tables that this name would mean under another default project. */
  inOtherProjects(name: TableName): TableRef[] {
    return [...new Set(this.projects.get(name.dataset.toLowerCase()))]
      .map((project) => refOf({ ...name, project }))
      .filter((other) => other.project !== name.project && this.assetOf(other));
  }

  /** Reads are followed through these tables to what they went on to build. */
  isTemporary(name: TableName): boolean {
    return this.isHidden(name) || isDbtTemporary(name);
  }

  /** No crawl will ever find these, so their names are not worth keeping. */
  isAnonymous(name: TableName): boolean {
    return this.isHidden(name) && (BIGQUERYS_OWN_DATASET.test(name.dataset) || isQueryResult(name));
  }

  private isHidden({ project, dataset }: TableName): boolean {
    return dataset[0] === "_" && !this.datasets.has(fullName({ project, dataset }));
  }

  /** Undefined for anything but a view or routine. */
  viewDefinition(name: TableName): ViewDefinition | undefined {
    const asset = isWildcard(refOf(name)) ? undefined : this.assetOf(name);
    if (!asset || !isDefinedBySql(asset.kind)) return undefined;
    const definition = this.views.get(asset.id) ?? this.analyseView(asset);
    this.views.set(asset.id, definition);
    return definition;
  }

  private analyseView(asset: Asset): ViewDefinition {
    const definition = lineageDefinitionOf(this.catalog, asset);
    const { view, gap } = traceSql(refOf({ ...asset, table: asset.shortName }), definition, this.lookups);
    return {
      parents: view.flatMap(({ parents }) => parents),
      isWhole: (definition.view ?? definition.routine) !== undefined && !gap,
    };
  }
}
