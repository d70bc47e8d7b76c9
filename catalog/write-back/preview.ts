import { and, eq, gt, ne } from "drizzle-orm";
import { resolveAsset, type VisibleCatalog } from "#catalog/access";
import type { Asset } from "#catalog/model/asset.ts";
import { requireRole } from "#catalog/model/caller.ts";
import { fullName } from "#catalog/model/names.ts";
import type { DescriptionWriters } from "#catalog/model/write-back.ts";
import { assetsById, type Catalog } from "#catalog/store";
import { forEachPaced } from "#catalog/util/pacing.ts";
import { type Paging, USUAL_LIMIT, uncounted } from "#catalog/util/paging.ts";
import { curatedValues } from "#db/schema/curation.ts";
import { type WritePlan, writePlanFor } from "./plan.ts";

const ASSETS_PER_READ = 200;

interface PreviewQuery extends Paging {
  /** Only this asset, or this dataset with its tables. */
  name?: string;
}

function present(
  { id, name, kind, dataset, shortName }: Asset,
  { source, ref, changes, fingerprint }: WritePlan,
) {
  return { id, name, kind, dataset, shortName, source, target: fullName(ref), changes, fingerprint };
}

export type PendingAsset = ReturnType<typeof present>;

/** The descriptions written in Helios that their sources do not have yet. It changes nothing. */
export async function previewWriteBack(
  catalog: VisibleCatalog,
  writers: DescriptionWriters,
  { name, limit = USUAL_LIMIT, cursor = 0 }: PreviewQuery,
) {
  requireRole(catalog.caller, "steward", "write descriptions back");
  const scope = name === undefined ? undefined : resolveAsset(catalog, name);
  const items: PendingAsset[] = [];

  function* candidates(): Generator<Asset> {
    for (const asset of scope && scope.kind !== "dataset" ? [scope] : describedAssets(catalog, cursor)) {
      if (items.length > limit || writers.size === 0) return;
      yield asset;
    }
  }
  await forEachPaced(candidates(), (asset) => {
    if (scope && scope.datasetId !== asset.datasetId) return;
    const plan = writePlanFor(catalog, writers, asset);
    if (plan) items.push(present(asset, plan));
  });
  return { sources: [...writers.keys()], ...uncounted(items, { limit }, ({ id }) => id) };
}

/** In order of id: those with a description of their own or of a column. */
function* describedAssets(catalog: Catalog, after: number): Generator<Asset> {
  for (let last: number | undefined = after; last !== undefined; ) {
    const ids: number[] = catalog.db
      .selectDistinct({ id: curatedValues.assetId })
      .from(curatedValues)
      .where(
        and(
          gt(curatedValues.assetId, last),
          eq(curatedValues.field, "description"),
          ne(curatedValues.value, "null"),
        ),
      )
      .orderBy(curatedValues.assetId)
      .limit(ASSETS_PER_READ)
      .all()
      .map(({ id }) => id);
    const found = assetsById(catalog, ids);
    yield* ids.flatMap((id) => found.get(id) ?? []);
    last = ids.at(-1);
  }
}
