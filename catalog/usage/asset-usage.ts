// What the usage tab shows about one asset.

import { z } from "zod";
import { isRestrictedFromAny, resolveAsset, shownFailure, type VisibleCatalog } from "#catalog/access";
import { readProfile } from "#catalog/inventory";
import type { Asset } from "#catalog/model/asset.ts";
import type { Reader } from "#catalog/model/job-pattern.ts";
import { gapsIn, isSamePlace, type Span } from "#catalog/model/jobs.ts";
import { isGoogleServiceAccount } from "#catalog/model/names.ts";
import { systemOf } from "#catalog/model/systems.ts";
import { dashboardToolOf, toolNamed } from "#catalog/model/tools/registry.ts";
import { type Catalog, crawledFacts } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { DAY, dayOf, HISTORY_DAYS } from "#catalog/util/time.ts";
import { columnUsage } from "./column-usage.ts";
import { covers, observedProjects, readLogCoverage } from "./coverage.ts";
import { type AssetWrite, everyWrite, failedWrites } from "./history.ts";
import { computeCost, ratesIn } from "./prices.ts";
import { commonQueries, frequentJoins, visibleQueryFinder } from "./queries.ts";
import { dashboardFinder, mayNameReaders } from "./readers.ts";
import { digestOf } from "./summaries.ts";
import { Tally } from "./tally.ts";
import { daysAgo } from "./totals.ts";

/** Null unless some figure is known. */
const sumOf = (figures: (number | null)[]) =>
  figures.reduce((sum, figure) => (figure === null ? sum : figure + (sum ?? 0)), null);

/** What wrote an asset and at what cost, latest first. `shown` says what the caller may know of a writer. */
function writersOf<Writer>(
  catalog: VisibleCatalog,
  asset: Asset,
  since: number,
  shown: (reader: Reader) => Writer,
) {
  const newestFirst = [...everyWrite(catalog, { ids: [asset.id], since })].sort((a, b) => b.at - a.at);
  const groups = groupBy(
    newestFirst.map((write) => [JSON.stringify([shown(write.reader), write.kind]), write]),
  );
  const rates = ratesIn(catalog.settings.cleanup, crawledFacts(catalog, asset.datasetId).location);
  const costOf = ({ bytesBilled, ...reserved }: AssetWrite) =>
    bytesBilled === null && reserved.reservedSlotMs === 0
      ? null
      : computeCost({ ...reserved, bytesBilled: bytesBilled ?? 0 }, rates);
  const sqlOf = visibleQueryFinder(catalog);
  return [...groups.values()].map((writes) => {
    const { reader, kind, at, patternId } = writes[0] as (typeof writes)[number];
    return {
      ...shown(reader),
      kind,
      count: writes.reduce((sum, { count }) => sum + count, 0),
      lastAt: at,
      bytesBilled: sumOf(writes.map(({ bytesBilled }) => bytesBilled)),
      cost: sumOf(writes.map(costOf)),
      slotMs: sumOf(writes.map(({ slotMs }) => slotMs)),
      sql: sqlOf(patternId),
    };
  });
}

function failuresOf(catalog: VisibleCatalog, { id }: Asset, since: number) {
  const newestFirst = failedWrites(catalog, { ids: [id], since }).sort((a, b) => b.at - a.at);
  const [last] = newestFirst;
  if (!last) return null;
  const count = newestFirst.reduce((sum, { count }) => sum + count, 0);
  return { count, lastAt: last.at, failure: shownFailure(catalog, last.failure) };
}

const ROWS_SHOWN = 10;

export const usageQuery = z.object({
  days: z.coerce.number().int().min(1).max(HISTORY_DAYS).default(90),
  all: z.enum(["readers", "tools", "columns", "writers"]).optional().describe("The list to give whole"),
});

export type UsageList = NonNullable<z.output<typeof usageQuery>["all"]>;

export type AssetUsage = ReturnType<typeof readAssetUsage>;

