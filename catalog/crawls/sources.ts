import { type Caller, requireRole } from "../access/caller.ts";
import type { Catalog } from "../catalog.ts";
import { HeliosError } from "../model/errors.ts";
import type { DescriptionWriters } from "../model/write-back.ts";
import { listHeldSources } from "./retirement.ts";
import { listRuns } from "./runs.ts";
import type { SourceSetup } from "./source-setup.ts";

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

export function listSources(catalog: Catalog, caller: Caller, controls: SourceControls) {
  return controls.list().map((source) => {
    const lastRun = listRuns(catalog, caller, { source: source.name, limit: 1 })[0] ?? null;
    return { ...source, busy: source.busy || lastRun?.outcome === "running", lastRun };
  });
}

export type SourceStatus = ReturnType<typeof listSources>[number];

/** `confirmMissing` agrees to the loss that the last crawl held back, and to no larger one. */
export function requestCrawl(
  catalog: Catalog,
  caller: Caller,
  controls: SourceControls,
  request: { source?: string; fullSweep?: boolean; confirmMissing?: boolean },
): string[] {
  requireRole(caller, "admin", "start a crawl");
  const configured = listSources(catalog, caller, controls).map(({ name, lastRun }) => ({
    name,
    held: lastRun?.held,
  }));
  // A source that has left is retired only by name.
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
