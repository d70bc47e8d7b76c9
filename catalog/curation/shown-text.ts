import type { Caller } from "../access/caller.ts";
import { textGuard } from "../access/mentions.ts";
import { hiddenDatasets } from "../access/visibility.ts";
import type { Catalog } from "../catalog.ts";

export const WITHHELD = "(Not shown, because it names restricted data.)";

// Readers with the same restrictions share one set, which is replaced when the restrictions change.
const guards = new WeakMap<ReadonlySet<number>, (text: string) => boolean>();

/** A note as this reader may see it. */
export function shownText(catalog: Catalog, reader: Caller, text: string): string {
  const hidden = hiddenDatasets(catalog, reader);
  const namesHidden = guards.get(hidden) ?? textGuard(catalog, reader);
  guards.set(hidden, namesHidden);
  return namesHidden(text) ? WITHHELD : text;
}
