import { once } from "node:events";
import type { Logger } from "pino";
import { startPortal } from "#app/server/portal.ts";
import { serverSettings } from "#app/server/settings.ts";
import { WorkerPool } from "#app/server/workers/pool.ts";
import { followRestrictions, listMistakenRestrictions } from "#catalog/administration";
import { openCatalog, portalJobs, startJobs, startSending } from "#catalog/background";
import { explainSqlWith } from "#catalog/lineage";
import { reportingSources } from "#catalog/sources";
import {
  type Catalog,
  closeCatalog,
  lastFinishedRun,
  listHeldSources,
  openingOf,
  revisionOfRules,
  storedRules,
} from "#catalog/store";
import { isLoopback } from "#catalog/util/encryption.ts";
import { sourcesOf } from "#crawler/added/merge-sources.ts";
import { explainDerivation } from "#crawler/lineage/explain-derivation.ts";
import { reportReaders } from "#crawler/report-readers.ts";
import { Scheduler } from "#crawler/scheduler.ts";
import { packageFile } from "#db/package-file.ts";
import { sessions } from "#db/schema/access.ts";
import { writeInBatches } from "#db/write.ts";
import { version } from "../package.json";
import { applyRules, ownFilesOf } from "./apply-rules.ts";
import { type Config, loadConfig } from "./config.ts";
import { crawlInChildProcess } from "./crawl-process.ts";
import { keepOwnCatalog, prepareWorkspace, refreshDemoExport } from "./first-start.ts";
import { createLogger } from "./logger.ts";
import type { GlobalOptions } from "./options.ts";
import { parseOptions } from "./parse-options.ts";
import { sourceControls } from "./source-controls.ts";
import { stopSignal } from "./stop-signal.ts";
import { requireSafeStorage } from "./storage.ts";
import { startThread } from "./threads.ts";
import type { WorkerData } from "./worker.ts";
import { ownConfigFile } from "./workspace.ts";

interface Options extends GlobalOptions {
  port?: number;
  host?: string;
  basePath?: string;
  project?: string[];
  demo?: boolean;
  open: boolean;
}

/** What keeps the administrator signed in when the demo gives way to a catalog of real data. */
interface DemoSession {
  port: number;
  adminToken: string | undefined;
  sessions: (typeof sessions.$inferSelect)[];
}

export async function serve(options: Options): Promise<void> {
  const stopping = stopSignal();
  const handover = await serveWorkspace(options, stopping);
  if (!handover || stopping.aborted) return;
  await serveWorkspace({ ...options, port: handover.port, demo: false, open: false }, stopping, handover);
}

