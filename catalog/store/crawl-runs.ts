import { and, desc, eq, inArray, lt, ne, not } from "drizzle-orm";
import { DAY } from "#catalog/util/time.ts";
import { acquireLock, tryLock, type Waiting } from "#db/lock.ts";
import { inList } from "#db/queries.ts";
import { crawlRuns, heldSources } from "#db/schema/crawls.ts";
import { write } from "#db/write.ts";
import type { Catalog } from "./catalog.ts";
import { retentionTime } from "./clock.ts";

export type CrawlRun = typeof crawlRuns.$inferSelect;

const CRAWL_LOCK = "crawl";
const RUNS_KEPT_DAYS = 90;

/** Call while holding the crawl lock, which proves that any run still marked as running has died. */
export function startRun(catalog: Catalog, run: Pick<CrawlRun, "source" | "trigger" | "fullSweep">) {
  const { db } = catalog;
  return write(db, (): CrawlRun => {
    const startedAt = catalog.now();
    db.update(crawlRuns)
      .set({ outcome: "interrupted", activity: null })
      .where(eq(crawlRuns.outcome, "running"))
      .run();
    return db
      .insert(crawlRuns)
      .values({ ...run, startedAt, outcome: "running" })
      .returning()
      .get();
  });
}

export async function saveRun({ db }: Catalog, run: CrawlRun): Promise<void> {
  await write(db, () => db.update(crawlRuns).set(run).where(eq(crawlRuns.id, run.id)).run());
}

/** For a crawl whose process has died, and so could not say why. Its failure then raises an alert. */
export async function failCrashedRun(catalog: Catalog, source: string, message: string): Promise<void> {
  const { db } = catalog;
  const endTurn = tryCrawlLock(catalog);
  // The crawl that now holds the lock has marked it as interrupted.
  if (!endTurn) return;
  const problems = [{ subject: source, message }];
  await write(db, () =>
    db
      .update(crawlRuns)
      .set({ outcome: "failed", activity: null, endedAt: catalog.now(), problems, problemCount: 1 })
      .where(and(eq(crawlRuns.source, source), eq(crawlRuns.outcome, "running")))
      .run(),
  ).finally(endTurn);
}

/** For a crawl that failed outside any run, as with a fault in the configuration. */
export async function saveFailure(
  catalog: Catalog,
  run: Pick<CrawlRun, "source" | "trigger">,
  message: string,
): Promise<void> {
  const { db } = catalog;
  const times = { startedAt: catalog.now(), endedAt: catalog.now() };
  const problems = [{ subject: run.source, message }];
  const row = { ...run, ...times, fullSweep: false, outcome: "failed", problems, problemCount: 1 } as const;
  await write(db, () => db.insert(crawlRuns).values(row).run());
}

/** The newest run that read the source to its end, even if parts were unreadable. */
export function lastFinishedRun({ db }: Catalog, source: string, { fullSweep = false } = {}) {
  return db
    .select()
    .from(crawlRuns)
    .where(
      and(
        eq(crawlRuns.source, source),
        inArray(crawlRuns.outcome, ["complete", "partial", "held"]),
        ne(crawlRuns.trigger, "removal"),
        fullSweep ? eq(crawlRuns.fullSweep, true) : undefined,
      ),
    )
    .orderBy(desc(crawlRuns.id))
    .limit(1)
    .get();
}

/** Each of these sources keeps its last finished run, which says how old its facts are. */
export async function pruneRuns(catalog: Catalog, sources: string[]): Promise<void> {
  const { db } = catalog;
  const isOld = lt(crawlRuns.startedAt, retentionTime(catalog) - RUNS_KEPT_DAYS * DAY);
  const kept = sources.flatMap((source) => lastFinishedRun(catalog, source)?.id ?? []);
  await write(db, () =>
    db
      .delete(crawlRuns)
      .where(and(isOld, not(inList(crawlRuns.id, kept))))
      .run(),
  );
}

/** Like `acquireCrawlLock`, but gives nothing while another has the turn. */
export const tryCrawlLock = (catalog: Catalog) => tryLock(catalog.dataFolder, CRAWL_LOCK);

export function isCrawling(catalog: Catalog): boolean {
  const release = tryCrawlLock(catalog);
  release?.();
  return !release;
}

/** Crawls of one data folder run one at a time. Returns the function that releases the lock. */
export function acquireCrawlLock(catalog: Catalog, waiting: Waiting) {
  return acquireLock(catalog.dataFolder, CRAWL_LOCK, waiting);
}

export type HeldSource = typeof heldSources.$inferSelect;

export function listHeldSources({ db }: Catalog): HeldSource[] {
  return db.select().from(heldSources).orderBy(heldSources.name).all();
}

export function replaceHeldSources({ db }: Catalog, held: HeldSource[]): Promise<void> {
  return write(db, () => {
    db.delete(heldSources).run();
    if (held.length > 0) db.insert(heldSources).values(held).run();
  });
}
