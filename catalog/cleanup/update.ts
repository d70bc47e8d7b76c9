import type { CoverageOf } from "#catalog/declared";
import { type Catalog, commitEdits, progressOf } from "#catalog/store";
import { warnOfExpiries } from "./advice.ts";
import { checkRemovals, reopenNeededCases } from "./removal/follow-up.ts";
import { updateVerdicts } from "./verdicts/update.ts";

const judgedAt = progressOf("cleanup: judged at", 0);

/** The cleanup's part of a crawl, once usage and lineage are up to date. */
export async function updateCleanup(catalog: Catalog, coverageOf?: CoverageOf): Promise<void> {
  // First, because a read that built something now removed no longer counts.
  await commitEdits(catalog, () => checkRemovals(catalog));
  await updateVerdicts(catalog, coverageOf);
  await commitEdits(catalog, () => {
    reopenNeededCases(catalog);
    warnOfExpiries(catalog);
    judgedAt.save(catalog, catalog.now());
  });
}

/** When the verdicts were last brought up to date to the end. */
export const lastJudgedAt = judgedAt.read;
