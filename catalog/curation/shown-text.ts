import type { Caller } from "../access/caller.ts";
import { textGuard } from "../access/mentions.ts";
import type { Catalog } from "../catalog.ts";

export const WITHHELD = "(Not shown, because it names restricted data.)";

/** A note as this reader may see it. */
export function shownText(catalog: Catalog, reader: Caller, text: string): string {
  return text && textGuard(catalog, reader)(text) ? WITHHELD : text;
}
