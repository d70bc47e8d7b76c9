// A crawl's second thread. It works ahead on lineage and search while the first reads the job log, or judges.
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { indexBacklog, servingIndex } from "#catalog/search";
import { type Catalog, openingOf } from "#catalog/store";
import { packageFile } from "#db/package-file.ts";
import { allowLongSteps } from "#db/write.ts";

/** Nothing can be found, and so little is edited, until there is a first index. */
export const fitSteps = (catalog: Catalog): void => allowLongSteps(catalog.db, !servingIndex(catalog));

/** Fewer changed assets take less time than a thread does to start. */
const WORTH_A_THREAD = 3_000;

/** Each follows the change feed, so it can be done early. Whatever changes afterwards is done again. */
export type Chore = "lineage" | "propagation" | "index";

export type HelperData = ReturnType<typeof openingOf> & { chores: Chore[] };

/** Runs `work`, while a helper gets as far with the chores as it can. */
export async function withHelper(
  catalog: Catalog,
  chores: Chore[],
  work: () => Promise<void>,
): Promise<void> {
  if (availableParallelism() < 2 || indexBacklog(catalog) < WORTH_A_THREAD) return work();
  const workerData: HelperData = { ...openingOf(catalog), chores };
  const helper = new Worker(packageFile("build/cli/helper-thread.js"), { workerData });
  // The crawl does whatever the helper has not, and so reports a fault that lasts.
  const ended = new Promise((resolve) => helper.on("error", () => {}).once("exit", resolve));
  try {
    await work();
  } finally {
    // It is asked and not terminated: that would abort the process if the thread were inside SQLite.
    helper.postMessage("stop");
    await ended;
  }
}
