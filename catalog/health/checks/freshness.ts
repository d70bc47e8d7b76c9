import { eq, max } from "drizzle-orm";
import { isSamePlace } from "#catalog/model/jobs.ts";
import { type Catalog, lastFinishedRun } from "#catalog/store";
import { expectedProjects, readLogCoverage } from "#catalog/usage";
import { formatInstant } from "#catalog/util/format.ts";
import { forEachPaced } from "#catalog/util/pacing.ts";
import { DAY } from "#catalog/util/time.ts";
import { preparedFor } from "#db/queries.ts";
import { records } from "#db/schema/inventory.ts";
import { describeCadence, missedWrites } from "./cadence.ts";
import { IS_READ, idRanges, withoutScratchOrDeprecated } from "./checked-tables.ts";
import { judgeLimit, judgeToolCheck, latestToolChecks, limitOf, stale } from "./declared-freshness.ts";
import type { AlertTarget, HealthFinding } from "./finding.ts";
import { checkLoggedWrites } from "./logged-writes.ts";
import { cadencesOf, type LearnedCadence } from "./write-history.ts";

/**
 * The time up to which a source's tables are known: its last crawl, or earlier if that read an old export. Lateness is
 * judged at this time, so that a stale crawl does not make tables look stale.
 */
function observedUntil(catalog: Catalog, source: string): number {
  const { db } = catalog;
  const crawledAt = lastFinishedRun(catalog, source)?.startedAt ?? 0;
  const projects = expectedProjects(catalog, source);
  const logEnds = readLogCoverage(catalog)
    .filter((span) => projects.some((project) => isSamePlace(project, span.project)))
    .map(({ to }) => to);
  if (logEnds.length === 0) return crawledAt;
  const lastChange = db
    .select({ at: max(records.modifiedAt) })
    .from(records)
    .where(eq(records.source, source))
    .get();
  return Math.min(crawledAt, Math.max(lastChange?.at ?? 0, ...logEnds));
}

/** After this long without a write, even a monthly table is taken to have stopped for good. */
const LONGEST_SILENCE = 130 * DAY;

interface Table {
  subject: AlertTarget;
  modifiedAt: number;
  asOf: number;
  /** It is still read, or pipelines still try to write it, so it has not finished. */
  isWanted: boolean;
}

// A view's time is that of its definition, and streamed rows move a table's only when they settle.
const tablesIn = preparedFor((db) =>
  db.$prepare<
    { from: number; to: number },
    AlertTarget & { modifiedAt: number; source: string; isRead: number }
  >(`
    select assets.id as node, project, dataset, short_name as shortName, assets.modified_at as modifiedAt, source,
      ${IS_READ} as isRead
    from assets cross join records on records.id = record_id
    where assets.id between :from and :to and assets.status = 'present' and assets.kind in ('table', 'family')
      and assets.modified_at is not null and facts ->> 'streaming' is not true`),
);

/** A tool's own check comes first, then a declared limit, and only then the learned cadence. */
export async function checkFreshness(catalog: Catalog): Promise<HealthFinding[]> {
  const checks = latestToolChecks(catalog);
  const failedChecks = new Map([...checks].map(([node, check]) => [node, judgeToolCheck(check)]));
  const findings = [...failedChecks.values()];
  const failing = new Set((await checkLoggedWrites(catalog)).map(({ subject }) => subject?.node));
  const observed = new Map<string, number>();

  await forEachPaced(idRanges(catalog, "assets"), (range) => {
    const undeclared: Table[] = [];
    for (const { modifiedAt, source, isRead, ...subject } of tablesIn(catalog.db).all(range)) {
      if (failedChecks.get(subject.node)) continue;
      const asOf = observed.get(source) ?? observedUntil(catalog, source);
      observed.set(source, asOf);
      const limit = limitOf(catalog, subject.node);
      const lastWrite = Math.max(modifiedAt, checks.get(subject.node)?.loadedAt ?? 0);
      const isWanted = isRead === 1 || failing.has(subject.node);
      if (limit) findings.push(judgeLimit(subject, limit, lastWrite, asOf));
      else undeclared.push({ subject, modifiedAt: lastWrite, asOf, isWanted });
    }
    if (catalog.settings.health.freshness.learn) findings.push(...judgeCadences(catalog, undeclared));
  });
  return findings.filter((finding) => finding !== undefined);
}

/** Only tables that could be late have their history read. */
function judgeCadences(catalog: Catalog, tables: Table[]): HealthFinding[] {
  const silent = tables.filter(
    ({ modifiedAt, asOf, isWanted }) =>
      asOf - modifiedAt > DAY && (isWanted || asOf - modifiedAt < LONGEST_SILENCE),
  );
  const cadences = cadencesOf(
    catalog,
    silent.map(({ subject }) => subject.node),
  );
  const late = silent.flatMap((table) => {
    const cadence = cadences.get(table.subject.node);
    return (cadence && judgeCadence(catalog, table, cadence)) ?? [];
  });
  return withoutScratchOrDeprecated(catalog, late);
}

function judgeCadence(
  catalog: Catalog,
  { subject, modifiedAt, asOf, isWanted }: Table,
  cadence: LearnedCadence,
): HealthFinding | undefined {
  const { redAfterMissed, finishedAfterDays } = catalog.settings.health.freshness;
  const lastWrite = Math.max(modifiedAt, cadence.lastLoggedAt);
  const missed = missedWrites(cadence, lastWrite, asOf, cadence.grace);
  const hasFinished = !isWanted && missed > redAfterMissed && asOf - lastWrite > finishedAfterDays * DAY;
  if (missed === 0 || hasFinished) return undefined;
  return {
    ...stale(subject),
    severity: missed >= redAfterMissed ? "red" : "amber",
    detail: `It is usually written ${describeCadence(cadence)}, and last changed at ${formatInstant(lastWrite)}.`,
    since: lastWrite + cadence.longest,
  };
}
