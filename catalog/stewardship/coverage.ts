import { and, desc, eq, gt, not, notInArray, type SQL, sql } from "drizzle-orm";
import { audienceOf, hiddenDatasets, type VisibleCatalog } from "#catalog/access";
import { directoryOf, listDatasets, listDomains, NOBODY } from "#catalog/inventory";
import type { Catalog } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { counted, type Paging, rangeOf, sliceOf } from "#catalog/util/paging.ts";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { inList, upsert } from "#db/queries.ts";
import { coverageHistory, holdingTotals } from "#db/schema/stewardship.ts";
import { forEditing } from "./editable.ts";
import { EVERYONE, type HoldingTotals, noTotals, TOTAL_COLUMNS } from "./holdings.ts";

const SUMS = Object.fromEntries(
  Object.entries(TOTAL_COLUMNS).map(([name, column]) => [name, sql`total(${column})`]),
) as Record<keyof HoldingTotals, SQL<number>>;

/** Shares of reads where any are known, and otherwise of assets. */
function coverageOf<T extends HoldingTotals>(totals: T) {
  const { assets, reads, columns } = totals;
  const share = (lacking: number, whole: number) => (whole > 0 ? 1 - lacking / whole : 1);
  const byUse = reads > 0;
  return {
    ...totals,
    byUse,
    shares: {
      described: byUse ? share(totals.undescribedReads, reads) : share(totals.undescribed, assets),
      owned: byUse ? share(totals.unownedReads, reads) : share(totals.unowned, assets),
      columns: share(totals.undescribedColumns, columns),
    },
  };
}

export type Coverage = ReturnType<typeof coverageOf<HoldingTotals>>;

export interface CoverageScope {
  /** An owner's name. Absent for the whole catalog. */
  holder?: string;
  datasetIds?: number[];
}

const inDatasets = ({ datasetIds }: CoverageScope) =>
  datasetIds && inList(holdingTotals.datasetId, datasetIds);

function coverageWhere({ db }: Catalog, { holder = EVERYONE }: CoverageScope, where?: SQL): Coverage {
  const totals = db
    .select(SUMS)
    .from(holdingTotals)
    .where(and(eq(holdingTotals.holder, holder), where))
    .get();
  return coverageOf(totals ?? noTotals());
}

export const readCoverage = (catalog: VisibleCatalog, scope: CoverageScope = {}) =>
  coverageWhere(catalog, scope, inDatasets(scope));

/** One holder's datasets, or all owners of one type. */
type Grouping = (CoverageScope & { holder: string }) | { type: "team" | "person" };

const isOwnerOfType = (type: "team" | "person") =>
  and(
    notInArray(holdingTotals.holder, [EVERYONE, NOBODY]),
    sql`(instr(${holdingTotals.holder}, '@') > 0) = ${Number(type === "person")}`,
  );

/** Those with the most reads of undescribed assets first. */
function coverageBy(catalog: VisibleCatalog, grouping: Grouping, paging: Paging) {
  const by = "holder" in grouping ? "datasetId" : "holder";
  const where =
    "holder" in grouping
      ? and(eq(holdingTotals.holder, grouping.holder), inDatasets(grouping))
      : isOwnerOfType(grouping.type);
  const { offset, limit } = rangeOf(paging);
  const rows = catalog.db
    .select({
      ...SUMS,
      holder: holdingTotals.holder,
      datasetId: holdingTotals.datasetId,
      groups: sql<number>`count(*) over ()`,
    })
    .from(holdingTotals)
    .where(and(where, gt(holdingTotals.assets, 0)))
    .groupBy(holdingTotals[by])
    .orderBy(desc(SUMS.undescribedReads), desc(SUMS.undescribed), desc(SUMS.reads), holdingTotals[by])
    .limit(limit)
    .offset(offset)
    .all();
  return { ...counted(rows[0]?.groups ?? 0, paging), rows };
}

export function coverageByDataset(
  catalog: VisibleCatalog,
  { holder = EVERYONE, datasetIds }: CoverageScope,
  { limit, cursor }: Paging,
) {
  const { rows, ...list } = coverageBy(catalog, { holder, datasetIds }, { limit, cursor });
  const ids = rows.map(({ datasetId }) => datasetId);
  const datasets = new Map(forEditing(catalog, ids).map((dataset) => [dataset.id, dataset]));
  const items = rows.flatMap(({ holder, datasetId, groups, ...totals }) => {
    const dataset = datasets.get(datasetId);
    return dataset ? { ...coverageOf(totals), dataset } : [];
  });
  return { ...list, items };
}

export function coverageByOwner(catalog: VisibleCatalog, type: "team" | "person", { limit, cursor }: Paging) {
  const { rows, ...list } = coverageBy(catalog, { type }, { limit, cursor });
  const directory = directoryOf(catalog);
  const items = rows.map(({ holder, datasetId, groups, ...totals }) => ({
    ...coverageOf(totals),
    owner: directory.owner(holder),
  }));
  return { ...list, items };
}

/** By domain's key, which is undefined for the datasets that are in none. */
function coverageOfDomains(catalog: VisibleCatalog) {
  const ids = groupBy(listDatasets(catalog).map(({ id, domain }) => [domain?.key, id] as const));
  return new Map(
    [...ids].map(([key, datasetIds]) => [key, coverageWhere(catalog, {}, inDatasets({ datasetIds }))]),
  );
}

/** Those with the most reads of undescribed assets first. What is in no domain comes last. */
export function coverageByDomain(catalog: VisibleCatalog, paging: Paging) {
  const coverages = coverageOfDomains(catalog);
  const domains = listDomains(catalog).map(({ key, name, owner }) => ({ key, name, owner }));
  const rows = [...domains, null].flatMap((domain) => {
    const coverage = coverages.get(domain?.key);
    return coverage?.assets && domains.length > 0 ? { ...coverage, domain } : [];
  });
  rows.sort(
    (a, b) =>
      Number(!a.domain) - Number(!b.domain) ||
      b.undescribedReads - a.undescribedReads ||
      b.undescribed - a.undescribed,
  );
  return sliceOf(rows, paging);
}

/** Call it inside `write`. The trend is the same for everyone, so restricted datasets have no part in it. */
export function recordCoverage(catalog: Catalog): void {
  const isOpen = not(inList(holdingTotals.datasetId, hiddenDatasets(audienceOf(catalog))));
  const { assets, shares } = coverageWhere(catalog, {}, isOpen);
  if (assets === 0) return;
  upsert(catalog.db, coverageHistory, ["day"], { day: dayOf(catalog.now()), ...shares });
}

export function coverageTrend(catalog: Catalog) {
  const since = dayOf(catalog.now() - 365 * DAY);
  return catalog.db
    .select()
    .from(coverageHistory)
    .where(gt(coverageHistory.day, since))
    .orderBy(coverageHistory.day)
    .all();
}