export function readAssetUsage(
  catalog: VisibleCatalog,
  name: string,
  { days, all }: z.output<typeof usageQuery>,
) {
  const asset = readProfile(catalog, resolveAsset(catalog, name).id);
  if (asset.kind === "dataset") {
    throw new HeliosError("invalid", `${asset.name} is a dataset. Usage is shown for each of its tables.`);
  }
  const since = daysAgo(catalog, days);
  const mayName = mayNameReaders(catalog, asset);
  // A dbt model or a DAG is often named after a table, which may be one that the caller must not know of.
  const hidesOrigins = isRestrictedFromAny(catalog);
  const originOf = ({ origin }: Reader) => (hidesOrigins ? "" : origin);

  const dashboardOf = dashboardFinder(catalog);

  const digest = digestOf(catalog, asset.id, since);
  const byDay = new Map(digest.days);
  const byAccount = new Tally<string>();
  const byKind = new Tally<Reader["kind"]>();
  const byTool = new Tally<string>();
  for (const { reader, ...read } of digest.readers) {
    byAccount.add(reader.account, read);
    byKind.add(reader.kind, read);
    const dashboard = dashboardOf(reader);
    const tool = reader.tool || (dashboard && toolNamed(dashboardToolOf(reader))?.title);
    if (tool)
      byTool.add(JSON.stringify({ kind: reader.kind, tool, origin: originOf(reader), dashboard }), read);
  }

  const accounts = byAccount.ranked().map(({ key, ...use }) => ({ account: key, ...use }));
  const writers = writersOf(catalog, asset, since, (reader) => ({
    account: mayName || isGoogleServiceAccount(reader.account) ? reader.account : null,
    tool: reader.tool,
    origin: originOf(reader),
  }));
  const tools = byTool.ranked().map(({ key, ...use }) => ({
    ...(JSON.parse(key) as Pick<Reader, "kind" | "tool" | "origin"> & {
      dashboard: ReturnType<typeof dashboardOf>;
    }),
    ...use,
  }));
  const shown = <Row>(list: UsageList, rows: Row[]) => (list === all ? rows : rows.slice(0, ROWS_SHOWN));
  return {
    days,
    observed: observedFor(catalog, asset, { from: since, to: catalog.now() }),
    reads: accounts.reduce((sum, { count }) => sum + count, 0),
    /** Some reads come from the audit log, of which a crawl may fetch only a table's latest. */
    isLowerBound: digest.isAnyAudited,
    /** Data tests, refreshes, Helios's own queries, view definitions and the table's reads of itself. */
    uncounted: digest.uncounted,
    readerCount: accounts.length,
    lastReadAt: accounts.length > 0 ? accounts.reduce((last, { lastAt }) => Math.max(last, lastAt), 0) : null,
    daily: Array.from({ length: days + 1 }, (_, index) => {
      const start = since + index * DAY;
      return { day: dayOf(start), reads: byDay.get(start / DAY) ?? 0 };
    }),
    kinds: byKind.ranked().map(({ key, count }) => ({ kind: key, count })),
    ways: digest.ways,
    /** Null where the caller may not know them. */
    readers: mayName ? shown("readers", accounts) : null,
    tools: shown("tools", tools),
    toolCount: tools.length,
    columns: columnUsage(catalog, asset.id, digest, { whole: all === "columns" }),
    joins: frequentJoins(catalog, digest),
    queries: commonQueries(catalog, digest),
    writers: shown("writers", writers),
    writerCount: writers.length,
    failedWrites: failuresOf(catalog, asset, since),
    currency: catalog.settings.cleanup.prices.currency,
  };
}

/** How much of the window the logs are complete for. */
function observedFor(catalog: Catalog, asset: Asset, window: Span) {
  const location = crawledFacts(catalog, asset.datasetId).location?.toLowerCase() ?? null;
  const spans = readLogCoverage(catalog).filter(
    (span) => span.log !== "audit" && covers(span, { ...asset, location }),
  );
  const projects = systemOf(asset.namespace).hasJobLog ? observedProjects(catalog) : [];
  const gaps = projects.flatMap((project) =>
    gapsIn(
      window,
      spans.filter((span) => isSamePlace(span.project, project)),
    ),
  );
  const complete = projects.length > 0 ? gapsIn(window, gaps) : [];
  return {
    projectCount: projects.length,
    /** Days' worth of time for which every observed project's log is complete. */
    days: Math.floor(complete.reduce((sum, { from, to }) => sum + to - from, 0) / DAY),
    until: complete.at(-1)?.to ?? null,
  };
}
