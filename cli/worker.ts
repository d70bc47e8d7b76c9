// The entry of a portal's worker threads.
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { pino } from "pino";
import type { ServerSettings } from "#app/server/settings.ts";
import { jobTaker } from "#app/server/workers/answer.ts";
import type { FromWorker, ToWorker } from "#app/server/workers/channel.ts";
import { LONG_TASKS, openCatalog } from "#catalog/background";
import { explainSqlWith } from "#catalog/lineage";
import type { CatalogSettings } from "#catalog/model/settings/catalog.ts";
import { closeCatalog } from "#catalog/store";
import { messageOf } from "#catalog/util/errors.ts";
import { explainDerivation } from "#crawler/lineage/explain-derivation.ts";
import { reportReaders } from "#crawler/report-readers.ts";
import { packageFile } from "#db/package-file.ts";
import { fitCache } from "#db/sizing.ts";

export interface WorkerData {
  dataFolder: string;
  settings: CatalogSettings;
  server: ServerSettings;
}

const { dataFolder, settings, server } = workerData as WorkerData;
const portal = parentPort as MessagePort;
const tell = (message: FromWorker) => portal.postMessage(message);

// The portal writes the log, since it knows the secrets to take out.
const logger = pino({
  hooks: {
    logMethod(args, _, level) {
      const [{ err, ...details }, message] = args as unknown as [{ err?: Error }, string];
      const plain = Object.assign(new Error(messageOf(err)), { stack: err?.stack });
      tell({ level: logger.levels.labels[level] as string, details: { ...details, err: plain }, message });
    },
  },
});

// The model and Meilisearch are the portal's to keep up.
const catalog = await openCatalog(
  dataFolder,
  { ...settings, search: { semantic: false } },
  { isInPortal: true },
);
fitCache(catalog.db);
explainSqlWith(catalog, explainDerivation);
const take = jobTaker({
  catalog,
  server,
  logger,
  readers: reportReaders,
  buildFolder: packageFile("build/portal"),
});

portal.on("message", async (message: ToWorker) => {
  if (message === "stop") {
    closeCatalog(catalog);
    process.exit();
  } else if ("task" in message) {
    const { task, sources } = message;
    tell({ done: task, failure: await LONG_TASKS[task](catalog, sources).then(() => undefined, messageOf) });
  } else take(message);
});
