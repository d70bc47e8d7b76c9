// A crawl's second thread. It works ahead on lineage and search while the first reads the job log, or judges.
import { Worker } from "node:worker_threads";
import { indexBacklog, servingIndex } from "#catalog/search";
import { type Catalog, openingOf } from "#catalog/store";
import { messageOf } from "#catalog/util/errors.ts";
import { packageFile } from "#db/package-file.ts";
import { allowLongSteps } from "#db/write.ts";
import type { RunLog } from "./run-log.ts";

/** Nothing can be found, and so little is edited, until there is a first index. */
export const fitSteps = (catalog: Catalog): void => allowLongSteps(catalog.db, !servingIndex(catalog));

/** Fewer changed assets take less time than a thread does to start. */
const WORTH_A_THREAD = 3_000;

/** Each follows the change feed, so it can be done early. Whatever changes afterwards is done again. */
export type Chore = "lineage" | "propagation" | "alternatives" | "stewardship" | "index";

/** Those that hold the write lock come first, while the reading of the job log leaves it free. */
export const ALL_CHORES: Chore[] = ["lineage", "propagation", "alternatives", "stewardship", "index"];

export type HelperData = ReturnType<typeof openingOf> & { chores: Chore[] };

/** Runs `work`, while a helper gets as far with the chores as it can. */
export async function withHelper(
  catalog: Catalog,
  log: Pick<RunLog, "addProblem">,
  chores: Chore[],
  work: () => Promise<void>,
): Promise<void> {
  if (indexBacklog(catalog) < WORTH_A_THREAD) return work();
  const workerData: HelperData = { ...openingOf(catalog), chores };
  const helper = new Worker(packageFile("build/cli/helper-thread.js"), { workerData });
  helper.on("error", (error) => {
    const message = `It stopped, so the crawl did its work more slowly: ${messageOf(error)}`;
    log.addProblem({ subject: "The crawl's second thread", message, notice: true });
  });
  const ended = new Promise((resolve) => helper.once("exit", resolve));
  try {
    await work();
  } finally {
    // It is asked and not terminated: that would abort the process if the thread were inside SQLite.
    helper.postMessage("stop");
    await ended;
  }
}
