import { LRUCache } from "lru-cache";
import { type Catalog, isCrawling, stateOf, wholeOf } from "#catalog/store";
import { HOUR } from "#catalog/util/time.ts";
import { dataVersionsOf } from "#db/write.ts";
import { isVisible, restrictionsOn, type VisibleCatalog } from "./visibility.ts";

/** While a crawl keeps writing, recomputing an answer may take at most a thousandth of the time. */
const REST_FACTOR = 1_000;

const ENTRIES_KEPT = 30;

interface Entry<T> {
  value: T;
  own: string;
  others: number;
  restsUntil: number;
}

/**
 * Keeps a figure about the whole catalog until the database changes or the hour ends, so that no page reads it
 * all. Callers with the same restrictions share the value: it must depend on nothing else of theirs, and stay unchanged.
 */
export function remembered<T, Asked extends unknown[], C extends Catalog = VisibleCatalog>(
  key: string,
  compute: (catalog: C, ...asked: Asked) => T,
) {
  const entriesOf = stateOf(`remembered ${key}`, () => new LRUCache<string, Entry<T>>({ max: ENTRIES_KEPT }));
  return (catalog: C, ...asked: Asked): T => {
    const { db } = wholeOf(catalog);
    // What a transaction has written may yet be rolled back.
    if (db.$client.inTransaction) return compute(catalog, ...asked);
    const { own: changes, others } = dataVersionsOf(db);
    const own = `${changes} ${Math.floor(catalog.now() / HOUR)}`;
    const question = JSON.stringify([isVisible(catalog) ? restrictionsOn(catalog) : "", asked]);
    const entries = entriesOf(catalog);
    const known = entries.get(question);
    const startedAt = performance.now();
    if (
      known?.own === own &&
      (known.others === others || (startedAt < known.restsUntil && isCrawling(catalog)))
    )
      return known.value;

    const value = compute(catalog, ...asked);
    const endedAt = performance.now();
    entries.set(question, { value, own, others, restsUntil: endedAt + (endedAt - startedAt) * REST_FACTOR });
    return value;
  };
}
