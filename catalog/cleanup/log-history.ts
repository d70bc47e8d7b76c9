// What the job log holds on each asset, over all 25 months. Days are whole days since 1970.

import { KINDS_OF_USE, type Reader } from "#catalog/model/job-pattern.ts";
import { type Catalog, latestNow } from "#catalog/store";
import {
  type AssetRead,
  daysAgo,
  everyRead,
  everyWrite,
  RECENT_DAYS,
  untracedTemporaryReads,
  type Work,
} from "#catalog/usage";
import { inGroups } from "#catalog/util/pacing.ts";
import { DAY } from "#catalog/util/time.ts";
import { preparedFor } from "#db/queries.ts";

/** The job's name is left out, since it may reveal a restricted table. */
const REPORTER: Reader = {
  account: "",
  kind: "pipeline",
  tool: "OpenLineage",
  origin: "",
  trigger: "unknown",
};

// dbt's integration reports a model's tests as a job of their own, named so.
const statements = preparedFor((db) => ({
  inputs: db.$prepare<[string], { assetId: number; at: number; built: number | null }>(`
    select distinct source.node as assetId, runs.at, iif(target.node > 0, target.node, null) as built
    from lineage_nodes as source
    cross join run_tables as input on input.name_id = source.name_id and input.role = 'input'
    cross join pipeline_runs as runs on runs.id = input.run_id
    cross join pipeline_jobs as jobs on jobs.id = runs.job_id
    left join run_tables as output on output.run_id = runs.id and output.role = 'output'
    left join lineage_nodes as target on target.name_id = output.name_id
    where source.node in (select value from json_each(?)) and target.node is not source.node
      and jobs.tool = 'openlineage' and jobs.name not like '%.test'`),
}));

/** What OpenLineage runs say that they read. Spark, for one, reads through an API that the job log does not show. */
function reportedReads({ db }: Catalog, ids: readonly number[]) {
  return statements(db)
    .inputs.all(JSON.stringify(ids))
    .map((read) => ({ ...read, reader: REPORTER, queryId: null }));
}

export const dayNumber = (time: number): number => Math.floor(time / DAY);

export const inOrder = (days: Iterable<number>): number[] => [...new Set(days)].sort((a, b) => a - b);

interface Series extends Reader {
  /** In order. */
  days: number[];
  lastDay: number;
}

/** One reader's reads that built one thing, or nothing. */
export interface ReadSeries extends Series {
  /** The asset that they built. Null if they built nothing, or something outside the catalog. */
  built: number | null;
  /** The shape and day of each read whose text is known. */
  queries: [queryId: number, day: number][];
}

export interface History {
  /** Newest first. Without the asset's reads of itself, tests, refreshes and Helios's own. */
  reads: ReadSeries[];
  /** Newest first. */
  writes: Series[];
  /** Reads with no usable SQL, including the asset's reads of itself. */
  blindReads: ReadSeries[];
  /** What the writes of the last 30 days used. */
  work: Work;
}

/** Adds a day to the series with this key, which it starts if need be. */
function addDay<Own extends object>(
  all: (Series & Own)[],
  index: Map<string, Series & Own>,
  key: string,
  start: () => Reader & Own,
  at: number,
) {
  let series = index.get(key);
  if (!series) {
    series = { ...start(), days: [], lastDay: 0 };
    index.set(key, series);
    all.push(series);
  }
  series.days.push(dayNumber(at));
  return series;
}

const LONGEST_CONTINUOUS = 150 * DAY;

/** A continuous query is logged once, on the day that it starts, and goes on reading. */
const mayBeContinuous = ({ outcome, kind, isSelf }: AssetRead): boolean =>
  outcome === "running" && !isSelf && (kind === "export" || kind === "insert");

/** A session keeps its temporary tables for a week at most. */
const TEMPORARY_LIFE = 8 * DAY;

