// Describes the evidence for a verdict, and what it could not take into account.

import { sourcesWithUnseenDashboards } from "#catalog/declared";
import { viewsWithIncompleteParents } from "#catalog/lineage";
import { gapsIn, isSamePlace } from "#catalog/model/jobs.ts";
import type { Catalog } from "#catalog/store";
import { everyUnknownRead } from "#catalog/usage";
import { countOf } from "#catalog/util/format.ts";
import { DAY, dayOf } from "#catalog/util/time.ts";
import type { Observation } from "./observation.ts";

export function describeObserved({ covered, projects, location }: Observation): string {
  if (!location) return "Nothing: the source did not say which region holds it.";
  const where = `${projects.join(", ")} in ${location.toUpperCase()}`;
  if (!covered) return `No day is covered by the job logs of all of ${where}.`;
  const days = countOf(Math.floor((covered.to - covered.from) / DAY), "day");
  return `The job logs of ${where}, for ${days} from ${dayOf(covered.from)} to ${dayOf(covered.to)}.`;
}

export function blindSpotsOf({
  uncovered,
  window,
  organizationLog,
  auditLog,
  showsYearlyReaders,
}: Observation): string[] {
  const lastGap = gapsIn(window, auditLog).at(-1);
  const before = lastGap && lastGap.to < window.to ? ` before ${dayOf(lastGap.to)}` : "";
  const elsewhere =
    gapsIn(window, organizationLog).length === 0 ? "other organizations" : "any other project";
  return [
    uncovered.length > 0 && `Part of the window in ${uncovered.join(", ")}.`,
    lastGap !== undefined && `Queries billed to ${elsewhere}${before}.`,
    lastGap !== undefined &&
      `Reads through the Storage Read API or table preview${before}, which only the audit log shows.`,
    !showsYearlyReaders && "A yearly reader, because the log does not yet hold two whole years.",
  ].filter((spot) => spot !== false);
}

/** Use that is known to exist but cannot be tied to any table, by location. */
export function unseenUse(catalog: Catalog) {
  const jobsIn = new Map<string, number>();
  const since = catalog.now() - catalog.settings.cleanup.windowDays * DAY;
  for (const { location, count, reader } of everyUnknownRead(catalog, { since })) {
    if (reader.kind !== "helios") jobsIn.set(location, (jobsIn.get(location) ?? 0) + count);
  }
  const views = viewsWithIncompleteParents(catalog).size;
  const sources = sourcesWithUnseenDashboards(catalog);
  return (location: string | null) => {
    const jobs = [...jobsIn].reduce(
      (sum, [place, count]) => sum + (isSamePlace(place, location ?? "") ? count : 0),
      0,
    );
    return [
      jobs > 0 &&
        `What ${countOf(jobs, "job")} in the window read, since the log does not name all their tables.`,
      views > 0 && `What ${countOf(views, "view")} depend on, since their SQL could not be traced in full.`,
      sources.length > 0 &&
        `What the dashboards of ${sources.join(", ")} stand on, since they were not read in full.`,
    ].filter((spot) => spot !== false);
  };
}
