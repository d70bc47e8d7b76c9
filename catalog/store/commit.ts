import { forEachPaced } from "#catalog/util/pacing.ts";
import { write, writeAsync } from "#db/write.ts";
import { type Catalog, closeCatalog, openStore } from "./catalog.ts";
import { type Authorship, type Edit, latestEdit, recordEdit, requireUnchanged } from "./edits.ts";
import { changesAfter, latestChange } from "./feed.ts";
import { recordTermEdit, type TermEdit } from "./terms.ts";

const FEW_ASSETS = 200;

/**
 * Runs `change` as one transaction, then brings what is worked out from edits up to date. An edit of a few
 * assets never waits for the backlog of a running crawl.
 */
export async function commitEdits<T>(catalog: Catalog, change: () => T): Promise<T> {
  const { result, changed } = await write(catalog.db, () => {
    const [position, revision] = [latestChange(catalog), latestEdit(catalog)];
    const result = change();
    catalog.followers.onEdits(catalog, revision);
    const changed = changesAfter(catalog, position, FEW_ASSETS + 1).map(({ assetId }) => assetId);
    if (changed.length <= FEW_ASSETS) catalog.followers.onFewChanged(catalog, changed);
    return { result, changed };
  });
  if (changed.length > 0) await catalog.followers.afterCommit(catalog, changed.length > FEW_ASSETS);
  return result;
}

/**
 * Records edits that were planned at revision `seen`, wholly or not at all. Their transaction stays open on a
 * connection of its own, so that meanwhile the portal serves the catalog as it was.
 */
export async function commitManyEdits(
  catalog: Catalog,
  edits: (Edit | TermEdit)[],
  by: Authorship,
  seen: number,
) {
  if (edits.length === 0) return;
  const apart = {
    ...(await openStore(catalog.dataFolder, catalog.settings, catalog.followers)),
    now: catalog.now,
  };
  try {
    await writeAsync(apart.db, async () => {
      const revision = latestEdit(apart);
      await forEachPaced(edits, (edit) => {
        if ("content" in edit) return recordTermEdit(apart, edit, by.author);
        if (revision > seen) requireUnchanged(apart, edit, seen);
        recordEdit(apart, edit, by);
      });
      apart.followers.onEdits(apart, revision);
    });
  } finally {
    closeCatalog(apart);
  }
  await catalog.followers.afterCommit(catalog, true);
}

/**
 * A change that is stored has succeeded, whatever becomes of this step. The step must resume from a cursor:
 * the portal's upkeep and every crawl take it up again, and report the trouble if it lasts.
 */
export const afterStoring = (step: Promise<unknown>): Promise<unknown> => step.catch(() => {});
