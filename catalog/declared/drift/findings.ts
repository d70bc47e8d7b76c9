import { and, count, eq } from "drizzle-orm";
import { hiddenByName, type VisibleCatalog } from "#catalog/access";
import type { DriftFinding, DriftKind } from "#catalog/model/declared.ts";
import { counted, type Paging } from "#catalog/util/paging.ts";
import { drift } from "#db/schema/declared.ts";
import { assets } from "#db/schema/inventory.ts";
import { type DriftDetail, wordDrift } from "./wording.ts";

interface Selection extends Paging {
  assetId?: number;
  kind?: DriftKind;
}

/** What the caller may see, errors first and undeclared tables, which can be many, last. */
export function listDrift(catalog: VisibleCatalog, only: Selection = {}): DriftFinding[] {
  const { id, name, kind, dataset, shortName } = assets;
  const isHidden = hiddenByName(catalog);
  return catalog.db
    .select({ found: drift, asset: { id, name, kind, dataset, shortName } })
    .from(drift)
    .crossJoin(assets)
    .where(
      and(
        eq(assets.id, drift.assetId),
        only.assetId === undefined ? undefined : eq(drift.assetId, only.assetId),
        only.kind && eq(drift.kind, only.kind),
      ),
    )
    .orderBy(drift.severity, eq(drift.kind, "undeclared"), assets.name, drift.kind)
    .limit(only.limit ?? Number.MAX_SAFE_INTEGER)
    .offset(only.cursor ?? 0)
    .all()
    .map(({ found: { assetId, detail, ...found }, asset }) => ({
      ...found,
      asset: asset as DriftFinding["asset"],
      ...wordDrift(detail as DriftDetail, isHidden),
    }));
}

export function countDrift(catalog: VisibleCatalog) {
  return catalog.db
    .select({ kind: drift.kind, severity: drift.severity, count: count() })
    .from(drift)
    .crossJoin(assets)
    .where(eq(assets.id, drift.assetId))
    .groupBy(drift.kind, drift.severity)
    .all();
}

export function pageOfDrift(catalog: VisibleCatalog, only: Omit<Selection, "assetId">) {
  const counts = countDrift(catalog).filter(({ kind }) => !only.kind || kind === only.kind);
  return {
    ...counted(
      counts.reduce((sum, { count }) => sum + count, 0),
      only,
    ),
    items: listDrift(catalog, only),
  };
}
