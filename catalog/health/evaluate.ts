import type { Catalog } from "#catalog/store";
import { announceAlerts } from "./alerts/announce.ts";
import { findCauses } from "./alerts/causes.ts";
import { reconcile } from "./alerts/reconcile.ts";
import { checkCrawls, type WatchedSource } from "./checks/crawls.ts";
import { checkDefinitions } from "./checks/definitions.ts";
import { checkDrift } from "./checks/drift.ts";
import { checkFreshness } from "./checks/freshness.ts";
import { checkRuns } from "./checks/runs.ts";
import { checkSpend } from "./checks/spend.ts";
import { checkTests } from "./checks/tests.ts";
import { checkVolume } from "./checks/volume.ts";
import { pruneHealth } from "./prune.ts";

/** Re-evaluates what pipeline events and the passing of time can change. It works in short slices. */
export async function reviewReports(catalog: Catalog, sources: WatchedSource[]): Promise<void> {
  await reconcile(catalog, "crawls", checkCrawls(catalog, sources));
  await reconcile(catalog, "tests", await checkTests(catalog));
  await reconcile(catalog, "runs", await checkRuns(catalog));
  await reconcile(catalog, "upstream", await checkDefinitions(catalog));
  await findCauses(catalog);
  await announceAlerts(catalog);
}

/** Runs every check. Call it after crawls have ended, so that their own outcome counts. */
export async function evaluateHealth(catalog: Catalog, sources: WatchedSource[]): Promise<void> {
  await pruneHealth(catalog, sources);
  await reconcile(catalog, "freshness", await checkFreshness(catalog));
  await reconcile(catalog, "volume", await checkVolume(catalog));
  await reconcile(catalog, "drift", checkDrift(catalog));
  await reconcile(catalog, "spend", checkSpend(catalog));
  await reviewReports(catalog, sources);
}
