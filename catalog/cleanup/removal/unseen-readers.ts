// The last check before a drop. A verdict rests on a few projects' job logs, which do not show readers elsewhere.

import { isServiceAccount } from "#catalog/access";
import { sourcesWithUnseenDashboards } from "#catalog/declared";
import { viewsWithIncompleteParents } from "#catalog/lineage";
import type { Asset } from "#catalog/model/asset.ts";
import { isView } from "#catalog/model/facts.ts";
import { AUDIT_DAYS, gapsIn, type Span } from "#catalog/model/jobs.ts";
import { assetById, type Catalog, derivedEdgesOf, isClockBehind } from "#catalog/store";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { locationOf } from "../evidence.ts";
import { historyOf, type ReadSeries } from "../log-history.ts";
import { observer, RECENT_MS } from "../observation.ts";

export interface LogCheck {
  /** Job logs and dashboard sources that are expected but incomplete. An operator cannot override these. */
  faults: string[];
  /** Why the audit log does not rule out other readers. An operator may accept these. */
  blindSpots: string[];
  /** No read up to here is missing from the logs that were checked. */
  seenUntil: number;
}

const endOf = (whole: Span, spans: Span[]) => {
  const last = gapsIn(whole, spans).at(-1);
  return last?.to === whole.to ? last.from : whole.to;
};

const during = (gaps: Span[]) => {
  const [from, to] = [gaps[0]?.from ?? 0, gaps.at(-1)?.to ?? 0].map(dayOf);
  return from === to ? `on ${from}` : `between ${from} and ${to}`;
};

/** By project, says when in the four weeks up to `reach` its audit log was not checked, if at any time. */
export function auditChecker(
  catalog: Catalog,
  observe = observer(catalog),
  reach = catalog.now() - RECENT_MS,
) {
  const audited = { from: catalog.now() - AUDIT_DAYS * DAY, to: reach };
  return (project: string): string[] => {
    const gaps = gapsIn(audited, observe(project, undefined).auditLog);
    if (gaps.length === 0) return [];
    const isUnread = gaps[0]?.from === audited.from && gaps[0].to === audited.to;
    return [
      `The audit log of ${project} was not checked ${isUnread ? "for the last four weeks" : during(gaps)}.`,
    ];
  };
}

/** Checks that the logs reach `reach`, which a command sets just before now. */
export function logChecker(catalog: Catalog, reach = catalog.now() - RECENT_MS) {
  const now = catalog.now();
  const observe = observer(catalog);
  const untraced = viewsWithIncompleteParents(catalog);
  const blindSpotIn = auditChecker(catalog, observe, reach);
  const window = { from: now - catalog.settings.cleanup.windowDays * DAY, to: reach };
  const auditOf = (project: string) => observe(project, undefined).auditLog;

  const unseenDashboards = sourcesWithUnseenDashboards(catalog).map(
    (source) =>
      `A dashboard may stand on it, as the source ${source} was not read in full. Mend what its last crawl reports, and crawl it.`,
  );

  return (asset: Asset): LogCheck => {
    const { covered, organizationLog, needsOrganizationLog } = observe(
      asset.project,
      locationOf(catalog, asset),
    );
    const { beneath, isWhole } = beneathViews(catalog, asset);
    const all = [asset, ...beneath];
    const projects = [...new Set(all.map(({ project }) => project))];
    // A view that merely calls a function is found through the tables that it does name.
    const leavesTrace =
      isWhole &&
      all.some(({ kind }) => kind !== "view") &&
      all.every(({ id }) => (untraced.get(id) ?? "routine") === "routine");
    const organizationGaps = needsOrganizationLog ? gapsIn(window, organizationLog) : [];
    const blindSpots = [
      ...projects.flatMap(blindSpotIn),
      ...(leavesTrace
        ? []
        : [
            "An audit log shows a view's readers only through its tables, and those are not all in the catalog.",
          ]),
    ];
    const logs = [
      ...(needsOrganizationLog ? [organizationLog] : []),
      ...(blindSpots.length === 0 ? projects.map(auditOf) : []),
    ];
    return {
      faults: [
        isClockBehind(catalog) && "The job log is ahead of this machine's clock. Set the clock right.",
        covered !== null &&
          covered.from > now - RECENT_MS &&
          "The job log has a hole in its last days, so it may have been read then.",
        (covered?.to ?? 0) < reach &&
          "The job log stops short of now, so it may have been read since. If the source is an export, make a new one.",
        organizationGaps.length > 0 &&
          `The organization's job log was not read ${during(organizationGaps)}. Let a crawl read it, or set jobLog.organization to false.`,
        ...unseenDashboards,
      ].filter((fault) => fault !== false),
      blindSpots,
      seenUntil: Math.min(covered?.to ?? 0, ...logs.map((log) => endOf({ from: reach, to: now }, log))),
    };
  };
}

/** What a view stands on, however deep. It is not whole if some of that is not crawled. */
function beneathViews(catalog: Catalog, top: Asset): { beneath: Asset[]; isWhole: boolean } {
  const found = new Map([[top.id, top]]);
  let isWhole = true;
  for (const { id, kind } of found.values()) {
    if (!isView(kind)) continue;
    for (const { from, origin } of derivedEdgesOf(catalog, [id], "up")) {
      if (origin !== "view") continue;
      // What no crawl reports may be a view that the source leaves out, over the tables of any project.
      const parent = assetById(catalog, from);
      // The tables that a routine reads are among its caller's own parents.
      if (parent?.kind === "routine" && parent.status === "present") continue;
      if (
        parent &&
        parent.kind !== "routine" &&
        parent.status !== "declared" &&
        parent.status !== "out-of-scope"
      )
        found.set(parent.id, parent);
      else isWhole = false;
    }
  }
  return { beneath: [...found.values()].slice(1), isWhole };
}

/**
 * Describes the last read in the window. Logs list only base tables, so a query without SQL that read a view's base
 * table counts as a read of the view.
 */
export function describeLastRead(
  catalog: Catalog,
  asset: Asset,
  { namesPeople }: { namesPeople: boolean },
): string | undefined {
  const since = catalog.now() / DAY - catalog.settings.cleanup.windowDays - 1;
  const describe = (reads: ReadSeries[], what: string) => {
    const [last] = reads.filter(({ lastDay }) => lastDay > since).sort((a, b) => b.lastDay - a.lastDay);
    if (!last) return undefined;
    const isNamed = namesPeople || isServiceAccount(catalog, last.account);
    return `${(isNamed && last.account) || last.tool || "Someone"} read ${what} on ${dayOf(last.lastDay * DAY)}.`;
  };
  const blindReads = () =>
    beneathViews(catalog, asset).beneath.flatMap(({ id }) => historyOf(catalog, id).blindReads);
  return (
    describe(
      historyOf(catalog, asset.id).reads.filter(({ built }) => built === null),
      "it",
    ) ?? describe(blindReads(), "a table beneath it, perhaps through this view,")
  );
}
