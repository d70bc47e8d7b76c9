// The entry of a crawl's second thread.
import { parentPort, workerData } from "node:worker_threads";
import { updateAlternatives } from "#catalog/alternatives";
import { fitSteps, openCatalog } from "#catalog/background";
import { indexAhead } from "#catalog/search";
import { updatePropagation } from "#catalog/sensitivity";
import { refreshStewardship } from "#catalog/stewardship";
import { closeCatalog } from "#catalog/store";
import { traceDefinitions } from "#crawler/lineage/trace-lineage.ts";
import type { HelperData } from "./crawl-helper.ts";

const CHORES = {
  lineage: traceDefinitions,
  propagation: updatePropagation,
  alternatives: updateAlternatives,
  stewardship: refreshStewardship,
  index: indexAhead,
};

const { dataFolder, settings, chores } = workerData as HelperData;
const stopping = new AbortController();
parentPort?.once("message", () => stopping.abort()).unref();

const catalog = await openCatalog(dataFolder, settings);
fitSteps(catalog);
try {
  for (const chore of chores) if (!stopping.signal.aborted) await CHORES[chore](catalog, stopping.signal);
} finally {
  closeCatalog(catalog);
}
