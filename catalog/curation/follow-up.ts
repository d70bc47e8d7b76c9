import { write } from "#db/write.ts";
import type { Catalog } from "../catalog.ts";

/** Runs `change` as one transaction, then brings what is worked out from edits up to date. */
export async function commitEdits<T>(catalog: Catalog, change: () => T): Promise<T> {
  return await write(catalog.db, change);
}