/** Wires the portal, the catalog and the scheduler together, and runs them until told to stop or to leave the demo. */
async function serveWorkspace(options: Options, stopping: AbortSignal, handover?: DemoSession) {
  requireSafeStorage(options.data);
  const workspace = prepareWorkspace(options);
  let config = loadConfig(workspace.configFile);
  const server = serverSettingsFrom(config, options);
  if (server.signIn && !isLoopback(server.host)) requireSafeStorage(workspace.dataFolder, { isShared: true });
  const logger = createLogger((text) => config.redact(text));
  if (!handover) process.on("uncaughtExceptionMonitor", (err) => logger.fatal({ err }, "portal crashed"));
  const catalog = await openCatalog(workspace.dataFolder, config, { isInPortal: true });
  explainSqlWith(catalog, explainDerivation);
  await applyRules(catalog, config, { ...workspace, need: "own file", adopt: options.adopt });
  await followRestrictions(catalog);
  await writeInBatches(catalog.db, handover?.sessions ?? [], (session) =>
    catalog.db.insert(sessions).values(session).onConflictDoNothing().run(),
  );
  let revision = revisionOfRules(catalog.db);
  const runCrawl = crawlInChildProcess(catalog, workspace, logger);
  const scheduler = new Scheduler(sourcesOf(catalog, config.sources), (crawl, signal) =>
    runCrawl(crawl, signal).then(followRules),
  );
  const leaving = new AbortController();
  const ending = AbortSignal.any([stopping, leaving.signal]);
  const adminToken = handover?.adminToken ?? process.env.HELIOS_ADMIN_TOKEN;

  const workers = new WorkerPool(
    () => startThread("worker", { ...openingOf(catalog), server } satisfies WorkerData),
    logger,
  );
  const portal = await startPortal({
    catalog,
    workers,
    sources: sourceControls({
      catalog,
      scheduler,
      workspace,
      logger,
      stopping: ending,
      onChange() {
        if (!ownConfigFile(options)) keepOwnCatalog(options);
      },
      leaveDemo: workspace.isDemo
        ? () => {
            keepOwnCatalog(options);
            leaving.abort();
          }
        : undefined,
    }),
    readers: reportReaders,
    server,
    buildFolder: packageFile("build/portal"),
    adminToken,
    logger,
  });
  const startSenders = () => startSending(catalog, { portalUrl: portal.publicUrl, logger });
  let senders = Promise.resolve(startSenders());

  /**
   * `catalog.settings` reloads by itself. The schedules and senders also need the file's secrets, so they are reloaded
   * here.
   */
  function followRules(): void {
    if (ending.aborted) return;
    try {
      if (revision === revisionOfRules(catalog.db)) return;
      revision = revisionOfRules(catalog.db);
      workspace.configFile =
        ownFilesOf(storedRules(catalog.db), workspace.dataFolder)[0] ?? workspace.configFile;
      config = loadConfig(workspace.configFile);
      const { notifications, onboarding } = config;
      catalog.ownSettings = { ...catalog.ownSettings, notifications, onboarding };
      senders = senders.then((stop) => stop()).then(startSenders);
      logger.info({ file: workspace.configFile }, "the rules changed");
    } catch (err) {
      logger.error({ err }, "the rules changed, and the portal cannot read their file");
    }
    const before = new Set(scheduler.sources.map(({ name }) => name));
    scheduler.replaceSources(sourcesOf(catalog, config.sources));
    crawlFirst(scheduler.sources.filter(({ name }) => !before.has(name) && !lastFinishedRun(catalog, name)));
  }

  /** Any crawl also retires the sources that were removed, so queue one for them only if nothing else is queued. */
  function crawlFirst(due: { name: string }[]): void {
    const settled = [...scheduler.sources, ...listHeldSources(catalog)].map(({ name }) => name);
    const left = reportingSources(catalog).filter((name) => !settled.includes(name));
    for (const source of due.length > 0 ? due.map(({ name }) => name) : left.slice(0, 1))
      scheduler.enqueue({ source, trigger: "first-start" });
  }
  const following = { name: "following the rules", everyMs: 1_000, run: followRules };
  const jobs = portalJobs(catalog, scheduler.sources, logger, (task, sources) => workers.run(task, sources));
  const stopJobs = startJobs(catalog, [following, ...jobs], logger);
  try {
    logger.info({ version, url: portal.url, dataFolder: workspace.dataFolder }, "portal started");
    const addresses = [`  Portal:         ${portal.url}`];
    if (portal.publicUrl !== portal.url) addresses.push(`  Public address: ${portal.publicUrl}`);
    if (portal.adminUrl) addresses.push(`  Administrator:  ${portal.adminUrl}`);
    if (handover) console.log(`Left the demo. Your own catalog is in ${workspace.dataFolder}.`);
    else console.log(`${config.platform.name} is running.\n${addresses.join("\n")}`);

    const hasNewInput = workspace.isDemo
      ? await refreshDemoExport(workspace.dataFolder)
      : options.project !== undefined;
    const due = scheduler.sources.filter(
      ({ name, added }) => (hasNewInput && !added) || !lastFinishedRun(catalog, name),
    );
    crawlFirst(due);
    scheduler.startSchedules();

    if (options.open && process.stdout.isTTY) await openInBrowser(portal.adminUrl ?? portal.publicUrl);
    if (due.length > 0) void scheduler.idle().then(() => console.log(`Open ${portal.publicUrl}`));
    void scheduler.idle().then(() => warnOfMistakenRestrictions(catalog, logger));
    if (!ending.aborted) await once(ending, "abort");
    return leaving.signal.aborted ? handoverFrom(catalog, portal) : undefined;
  } finally {
    await Promise.all([
      portal.close().then(() => workers.close()),
      scheduler.stop(),
      stopJobs(),
      senders.then((stop) => stop()),
    ]);
    closeCatalog(catalog);
    logger.info("portal stopped");
  }
}

function handoverFrom({ db }: Catalog, { url, adminUrl }: { url: string; adminUrl?: string }): DemoSession {
  return {
    port: Number(new URL(url).port || 80),
    adminToken: URL.parse(adminUrl ?? "")?.searchParams.get("token") ?? undefined,
    sessions: db.select().from(sessions).all(),
  };
}

function serverSettingsFrom(
  { server }: Config,
  { host = server.host, port = server.port, basePath = server.basePath }: Options,
) {
  return parseOptions(serverSettings, { ...server, host, port, basePath });
}

function warnOfMistakenRestrictions(catalog: Catalog, logger: Logger): void {
  if (!catalog.db.$client.open) return;
  for (const { problem, pattern } of listMistakenRestrictions(catalog))
    logger.warn({ problem, pattern }, "a restriction matches no dataset");
}

async function openInBrowser(url: string): Promise<void> {
  const { default: open } = await import("open");
  // The address is on the screen already, so a machine with no browser loses nothing.
  await open(url).then(
    (browser) => browser.on("error", () => {}),
    () => {},
  );
}
