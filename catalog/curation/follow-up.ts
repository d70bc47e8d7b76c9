import { write, writeAtLength } from "#db/write.ts";
import { type Catalog, closeCatalog, openCatalog } from "../catalog.ts";
import { followEdits } from "../cleanup/removal/follow-up.ts";
import { changesAfter, latestChange } from "../inventory/changes.ts";
import { forEachPaced } from "../model/pacing.ts";
import { updateSearchIndex } from "../search/update-index.ts";
import { tellOfDeprecations } from "./deprecation-notices.ts";
import { type Authorship, type Edit, latestEdit, recordEdit, requireUnchanged } from "./log.ts";
import { propagateEdits } from "./propagation/update.ts";
import { recordCoverage } from "./stewardship/coverage.ts";
import { updateHoldings } from "./stewardship/holdings.ts";
import { refreshStewardship } from "./stewardship/refresh.ts";

const FEW_ASSETS = 200;

/**
 * Runs `change` as one transaction, then brings what is worked out from edits up to date. An edit of a few
 * assets never waits for the backlog of a running crawl.
 */
export async function commitEdits<T>(catalog: Catalog, change: () => T): Promise<T> {
  const { result, changed } = await write(catalog.db, () => {
    const [position, revision] = [latestChange(catalog), latestEdit(catalog)];
    const result = change();
    followEdits(catalog, revision);
    tellOfDeprecations(catalog, revision);
    const changed = changesAfter(catalog, position, FEW_ASSETS + 1).map(({ assetId }) => assetId);
    if (changed.length <= FEW_ASSETS) {
      updateHoldings(catalog, changed);
      recordCoverage(catalog);
    }
    return { result, changed };
  });
  if (changed.length > 0) await followUp(catalog, changed.length > FEW_ASSETS);
  return result;
}

/**
 * Records edits that were planned at revision `seen`, wholly or not at all. Their transaction stays open on a
 * connection of its own, so that meanwhile the portal serves the catalog as it was.
 */
export async function commitManyEdits(catalog: Catalog, edits: Edit[], by: Authorship, seen: number) {
  if (edits.length === 0) return;
  const apart = { ...(await openCatalog(catalog.dataFolder, catalog.settings)), now: catalog.now };
  try {
    await writeAtLength(apart.db, async () => {
      const isOvertaken = latestEdit(apart) > seen;
      await forEachPaced(edits, (edit) => {
        if (isOvertaken) requireUnchanged(apart, edit, seen);
        recordEdit(apart, edit, by);
      });
    });
  } finally {
    closeCatalog(apart);
  }
  await followUp(catalog, true);
}

async function followUp(catalog: Catalog, wereMany: boolean): Promise<void> {
  await afterStoring(propagateEdits(catalog));
  if (wereMany) await afterStoring(refreshStewardship(catalog));
  await afterStoring(updateSearchIndex(catalog));
}

/**
 * A change that is stored has succeeded, whatever becomes of this step. The step must resume from a cursor:
 * the portal's upkeep and every crawl take it up again, and report the trouble if it lasts.
 */
export const afterStoring = (step: Promise<unknown>): Promise<unknown> => step.catch(() => {});