/** Returns a test for whether another job also read these rows from a temporary table. */
function escapeTest(catalog: Catalog): (read: AssetRead) => boolean {
  const strays = untracedTemporaryReads(catalog);
  return ({ through, at }) =>
    through.some((table) => strays.get(table)?.some((time) => Math.abs(time - at) < TEMPORARY_LIFE));
}

function historiesOf(
  catalog: Catalog,
  ids: readonly number[],
  hasEscaped = escapeTest(catalog),
): (id: number) => History {
  const histories = new Map<number, History>();
  const historyOf = (id: number): History => {
    const history = histories.get(id) ?? {
      reads: [],
      writes: [],
      blindReads: [],
      work: { bytesBilled: 0, reservedBytes: 0, reservedSlotMs: 0 },
    };
    histories.set(id, history);
    return history;
  };
  const readerNumbers = new Map<Reader, number>();
  const numberOf = (reader: Reader) =>
    readerNumbers.get(reader) ?? readerNumbers.set(reader, readerNumbers.size).size - 1;

  const readSeries = new Map<string, ReadSeries>();
  function addRead(
    list: "reads" | "blindReads",
    read: Pick<AssetRead, "assetId" | "at" | "reader" | "queryId">,
    built: number | null,
  ) {
    const { assetId, at, reader, queryId } = read;
    const key = `${list} ${assetId} ${numberOf(reader)} ${built}`;
    const start = () => ({ ...reader, built, queries: [] });
    const series = addDay<Pick<ReadSeries, "built" | "queries">>(
      historyOf(assetId)[list],
      readSeries,
      key,
      start,
      at,
    );
    if (queryId !== null) series.queries.push([queryId, dayNumber(at)]);
  }
  for (const read of everyRead(catalog, { ids })) {
    const built = read.destination?.assetId ?? null;
    // Defining a view reads nothing, and what a crawled view needs is known from its SQL.
    if (!KINDS_OF_USE.includes(read.reader.kind) || (read.kind === "create-view" && built !== null)) continue;
    if (read.unexplained) addRead("blindReads", read, built);
    if (hasEscaped(read)) addRead("reads", read, null);
    else if (!read.isSelf) addRead("reads", read, built);
    if (mayBeContinuous(read))
      addRead("reads", { ...read, at: Math.min(latestNow(catalog), read.at + LONGEST_CONTINUOUS) }, built);
  }
  for (const read of reportedReads(catalog, ids)) addRead("reads", read, read.built);

  const writeSeries = new Map<string, Series>();
  for (const { assetId, at, reader, ...used } of everyWrite(catalog, { ids })) {
    if (reader.kind === "helios") continue;
    const history = historyOf(assetId);
    addDay(history.writes, writeSeries, `${assetId} ${numberOf(reader)}`, () => reader, at);
    if (at < daysAgo(catalog, RECENT_DAYS)) continue;
    for (const figure of ["bytesBilled", "reservedBytes", "reservedSlotMs"] as const)
      history.work[figure] += used[figure] ?? 0;
  }

  for (const series of [...readSeries.values(), ...writeSeries.values()]) {
    series.days = inOrder(series.days);
    series.lastDay = series.days.at(-1) ?? 0;
  }
  for (const { reads, writes } of histories.values()) {
    for (const list of [reads, writes]) list.sort((a, b) => b.lastDay - a.lastDay);
  }
  return historyOf;
}

const ASSETS_AT_ONCE = 500;

/** For any number of assets, with only a few hundred histories in memory at a time. */
export function* withHistories(
  catalog: Catalog,
  ids: readonly number[],
): Generator<[id: number, history: History]> {
  const hasEscaped = escapeTest(catalog);
  for (const some of inGroups(ids, ASSETS_AT_ONCE)) {
    const historyOf = historiesOf(catalog, some, hasEscaped);
    for (const id of some) yield [id, historyOf(id)];
  }
}

export const historyOf = (catalog: Catalog, id: number): History => historiesOf(catalog, [id])(id);
