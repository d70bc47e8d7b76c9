import { and, asc, count, desc, eq, gt, inArray, ne, notInArray, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { resolveAsset, type VisibleCatalog } from "#catalog/access";
import type { AssetStatus } from "#catalog/model/asset.ts";
import { idsOf } from "#catalog/model/asset.ts";
import { type Catalog, curatedAssets, layerFinder } from "#catalog/store";
import { textOfMarkdown } from "#catalog/util/markdown-text.ts";
import { counted, type Paging, rangeOf, sliceOf, USUAL_LIMIT, uncounted } from "#catalog/util/paging.ts";
import { filterParam, flagParam } from "#catalog/util/validation.ts";
import { containsText } from "#db/queries.ts";
import { assets, datasetTotals, records } from "#db/schema/inventory.ts";
import { domainNamed, domainResolver } from "./domains.ts";
import { groupByName } from "./name-groups.ts";
import { ofDatasets } from "./of-datasets.ts";
import { readProfiles } from "./profiles.ts";

/** What lists show by default: everything that may still be there. */
export const LISTED: AssetStatus[] = ["present", "unreachable", "declared"];
const GONE: AssetStatus[] = ["missing", "out-of-scope"];

/** As much of a description as a row can show, as plain text. */
export const summaryOf = (description?: string | null) => textOfMarkdown(description?.slice(0, 400) ?? "");

function totalOf(field: "asset_count" | "size_bytes", statuses: AssetStatus[], datasetId: SQL | number) {
  return sql<number>`(select total(${sql.raw(field)}) from ${datasetTotals} totals
    where totals.dataset_id = ${datasetId} and totals.status in ${statuses})`;
}

/** Every dataset that the caller may see, by name, without descriptions. */
export const listDatasets = ofDatasets("datasets", (catalog: Catalog) => {
  const rows = catalog.db
    .select({
      id: assets.id,
      name: assets.name,
      project: assets.project,
      dataset: assets.dataset,
      source: records.source,
      assetCount: totalOf("asset_count", LISTED, sql`assets.id`),
      sizeBytes: totalOf("size_bytes", LISTED, sql`assets.id`),
      labels: sql<string | null>`${records.facts} -> 'labels'`,
    })
    .from(assets)
    .innerJoin(records, eq(records.id, assets.recordId))
    .where(and(sql`${assets.kind} = 'dataset'`, inArray(assets.status, LISTED)))
    .orderBy(assets.name)
    .all();
  const curated = curatedAssets(catalog, idsOf(rows));
  const layerOf = layerFinder(catalog);
  const domainOf = domainResolver(catalog);
  return rows.map(({ labels, ...row }) => ({
    ...row,
    layer: layerOf({ ...row, kind: "dataset", datasetId: row.id, shortName: row.dataset }, []),
    domain: domainOf(row, curated.get(row.id), labels ? JSON.parse(labels) : undefined),
  }));
});

export type DatasetSummary = ReturnType<typeof listDatasets>[number];

const listProjects = ofDatasets("projects", (catalog) => {
  const projects = new Map<string, { source: string; project: string; datasetCount: number }>();
  for (const { source, project } of listDatasets(catalog)) {
    const key = JSON.stringify([source, project]);
    projects.set(key, { source, project, datasetCount: (projects.get(key)?.datasetCount ?? 0) + 1 });
  }
  return [...projects.values()];
});

/** The datasets that are in no domain, by the stem of their names. */
export const nameGroups = ofDatasets("name groups", (catalog) =>
  groupByName(listDatasets(catalog).filter(({ domain }) => !domain)),
);

export const datasetFilter = z.object({
  domain: filterParam,
  noDomain: flagParam.describe("Only the datasets that are in no domain"),
  group: filterParam.describe("The `group` of a suggested domain"),
  source: filterParam,
  project: filterParam,
  layer: filterParam,
  filter: filterParam,
});

/** The sources and their projects, and one page of the datasets that the filter selects. */
export function browseDatasets(
  catalog: VisibleCatalog,
  {
    domain,
    noDomain,
    group,
    source,
    project,
    layer,
    filter,
    ...paging
  }: z.output<typeof datasetFilter> & Paging,
) {
  const wanted = filter.toLowerCase();
  const { key } = domainNamed(catalog, domain);
  const selected = (group ? (nameGroups(catalog).get(group) ?? []) : listDatasets(catalog)).filter(
    (it) =>
      (!domain || it.domain?.key === key) &&
      (!noDomain || !it.domain) &&
      (!source || it.source === source) &&
      (!project || it.project === project) &&
      (!layer || it.layer === layer) &&
      (!wanted || it.name.toLowerCase().includes(wanted)),
  );
  const { items: shown, ...list } = sliceOf(selected, paging);
  const profiles = readProfiles(catalog, idsOf(shown));
  return {
    projects: listProjects(catalog),
    ...list,
    items: shown.map((row, index) => ({
      ...row,
      description: profiles[index]?.description ?? null,
      summary: summaryOf(profiles[index]?.description),
      owners: profiles[index]?.owners ?? [],
    })),
  };
}

const SORT_COLUMNS = {
  name: assets.shortName,
  kind: assets.kind,
  rows: assets.rowCount,
  size: assets.sizeBytes,
  modified: assets.modifiedAt,
};

export const contentsQuery = z.object({
  filter: filterParam,
  sort: z.enum(["name", "kind", "rows", "size", "modified"]).default("name"),
  descending: flagParam,
  gone: flagParam.describe("List what has gone from the dataset instead"),
});

export function listDatasetContents(
  catalog: VisibleCatalog,
  name: string,
  query: z.output<typeof contentsQuery> & Paging,
) {
  const { db } = catalog;
  const { filter, sort, descending, gone } = query;
  const { offset, limit } = rangeOf(query);
  const { datasetId } = resolveAsset(catalog, name);
  const where = and(
    eq(assets.datasetId, datasetId),
    ne(assets.id, datasetId),
    filter ? containsText(assets.shortName, filter) : undefined,
    inArray(assets.status, gone ? GONE : LISTED),
  );
  const order = (descending ? desc : asc)(SORT_COLUMNS[sort]);
  const ids = db
    .select({ id: assets.id })
    .from(assets)
    .where(where)
    .orderBy(...(sort === "name" ? [order] : [sql`${order} nulls last`, assets.shortName]))
    .limit(limit)
    .offset(offset)
    .all();

  const tables = db
    .select({
      listed: totalOf("asset_count", LISTED, datasetId),
      gone: totalOf("asset_count", GONE, datasetId),
      sizeBytes: totalOf("size_bytes", LISTED, datasetId),
    })
    .from(assets)
    .where(eq(assets.id, datasetId))
    .get() ?? { listed: 0, gone: 0, sizeBytes: 0 };
  const countWhere = (condition?: SQL) =>
    db.select({ n: count() }).from(assets).where(condition).get()?.n ?? 0;
  // The stored totals are of tables alone.
  const routinesIn = (statuses: AssetStatus[]) =>
    countWhere(
      and(eq(assets.datasetId, datasetId), eq(assets.kind, "routine"), inArray(assets.status, statuses)),
    );
  const totals = { ...tables, routines: routinesIn(LISTED), gone: tables.gone + routinesIn(GONE) };
  const unfiltered = gone ? totals.gone : totals.listed + totals.routines;
  const matching = filter ? countWhere(where) : unfiltered;
  return {
    totals,
    ...counted(matching, query),
    items: readProfiles(catalog, idsOf(ids)).map((asset) =>
      Object.assign(asset, { summary: summaryOf(asset.description) }),
    ),
  };
}

/** Every present table, view and family, a page at a time, in an order that later crawls do not disturb. */
export function listAssets({ db }: VisibleCatalog, query: Paging & { status?: AssetStatus }) {
  const { limit = USUAL_LIMIT, cursor = 0, status = "present" } = query;
  const rows = db
    .select({ id: assets.id, name: assets.name, kind: assets.kind, status: assets.status })
    .from(assets)
    .where(
      and(gt(assets.id, cursor), eq(assets.status, status), notInArray(assets.kind, ["dataset", "routine"])),
    )
    .orderBy(assets.id)
    .limit(limit + 1)
    .all();
  const totals = db
    .select({ total: sql<number>`total(${datasetTotals.assetCount})` })
    .from(datasetTotals)
    .where(eq(datasetTotals.status, status))
    .get();
  return { total: totals?.total ?? 0, ...uncounted(rows, { limit }, ({ id }) => id) };
}

const DATASETS_SHOWN = 40;

export const sum = (datasets: DatasetSummary[], field: "assetCount" | "sizeBytes") =>
  datasets.reduce((total, dataset) => total + dataset[field], 0);

/** The size of the catalog, and each layer's largest datasets. Datasets in no layer come last, under `null`. */
export const readOverview = ofDatasets("overview", (catalog) => {
  const datasets = listDatasets(catalog).toSorted((a, b) => b.assetCount - a.assetCount);
  const perLayer = Math.ceil(DATASETS_SHOWN / new Set(datasets.map(({ layer }) => layer)).size);
  const layers = [...catalog.settings.layers, { name: null, description: undefined }]
    .map(({ name, description }) => {
      const members = datasets.filter(({ layer }) => layer === name);
      return {
        name,
        description,
        datasetCount: members.length,
        datasets: members.slice(0, perLayer),
      };
    })
    .filter(({ datasetCount }) => datasetCount > 0);
  return {
    datasetCount: datasets.length,
    assetCount: sum(datasets, "assetCount"),
    sizeBytes: sum(datasets, "sizeBytes"),
    layers,
  };
});
