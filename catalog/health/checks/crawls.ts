import { Cron } from "croner";
import { and, desc, eq, notInArray } from "drizzle-orm";
import { type Catalog, type CrawlRun, lastFinishedRun, listHeldSources } from "#catalog/store";
import { formatInstant } from "#catalog/util/format.ts";
import { HOUR } from "#catalog/util/time.ts";
import { crawlRuns } from "#db/schema/crawls.ts";
import type { HealthFinding } from "./finding.ts";

export interface WatchedSource {
  name: string;
  schedule?: string | null;
}

// A crawl's own problems may name any dataset, so the alert leaves them to the Crawls page.
const TROUBLES: Partial<
  Record<CrawlRun["outcome"], Pick<HealthFinding, "severity" | "detail"> & { words: string }>
> = {
  failed: { severity: "red", words: "failed", detail: "The catalog shows what was last known." },
  held: {
    severity: "red",
    words: "waits for an administrator",
    detail: "Much of the source seems to have gone. Nothing is marked missing until that is confirmed.",
  },
  partial: {
    severity: "amber",
    words: "could not read everything",
    detail: "Some facts may be out of date.",
  },
};

export function checkCrawls(catalog: Catalog, sources: WatchedSource[]): HealthFinding[] {
  return [
    ...sources.flatMap((source) => lastTrouble(catalog, source.name) ?? lateness(catalog, source) ?? []),
    ...listHeldSources(catalog).map(
      ({ name }): HealthFinding => ({
        key: `left ${name}`,
        severity: "amber",
        title: `The source ${name} has left the configuration`,
        detail: "What it reported stays as it was last known, until an administrator retires it.",
        since: catalog.now(),
      }),
    ),
  ];
}

function lastTrouble({ db }: Catalog, source: string): HealthFinding | undefined {
  const last = db
    .select({ outcome: crawlRuns.outcome, startedAt: crawlRuns.startedAt })
    .from(crawlRuns)
    .where(and(eq(crawlRuns.source, source), notInArray(crawlRuns.outcome, ["running", "interrupted"])))
    .orderBy(desc(crawlRuns.id))
    .limit(1)
    .get();
  const trouble = last && TROUBLES[last.outcome];
  if (!trouble) return undefined;
  const { severity, words, detail } = trouble;
  const title = `The last crawl of ${source} ${words}`;
  return { key: `${last.outcome} ${source}`, severity, title, detail, since: last.startedAt };
}

function lateness(catalog: Catalog, { name, schedule }: WatchedSource): HealthFinding | undefined {
  const { graceHours, unscheduledHours } = catalog.settings.health.crawls;
  const last = lastFinishedRun(catalog, name);
  if (!last) return undefined;
  const endedAt = last.endedAt ?? last.startedAt;
  const due = schedule ? new Cron(schedule).nextRun(new Date(endedAt))?.getTime() : undefined;
  const since = due ? due + graceHours * HOUR : endedAt + unscheduledHours * HOUR;
  if (catalog.now() <= since) return undefined;
  return {
    key: `late ${name}`,
    severity: "amber",
    title: `A crawl of ${name} is overdue`,
    detail: `The last one ended at ${formatInstant(endedAt)}. Its tables are judged as they were then.`,
    since,
  };
}
