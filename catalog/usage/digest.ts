// An asset's reads of one period, summed up for whoever may ask. Nothing in a digest is checked against restrictions.

import { type Join, READ_ROUTES, type Reader } from "#catalog/model/job-pattern.ts";
import type { Catalog } from "#catalog/store";
import { DAY } from "#catalog/util/time.ts";
import { COLUMNS_BY_PATTERN, tallyColumns } from "./column-usage.ts";
import { type AssetRead, everyRead, isUse } from "./history.ts";
import { OF_ASSETS, throughLinks } from "./reads-sql.ts";
import { Tally } from "./tally.ts";

/** Among so many, a caller will find a few that they may see. */
const QUERIES_KEPT = 200;

export const NAMED_IN_TEXT = `route <> ${READ_ROUTES.indexOf("view")}`;

const JOINS = `
  select distinct pattern_id, json_array(other_name_id, json(keys))
  from (${throughLinks("joins.*", "usage_reads as reads using (name_id) join usage_joins as joins using (pattern_id, name_id)", OF_ASSETS)})`;

const QUERIES = `
  select id, query_id from usage_patterns where query_id is not null
    and id in (${throughLinks("pattern_id", "usage_reads using (name_id)", `${OF_ASSETS} and ${NAMED_IN_TEXT}`)})
  order by query_id`;

const AUDITED = `
  select pattern_id from (${throughLinks("pattern_id", "usage_reads using (name_id)", OF_ASSETS)}) as own
  where exists (select 1 from usage_days where log = 'audit') and exists (
    select 1 from usage_activity cross join usage_days on usage_days.id = day_id
    where pattern_id = own.pattern_id and log = 'audit')`;

class Period {
  readonly days = new Tally<number>();
  readonly readers = new Tally<Reader>();
  readonly ways = new Tally<ReturnType<typeof wayOf>>();
  readonly columns = new Tally<string>();
  readonly joins = new Tally<string>();
  readonly queries: QueryRuns[] = [];
  /** By a pattern's slot, its reads. A table may have a million patterns, too many for a tally in each period. */
  readonly runs: number[] = [];
  uncounted = 0;

  constructor(readonly since: number) {}

  add(read: AssetRead, slot: number): void {
    this.runs[slot] ??= 0;
    if (read.at < this.since) return;
    if (!isUse(read)) {
      this.uncounted += read.count;
      return;
    }
    this.days.add(Math.floor(read.at / DAY), read);
    this.readers.add(read.reader, read);
    this.ways.add(wayOf(read), read);
    this.runs[slot] += read.count;
  }
}

/** One for each start of a period, from one pass over the log. */
export function digestsOf(catalog: Catalog, id: number, starts: number[]) {
  const periods = starts.map((since) => new Period(since));
  const slots = new Map<number, number>();
  for (const read of everyRead(catalog, { ids: [id], since: Math.min(...starts) })) {
    const slot = slots.get(read.patternId) ?? slots.size;
    slots.set(read.patternId, slot);
    for (const period of periods) period.add(read, slot);
  }
  const runsOf = ({ runs }: Period, patternId: number) => runs[slots.get(patternId) ?? -1] ?? 0;
  const rowsOf = <Key>(sql: string) =>
    catalog.db
      .$prepare<[object], [patternId: number, key: Key]>(sql)
      .raw()
      .iterate({ ids: `[${id}]` });

  for (const [name, sql] of [
    ["columns", COLUMNS_BY_PATTERN],
    ["joins", JOINS],
  ] as const) {
    for (const [patternId, key] of rowsOf<string>(sql)) {
      for (const period of periods) {
        const count = runsOf(period, patternId);
        if (count > 0) period[name].add(key, { count });
      }
    }
  }

  for (const patternIds of byQuery(rowsOf<number>(QUERIES))) {
    for (const period of periods) {
      const count = patternIds.reduce((sum, patternId) => sum + runsOf(period, patternId), 0);
      const patternId = patternIds.find((each) => runsOf(period, each) > 0);
      if (patternId) keepIfCommon(period.queries, { patternId, count });
    }
  }

  const audited = [...rowsOf(AUDITED)];
  return periods.map((period) => {
    const { used, filtered, unknownReads } = tallyColumns(catalog, id, period.columns);
    return {
      since: period.since,
      uncounted: period.uncounted,
      isAnyAudited: audited.some(([patternId]) => runsOf(period, patternId) > 0),
      days: period.days.ranked().map(({ key, count }) => [key, count] as const),
      readers: period.readers.ranked().map(({ key, count, lastAt }) => ({ reader: key, count, at: lastAt })),
      ways: period.ways.ranked().map(({ key, count }) => ({ way: key, count })),
      columns: used.ranked().map(({ key, count }) => ({ path: key, count, filters: filtered.countOf(key) })),
      unknownReads,
      joins: period.joins.ranked().map(({ key, count }) => {
        const [nameId, keys]: [number, Join["keys"]] = JSON.parse(key);
        return { nameId, keys, count };
      }),
      queries: period.queries,
    };
  });
}

export type Digest = ReturnType<typeof digestsOf>[number];

/** The patterns of each query, from rows in the order of the queries. */
function* byQuery(rows: Iterable<[patternId: number, queryId: number]>): Generator<number[]> {
  const patternIds: number[] = [];
  let current: number | undefined;
  for (const [patternId, queryId] of rows) {
    if (queryId !== current && patternIds.length > 0) yield patternIds.splice(0);
    patternIds.push(patternId);
    current = queryId;
  }
  yield patternIds;
}

interface QueryRuns {
  /** Any one of the query's. */
  patternId: number;
  count: number;
}

/** `kept` stays in order, the commonest first. */
function keepIfCommon(kept: QueryRuns[], query: QueryRuns): void {
  kept.splice(kept.findLastIndex(({ count }) => count >= query.count) + 1, 0, query);
  kept.splice(QUERIES_KEPT);
}

function wayOf({ kind, route, outcome }: AssetRead) {
  if (kind === "extract" || kind === "export") return "export";
  if (kind === "copy" || kind === "api-read") return kind;
  return outcome === "cached" || outcome === "failed" ? outcome : route;
}
