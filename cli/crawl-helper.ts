// A crawl's second thread. It works ahead on lineage and search while the first reads the job log, or judges.
import { indexBacklog } from "#catalog/search";
import { openingOf } from "#catalog/store";
import { messageOf } from "#catalog/util/errors.ts";
import type { Chore, WithHelper } from "#crawler/derive.ts";
import { startThread } from "./threads.ts";

/** Fewer changed assets take less time than a thread does to start. */
const WORTH_A_THREAD = 3_000;

export type HelperData = ReturnType<typeof openingOf> & { chores: readonly Chore[] };

export const withHelper: WithHelper = async (catalog, log, chores, work) => {
  if (indexBacklog(catalog) < WORTH_A_THREAD) return work();
  const workerData: HelperData = { ...openingOf(catalog), chores };
  const helper = startThread("crawl-helper-thread", workerData);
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
};
