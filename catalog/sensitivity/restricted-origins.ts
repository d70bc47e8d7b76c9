import { currentRules } from "#catalog/access";
import { type Catalog, markChanged, progressOf } from "#catalog/store";
import { inList } from "#db/queries.ts";
import { descriptionHeirs } from "#db/schema/propagation.ts";
import { write, writeInBatches } from "#db/write.ts";

const restrictedIds = progressOf<number[]>("propagation: restricted", []);

/**
 * Puts in the change feed the assets that inherit a description from a dataset which was restricted or opened
 * since the last time. Says whether there are any.
 */
export async function markInheritorsChanged(catalog: Catalog): Promise<boolean> {
  const { db } = catalog;
  const before = new Set(restrictedIds.read(catalog));
  const now = new Set(currentRules(catalog).flatMap(({ datasets }) => [...datasets.keys()]));
  const changed = [...before, ...now].filter((id) => before.has(id) !== now.has(id));
  if (changed.length === 0) return false;
  const inheritors = db
    .selectDistinct({ assetId: descriptionHeirs.assetId })
    .from(descriptionHeirs)
    .where(inList(descriptionHeirs.originDatasetId, changed))
    .all();
  await writeInBatches(db, inheritors, ({ assetId }) => markChanged(catalog, assetId));
  await write(db, () => restrictedIds.save(catalog, [...now]));
  return inheritors.length > 0;
}
