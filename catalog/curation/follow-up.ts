import { writeAtLength } from "#db/long-write.ts";
import { write } from "#db/write.ts";
import { type Catalog, closeCatalog, openCatalog } from "../catalog.ts";
import { changesAfter, latestChange } from "../inventory/changes.ts";
import { tellOfDeprecations } from "./deprecation-notices.ts";
import { type Authorship, type Edit, latestEdit, recordEdit, requireUnchanged } from "./log.ts";
import { forEachPaced } from "./pacing.ts";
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
    tellOfDeprecations(catalog, revision);
    const changed = changesAfter(catalog, position, FEW_ASSETS + 1).map(({ assetId }) => assetId);
    if (changed.length <= FEW_ASSETS) {
      updateHoldings(catalog, changed);
      recordCoverage(catalog);
    }
    return { result, changed };
  });
  if (changed.length > FEW_ASSETS) await catchUp(catalog);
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
  await catchUp(catalog);
}

async function catchUp(catalog: Catalog): Promise<void> {
  await refreshStewardship(catalog);
}
