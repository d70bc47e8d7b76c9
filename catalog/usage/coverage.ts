// Which times the stored logs are complete for, and which projects the sources set out to observe.

import { and, desc, eq, gte, lte, not, sum } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { requireRole } from "#catalog/model/caller.ts";
import { ANY, type CoveredSpan, type ExpectedLogs, isSamePlace } from "#catalog/model/jobs.ts";
import { JobTimes, showsJobsOf } from "#catalog/model/log-gaps.ts";
import type { Catalog } from "#catalog/store";
import { inList } from "#db/queries.ts";
import { usageCoverage, usageDays, usageSources } from "#db/schema/usage.ts";
import { write } from "#db/write.ts";

export function readLogCoverage({ db }: Catalog): CoveredSpan[] {
  return db.select().from(usageCoverage).all();
}

/** Whether a span's log shows reads of a dataset. A job runs where its tables are, but in any project. */
export function covers(span: CoveredSpan, dataset: { project: string; location: string | null }): boolean {
  return (
    (span.log === "jobs" || isSamePlace(span.project, dataset.project)) &&
    isSamePlace(span.location, dataset.location ?? ANY)
  );
}

/** Call inside a transaction. */
export function addCoverage({ db }: Catalog, span: CoveredSpan): void {
  const touched = db
    .delete(usageCoverage)
    .where(
      and(
        eq(usageCoverage.log, span.log),
        eq(usageCoverage.project, span.project),
        eq(usageCoverage.location, span.location),
        lte(usageCoverage.from, span.to),
        gte(usageCoverage.to, span.from),
      ),
    )
    .returning()
    .all();
  const from = Math.min(span.from, ...touched.map((other) => other.from));
  const to = Math.max(span.to, ...touched.map((other) => other.to));
  db.insert(usageCoverage)
    .values({ ...span, from, to })
    .run();
}

/** Of each configured source. */
export const expectedLogs = ({ db }: Catalog): ExpectedLogs[] => db.select().from(usageSources).all();

export const expectedProjects = ({ db }: Catalog, source: string): string[] =>
  db.select().from(usageSources).where(eq(usageSources.source, source)).get()?.projects ?? [];

/** Projects whose jobs the organization's log or the audit log shows, and whose own log nobody reads. The busiest first. */
export function unobservedProjects(catalog: Catalog): string[] {
  const observed = new Set(observedProjects(catalog));
  return catalog.db
    .select({ project: usageDays.project })
    .from(usageDays)
    .where(not(eq(usageDays.log, "jobs")))
    .groupBy(usageDays.project)
    .orderBy(desc(sum(usageDays.jobCount)))
    .all()
    .flatMap(({ project }) => (project === "" || observed.has(project) ? [] : project));
}

/** Every project whose jobs a configured source sets out to read, also where that has never worked. */
export function observedProjects(catalog: Catalog): string[] {
  return [...new Set(expectedLogs(catalog).flatMap(({ projects }) => projects))].sort();
}

/** Without `logs`, those from before stay. Returns the version of the source's last checkpoint. */
export function expectLogs({ db }: Catalog, source: string, logs: ExpectedLogs | undefined) {
  return write(db, (): string | undefined => {
    const stored = db
      .insert(usageSources)
      .values({ source, projects: [], ...logs })
      .onConflictDoUpdate({ target: usageSources.source, set: { source, ...logs } })
      .returning()
      .get();
    return stored.version ?? undefined;
  });
}

/** Call inside a transaction. */
export function saveLogVersion({ db }: Catalog, source: string, version: string | undefined): void {
  db.update(usageSources)
    .set({ version: version ?? null })
    .where(eq(usageSources.source, source))
    .run();
}

/** What a source that left the configuration has stored stays, but its projects are no longer expected. */
export async function stopObservingOthers({ db }: Catalog, sources: string[]): Promise<void> {
  await write(db, () =>
    db
      .delete(usageSources)
      .where(not(inList(usageSources.source, sources)))
      .run(),
  );
}

/** For stewards, since a project's id may tell of a dataset that others cannot see. */
export function readObservation(catalog: VisibleCatalog) {
  requireRole(catalog.caller, "steward", "see which job logs are read");
  return {
    projects: observedProjects(catalog),
    unobserved: unobservedProjects(catalog),
    spans: readLogCoverage(catalog),
  };
}

/** The stored days that bear on whether these spans can be believed, from `since` on. */
export function storedJobTimes({ db }: Catalog, spans: CoveredSpan[], since: number): JobTimes {
  const times = new JobTimes();
  for (const day of db.select().from(usageDays).where(gte(usageDays.lastAt, since)).all())
    if (spans.some((span) => showsJobsOf(span, day))) times.add({ ...day, runs: day.jobCount });
  return times;
}
