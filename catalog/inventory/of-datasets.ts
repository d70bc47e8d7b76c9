import { isVisible, restrictionsOn, type VisibleCatalog } from "#catalog/access";
import { type Catalog, latestChange, stateOf, wholeOf } from "#catalog/store";
import { hasUncommitted } from "#db/write.ts";

/** A dataset's place in the change feed moves with its facts, edits, domain and layer. Its tables move its totals. */
const VERSION = `select json_array(
  (select max(position) from assets cross join asset_changes on asset_id = id where kind = 'dataset'),
  (select total(asset_count * dataset_id * length(status)) || ' ' || total(size_bytes) from dataset_totals))`;

/**
 * Declares a value that rests on the list of datasets alone, and is made again when that list changes. Callers with
 * the same restrictions share it, so it must stay unchanged.
 */
export function ofDatasets<T, C extends Catalog = VisibleCatalog>(name: string, compute: (catalog: C) => T) {
  const byRestrictions = stateOf(
    name,
    () => new Map<string, T>(),
    ({ db }) => db.$prepare(VERSION).pluck().get(),
  );
  return (catalog: C): T => {
    // What a transaction has written may yet be rolled back.
    if (hasUncommitted(wholeOf(catalog).db)) return compute(catalog);
    const known = byRestrictions(catalog);
    const key = isVisible(catalog) ? restrictionsOn(catalog) : "";
    if (known.has(key)) return known.get(key) as T;
    const value = compute(catalog);
    // A caller's snapshot may be older than the version.
    if (latestChange(catalog) === latestChange(wholeOf(catalog))) known.set(key, value);
    return value;
  };
}
