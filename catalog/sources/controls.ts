import { join } from "node:path";
import { and, desc, eq, lt } from "drizzle-orm";
import { isRestrictedFromAny, type VisibleCatalog } from "#catalog/access";
import { type Caller, requireRole } from "#catalog/model/caller.ts";
import type { DescriptionWriters } from "#catalog/model/write-back.ts";
import { type CrawlRun, isCrawling, listHeldSources } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { type List, mapItems, type Paging, USUAL_LIMIT, uncounted } from "#catalog/util/paging.ts";
import { crawlRuns } from "#db/schema/crawls.ts";
import type { SourceSetup } from "./source-setup.ts";

export const MAX_UPLOAD_BYTES = 256 * 1024 * 1024;

/** A source's name begins with a letter, digit or underscore and holds no slash, so it is a safe folder name. */
export const uploadFolderOf = (dataFolder: string, source: string): string =>
  join(dataFolder, "uploads", source);

/** Resolves once the file is checked and kept. The crawl that reads it is queued then. */
export async function uploadArtifact(
  caller: Caller,
  controls: SourceControls,
  { source, file, bytes }: { source: string; file: string; bytes: Buffer },
): Promise<void> {
  requireRole(caller, "steward", "upload artifacts");
  if (!controls.list().some(({ name }) => name === source)) {
    throw new HeliosError("not-found", `No source is named "${source}".`);
  }
  await controls.receive(source, file, bytes);
  controls.crawlNow(source, {});
}

export interface CrawlRequest {
  fullSweep?: boolean;
  confirmedMissing?: number;
}

export interface ScheduledSource {
  name: string;
  type: string;
  /** An application's database or event stream. */
  upstream: boolean;
  /** It was added in the portal, and is not from the configuration file. */
  added: boolean;
  schedule: string | null;
  nextRunAt: number | null;
  /** A crawl is queued or under way. */
  busy: boolean;
}

/** What the portal may ask of the sources. The command line supplies it, so the portal imports no crawler. */
export interface SourceControls {
  list(): ScheduledSource[];
  crawlNow(name: string, request: CrawlRequest): void;
  /** Has the source check an uploaded file and keep it. Throws a `HeliosError` for a bad one. */
  receive(name: string, file: string, bytes: Buffer): Promise<void>;
  descriptionWriters(): Promise<DescriptionWriters>;
  setup: SourceSetup;
}

export function listSources(catalog: VisibleCatalog, controls: SourceControls) {
  return controls.list().map((source) => {
    const lastRun = listRuns(catalog, { source: source.name, limit: 1 }).items[0] ?? null;
    return { ...source, busy: source.busy || lastRun?.outcome === "running", lastRun };
  });
}

export type SourceStatus = ReturnType<typeof listSources>[number];

/** `confirmMissing` accepts the loss that the last crawl held back, but no larger one. */
export function requestCrawl(
  catalog: VisibleCatalog,
  controls: SourceControls,
  request: { source?: string; fullSweep?: boolean; confirmMissing?: boolean },
): string[] {
  requireRole(catalog.caller, "admin", "start a crawl");
  const configured = listSources(catalog, controls).map(({ name, lastRun }) => ({
    name,
    held: lastRun?.held,
  }));
  // A source that is no longer configured is retired only when it is named.
  const chosen =
    request.source === undefined
      ? configured
      : [...configured, ...listHeldSources(catalog)].filter(({ name }) => name === request.source);
  if (chosen.length === 0) throw new HeliosError("not-found", `No source is named "${request.source}".`);
  for (const { name, held } of chosen) {
    controls.crawlNow(name, {
      fullSweep: request.fullSweep,
      confirmedMissing: request.confirmMissing ? held : undefined,
    });
  }
  return chosen.map(({ name }) => name);
}

export function listRuns(
  catalog: VisibleCatalog,
  { source, limit = USUAL_LIMIT, cursor }: Paging & { source?: string },
): List<CrawlRun> {
  const rows = catalog.db
    .select()
    .from(crawlRuns)
    .where(
      and(source ? eq(crawlRuns.source, source) : undefined, cursor ? lt(crawlRuns.id, cursor) : undefined),
    )
    .orderBy(desc(crawlRuns.id))
    .limit(limit + 1)
    .all();
  return mapItems(
    uncounted(rows, { limit }, ({ id }) => id),
    (run) => presentRun(catalog, run),
  );
}

function presentRun(catalog: VisibleCatalog, run: CrawlRun): CrawlRun {
  // Problems are free text that may name any dataset, including one that the caller must not know of.
  const maySeeProblems = !isRestrictedFromAny(catalog);
  return {
    ...run,
    outcome: run.outcome === "running" && !isCrawling(catalog) ? "interrupted" : run.outcome,
    problems: maySeeProblems ? run.problems : [],
  };
}
