import { gapsIn, isSamePlace, type LogKind, type Span } from "#catalog/model/jobs.ts";
import { type Catalog, latestNow } from "#catalog/store";
import { covers, expectedLogs, observedProjects, readLogCoverage } from "#catalog/usage";
import { DAY, HISTORY_DAYS } from "#catalog/util/time.ts";

/** The log may end this long ago and still count as reaching the present. */
export const RECENT_MS = 3 * DAY;
/** A yearly reader shows only once the log holds two of its visits. */
const YEARLY_READER_MS = 730 * DAY;

/** What the job log can and cannot show about the tables of one project in one location. */
export interface Observation {
  location: string | null;
  projects: string[];
  /** Projects whose log does not cover the whole window. */
  uncovered: string[];
  /** Times in the last 25 months that some project's log lacks. */
  gaps: Span[];
  /** The stretch up to the present that every project's log covers. */
  covered: Span | null;
  showsYearlyReaders: boolean;
  /** The period in which a read would keep a table, without the last few days. */
  window: Span;
  /** The times that each of the wider logs covers. */
  organizationLog: Span[];
  auditLog: Span[];
  /** It is configured, or has been read before. */
  needsOrganizationLog: boolean;
}

type Observe = (project: string, location: string | undefined) => Observation;

/** Reads the coverage once, for any number of questions. */
export function observer(catalog: Catalog): Observe {
  const now = latestNow(catalog);
  const spans = readLogCoverage(catalog);
  const observed = observedProjects(catalog);
  const expected = expectedLogs(catalog);
  const lastDays = (ms: number) => ({ from: now - ms, to: now - RECENT_MS });
  const window = lastDays(catalog.settings.cleanup.windowDays * DAY);
  const overlap = (gap: Span, span: Span) => gap.from < span.to && gap.to > span.from;

  function observe(ownProject: string, location: string | null): Observation {
    const projects = [...new Set([...observed, ownProject])].sort();
    const spansOf = (project: string) =>
      spans.filter(
        (span) => location && isSamePlace(span.location, location) && isSamePlace(span.project, project),
      );
    // The organization's log and the audit log add reads, but miss cache hits and more, so they cannot fill a gap in a
    // project's own.
    const gapsOf = (project: string) =>
      gapsIn(
        { from: now - HISTORY_DAYS * DAY, to: now },
        spansOf(project).filter(({ log }) => log === "jobs"),
      );
    const gaps = projects.flatMap(gapsOf);
    const widerLog = (wanted: LogKind) =>
      spans.filter((span) => span.log === wanted && covers(span, { project: ownProject, location }));
    const organizationLog = widerLog("organization");
    return {
      location,
      projects,
      uncovered: projects.filter((project) => gapsOf(project).some((gap) => overlap(gap, window))),
      gaps,
      covered: gapsIn({ from: now - HISTORY_DAYS * DAY, to: now }, gaps).at(-1) ?? null,
      showsYearlyReaders: !gaps.some((gap) => overlap(gap, lastDays(YEARLY_READER_MS))),
      window,
      organizationLog,
      auditLog: widerLog("audit"),
      needsOrganizationLog: expected.some(
        ({ projects, organization }) =>
          projects.includes(ownProject) && (organization ?? organizationLog.length > 0),
      ),
    };
  }

  const known = new Map<string, Observation>();
  return (project, location) => {
    const key = `${project} ${location}`;
    const observation = known.get(key) ?? observe(project, location?.toLowerCase() ?? null);
    known.set(key, observation);
    return observation;
  };
}
