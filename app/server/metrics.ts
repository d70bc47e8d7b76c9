import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { type CatalogMetrics, readMetrics } from "#catalog/presenters";
import { version } from "../../package.json";
import { handler } from "./guards.ts";

const BUCKET_SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];

/** Gauges whose names end as only a counter's may. Each has a properly named twin. */
const MISNAMED = ["handles", "requests", "resources"].map((kind) => `nodejs_active_${kind}_total`);

export function createMetrics() {
  const registry = new Registry();
  const requests = new Counter({
    name: "helios_http_requests_total",
    help: "Requests that have ended.",
    labelNames: ["method", "route", "status"],
    registers: [registry],
  });
  const durations = new Histogram({
    name: "helios_http_request_duration_seconds",
    help: "How long requests took.",
    labelNames: ["route"],
    buckets: BUCKET_SECONDS,
    registers: [registry],
  });
  let isWatchingProcess = false;

  /** It samples the event loop all the time, so it starts only once somebody asks. */
  function watchProcess(): void {
    isWatchingProcess = true;
    collectDefaultMetrics({ register: registry });
    for (const name of MISNAMED) registry.removeSingleMetric(name);
  }

  return {
    countRequest(labels: { method: string; route: string; status: number }, seconds: number): void {
      requests.inc(labels);
      durations.observe({ route: labels.route }, seconds);
    },
    answer: handler(async (_, response) => {
      if (!isWatchingProcess) watchProcess();
      const { catalog, sources } = response.locals.context;
      const all = Registry.merge([registry, gaugesOf(readMetrics(catalog, sources))]);
      response.set("Content-Type", all.contentType).end(await all.metrics());
    }),
  };
}

export type Metrics = ReturnType<typeof createMetrics>;

/** Made anew for each caller, since they count what that caller may see. */
function gaugesOf(vitals: CatalogMetrics): Registry {
  const registry = new Registry();
  const gauge = (name: string, help: string, ...labelNames: string[]) =>
    new Gauge({ name: `helios_${name}`, help, labelNames, registers: [registry] });

  gauge("build_info", "The release, as a label.", "version").set({ version }, 1);
  gauge("assets", "Tables, views and families.").set(vitals.assetCount);
  gauge("datasets", "Datasets.").set(vitals.datasetCount);
  gauge("search_backlog", "Changes that the search index has yet to take in.").set(vitals.searchBacklog);
  gauge("messages_waiting", "Messages and webhook calls yet to be sent.").set(vitals.waitingMessages);
  gauge("database_size_bytes", "The database with its write-ahead log.").set(vitals.databaseBytes);
  gauge("disk_free_bytes", "Room left on the data folder's disk.").set(vitals.freeBytes);
  gauge("last_backup_timestamp_seconds", "When helios backup last succeeded, or 0.").set(
    (vitals.lastBackupAt ?? 0) / 1000,
  );

  const busy = gauge("crawl_busy", "Whether a crawl is queued or under way.", "source");
  const outcome = gauge("crawl_last_outcome", "The newest crawl's outcome, as a label.", "source", "outcome");
  const finishedAt = gauge(
    "crawl_last_finished_timestamp_seconds",
    "When it was last read to its end, or 0.",
    "source",
  );
  const duration = gauge("crawl_last_duration_seconds", "How long that crawl took.", "source");
  const problems = gauge("crawl_last_problems", "The problems and notes of that crawl.", "source");
  for (const { name: source, lastRun, lastFinished, ...status } of vitals.sources) {
    busy.set({ source }, Number(status.busy));
    finishedAt.set({ source }, (lastFinished?.endedAt ?? 0) / 1000);
    if (lastRun) outcome.set({ source, outcome: lastRun.outcome }, 1);
    if (!lastFinished?.endedAt) continue;
    duration.set({ source }, (lastFinished.endedAt - lastFinished.startedAt) / 1000);
    problems.set({ source }, lastFinished.problemCount);
  }
  return registry;
}
