import { eq, getTableColumns, gt } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { isRemovable, VERDICTS, type Verdict, verdictOn } from "#catalog/model/verdict.ts";
import { inList } from "#db/queries.ts";
import { verdicts, verdictTotals } from "#db/schema/cleanup.ts";
import { assets } from "#db/schema/inventory.ts";
import { readExemptions } from "./current-verdict.ts";

/** `protected` holds what nothing uses but people have certified, held or kept. */
export const SHARES = [...VERDICTS, "protected"] as const;
export type Share = (typeof SHARES)[number];

const DATASETS_SHOWN = 60;

interface Costs {
  totals: Record<Share, { assetCount: number; cost: number }>;
  /** By id. */
  datasets: Map<
    number,
    { name: string; dataset: string; cost: number; shares: Partial<Record<Share, number>> }
  >;
}

function add(
  { totals, datasets }: Costs,
  datasetId: number,
  share: Share,
  assetCount: number,
  cost: number,
): void {
  totals[share].assetCount += assetCount;
  totals[share].cost += cost;
  const dataset = datasets.get(datasetId);
  if (!dataset) return;
  dataset.cost += cost;
  dataset.shares[share] = (dataset.shares[share] ?? 0) + cost;
}

/** As of the last crawl, with only the most expensive datasets. */
function judgedCosts(catalog: VisibleCatalog): Costs {
  const totals = Object.fromEntries(SHARES.map((share) => [share, { assetCount: 0, cost: 0 }]));
  const costs = { totals, datasets: new Map() } as Costs;
  const stored = catalog.db
    .select({ name: assets.name, dataset: assets.dataset, ...getTableColumns(verdictTotals) })
    .from(verdictTotals)
    .innerJoin(assets, eq(assets.id, verdictTotals.datasetId))
    .where(gt(verdictTotals.assetCount, 0));
  for (const { name, dataset, datasetId, verdict, assetCount, cost } of stored.all()) {
    if (!costs.datasets.has(datasetId)) costs.datasets.set(datasetId, { name, dataset, cost: 0, shares: {} });
    add(costs, datasetId, verdict, assetCount, cost);
  }
  const dearest = [...costs.datasets].sort(([, a], [, b]) => b.cost - a.cost).slice(0, DATASETS_SHOWN);
  return { ...costs, datasets: new Map(dearest) };
}

/** What the warehouse costs each month, by verdict and by dataset. */
export function readCostSummary(catalog: VisibleCatalog) {
  const costs = judgedCosts(catalog);
  const exemptions = readExemptions(catalog);
  const exempt = catalog.db.select().from(verdicts).where(inList(verdicts.assetId, exemptions.keys())).all();
  for (const { assetId, datasetId, verdict, cost } of exempt) {
    const ground = exemptions.get(assetId)?.ground;
    add(costs, datasetId, verdict, -1, -cost);
    add(costs, datasetId, ground ? verdictOn(ground) : "protected", 1, cost);
  }

  const { totals, datasets } = costs;
  const sum = (shares: readonly Share[], field: "assetCount" | "cost") =>
    Math.max(
      0,
      shares.reduce((total, share) => total + totals[share][field], 0),
    );
  const removable: Verdict[] = VERDICTS.filter(isRemovable);
  return {
    currency: catalog.settings.cleanup.prices.currency,
    windowDays: catalog.settings.cleanup.windowDays,
    cost: sum(SHARES, "cost"),
    saving: sum(removable, "cost"),
    candidateCount: sum(removable, "assetCount"),
    totals,
    datasets: [...datasets.values()],
  };
}
