import type { CoverageOf } from "#catalog/declared";
import { type Catalog, commitEdits, readCursor, saveCursor } from "#catalog/store";
import { warnOfExpiries } from "./advice.ts";
import { checkRemovals, reopenWhatIsNeeded } from "./removal/follow-up.ts";
import { updateVerdicts } from "./verdicts/update.ts";

const JUDGED_AT = "cleanup: judged at";

/** The cleanup's part of a crawl, once usage and lineage are up to date. */
export async function updateCleanup(catalog: Catalog, coverageOf?: CoverageOf): Promise<void> {
  // First, because a read that built something now removed no longer counts.
  await commitEdits(catalog, () => checkRemovals(catalog));
  await updateVerdicts(catalog, coverageOf);
  await commitEdits(catalog, () => {
    reopenWhatIsNeeded(catalog);
    warnOfExpiries(catalog);
    saveCursor(catalog, JUDGED_AT, catalog.now());
  });
}

/** When the verdicts were last brought up to date to the end. */
export const lastJudgedAt = (catalog: Catalog): number => readCursor(catalog, JUDGED_AT);
