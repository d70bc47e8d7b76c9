import { and, eq, gt } from "drizzle-orm";
import { inList } from "#db/queries.ts";
import { verdicts, verdictTotals } from "#db/schema/cleanup.ts";
import { assets } from "#db/schema/inventory.ts";
import type { Caller } from "../access/caller.ts";
import { visibleTo } from "../access/visibility.ts";
import type { Catalog } from "../catalog.ts";
import { readExemptions } from "./standing.ts";
import { isRemovable, VERDICTS, type Verdict, verdictOn } from "./verdicts/verdict.ts";

/** `protected` holds what nothing uses but people have certified, held or kept. */
export const SHARES = [...VERDICTS, "protected"] as const;
export type Share = (typeof SHARES)[number];

const DATASETS_SHOWN = 60;

/** What the warehouse costs each month, by verdict and by dataset. */
export function readCostSummary(catalog: Catalog, caller: Caller) {
  const { db } = catalog;
  const datasets = new Map<
    number,
    { name: string; dataset: string; cost: number; shares: Partial<Record<Share, number>> }
  >();
  const totals = Object.fromEntries(SHARES.map((share) => [share, { assetCount: 0, cost: 0 }])) as Record<
    Share,
    { assetCount: number; cost: number }
  >;

  function add(datasetId: number, share: Share, assetCount: number, cost: number): void {
    const dataset = datasets.get(datasetId);
    if (!dataset) return;
    dataset.cost += cost;
    dataset.shares[share] = (dataset.shares[share] ?? 0) + cost;
    totals[share].assetCount += assetCount;
    totals[share].cost += cost;
  }

  const stored = db
    .select({ name: assets.name, dataset: assets.dataset, totals: verdictTotals })
    .from(verdictTotals)
    .innerJoin(assets, eq(assets.id, verdictTotals.datasetId))
    .where(and(gt(verdictTotals.assetCount, 0), visibleTo(catalog, caller)))
    .all();
  for (const {
    name,
    dataset,
    totals: { datasetId, verdict, assetCount, cost },
  } of stored) {
    if (!datasets.has(datasetId)) datasets.set(datasetId, { name, dataset, cost: 0, shares: {} });
    add(datasetId, verdict, assetCount, cost);
  }

  const exemptions = readExemptions(catalog);
  for (const { assetId, datasetId, verdict, cost } of db
    .select()
    .from(verdicts)
    .where(inList(verdicts.assetId, exemptions.keys()))
    .all()) {
    const ground = exemptions.get(assetId)?.ground;
    add(datasetId, verdict, -1, -cost);
    add(datasetId, ground ? verdictOn(ground) : "protected", 1, cost);
  }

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
    datasets: [...datasets.values()].sort((a, b) => b.cost - a.cost).slice(0, DATASETS_SHOWN),
  };
}
