import { eq, gt } from "drizzle-orm";
import { idsOf } from "#catalog/model/asset.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { inGroups } from "#catalog/util/pacing.ts";
import { acquireLock, tryLock } from "#db/lock.ts";
import { highest } from "#db/queries.ts";
import { edits, stagedEdits } from "#db/schema/curation.ts";
import { write, writeInBatches } from "#db/write.ts";
import type { Catalog } from "./catalog.ts";
import { storedValue } from "./curated-values.ts";
import { type Authorship, type Edit, latestEdit, recordEdit, requireUnchanged } from "./edits.ts";
import { changesAfter, latestChange } from "./feed.ts";
import { progressOf } from "./progress.ts";
import { recordTermEdit, type TermEdit } from "./terms.ts";

const FEW_ASSETS = 200;

class ImportUnrecorded extends Error {}

/**
 * Runs `change` as one transaction, then brings what is worked out from edits up to date. An edit of a few
 * assets never waits for the backlog of a running crawl.
 *
 * An edit may rest on present values. So unless it only `overwrites` them, it is taken back while an import is
 * committed but not yet recorded, and `change` runs again afterwards.
 */
export async function commitEdits<T>(
  catalog: Catalog,
  change: () => T,
  { overwrites = false } = {},
): Promise<T> {
  const attempt = () => {
    const [position, revision] = [latestChange(catalog), latestEdit(catalog)];
    const result = change();
    if (!overwrites && hasEditedStageable(catalog, revision)) awaitRecordedImport(catalog);
    catalog.followers.onEdits(catalog, revision);
    const changed = changesAfter(catalog, position, FEW_ASSETS + 1).map(({ assetId }) => assetId);
    if (changed.length <= FEW_ASSETS) catalog.followers.onFewChanged(catalog, changed);
    return { result, changed, position };
  };
  for (;;) {
    const done = await write(catalog.db, attempt).catch(async (error) => {
      if (!(error instanceof ImportUnrecorded)) throw error;
      const release = await acquireLock(catalog.dataFolder, STAGING_LOCK);
      await clearStage(catalog).finally(release);
    });
    if (!done) continue;
    const { result, changed, position: since } = done;
    if (changed.length > 0)
      await catalog.followers.afterCommit(catalog, { since, areMany: changed.length > FEW_ASSETS });
    return result;
  }
}

const hasEditedStageable = ({ db }: Catalog, revision: number): boolean =>
  db.select({ field: edits.field }).from(edits).where(gt(edits.id, revision)).all().some(isStageable);

/** Inside `commitEdits`, for a change that may find nothing to do only because it is too early. */
export function awaitRecordedImport(catalog: Catalog): void {
  if (stagedCommit.read(catalog)) throw new ImportUnrecorded();
}

const FEW_EDITS = 200;
const EDITS_PER_GROUP = 50;
const STAGING_LOCK = "staging";

/** Present once the staged edits count. `revision` is the catalog's at that moment. */
const stagedCommit = progressOf<{ by: Authorship; revision: number } | false>("staged edits", false);

/** Recording any other kind can be refused, so it cannot wait until after the commit. */
const isStageable = ({ field }: { field: string }) => field !== "deprecation";

const canWait = (edit: Edit | TermEdit): edit is Edit => "field" in edit && isStageable(edit);

/**
 * Records edits that were planned at revision `seen`, wholly or not at all. Many are first staged out of sight, then
 * committed at once, and then recorded, all in short transactions. So nobody else's edit waits for them.
 */
export async function commitManyEdits(
  catalog: Catalog,
  all: (Edit | TermEdit)[],
  by: Authorship,
  seen: number,
) {
  const recordNow = (now: (Edit | TermEdit)[]) => {
    awaitRecordedImport(catalog);
    for (const edit of now) {
      if ("content" in edit) recordTermEdit(catalog, edit, by.author);
      else {
        requireUnchanged(catalog, edit, seen);
        recordEdit(catalog, edit, by);
      }
    }
  };
  if (all.length <= FEW_EDITS) return commitEdits(catalog, () => recordNow(all));

  const { db } = catalog;
  const since = latestChange(catalog);
  const later = all.filter(canWait);
  const atOnce = all.filter((edit) => !canWait(edit));
  const byAsset = groupBy(later.map((edit) => [edit.assetId, edit]));
  const release = await acquireLock(catalog.dataFolder, STAGING_LOCK);
  try {
    await clearStage(catalog);
    await writeInBatches(db, [...inGroups(later, EDITS_PER_GROUP)], (group) =>
      db.insert(stagedEdits).values({ edits: group }).run(),
    );
    await write(db, () => {
      const revision = latestEdit(catalog);
      const overtaken = db.select({ id: edits.assetId }).from(edits).where(gt(edits.id, seen)).all();
      for (const id of new Set(idsOf(overtaken)))
        for (const edit of byAsset.get(id) ?? []) requireUnchanged(catalog, edit, seen);
      recordNow(atOnce);
      catalog.followers.onEdits(catalog, revision);
      stagedCommit.save(catalog, { by, revision: latestEdit(catalog) });
    });
  } finally {
    await afterStoring(clearStage(catalog));
    release();
  }
  await catalog.followers.afterCommit(catalog, { since, areMany: true });
}

export const hasStagedEdits = ({ db }: Catalog): boolean => highest(db, stagedEdits.id) !== null;

/** Takes up what a process left on the stage when it died, or found the disk full. */
export async function finishStagedEdits(catalog: Catalog): Promise<void> {
  const release = hasStagedEdits(catalog) && tryLock(catalog.dataFolder, STAGING_LOCK);
  if (release) await clearStage(catalog).finally(release);
}

/** Records the staged edits if they were committed, and otherwise drops them. Call it while holding the lock. */
async function clearStage(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const commit = stagedCommit.read(catalog);
  const ids = db.select({ id: stagedEdits.id }).from(stagedEdits).orderBy(stagedEdits.id).all();
  await writeInBatches(db, ids, ({ id }) => {
    const group = db.delete(stagedEdits).where(eq(stagedEdits.id, id)).returning().get()?.edits as Edit[];
    if (!commit) return;
    const revision = latestEdit(catalog);
    // What someone has written since the commit is the later word.
    for (const edit of group)
      if ((storedValue(catalog, edit)?.editId ?? 0) <= commit.revision) recordEdit(catalog, edit, commit.by);
    catalog.followers.onEdits(catalog, revision);
  });
  if (commit) await write(db, () => stagedCommit.save(catalog, false));
}

/**
 * A change that is stored has succeeded, whatever becomes of this step. The step must resume from a cursor:
 * the portal's upkeep and every crawl take it up again, and report the trouble if it lasts.
 */
export const afterStoring = (step: Promise<unknown>): Promise<unknown> => step.catch(() => {});
