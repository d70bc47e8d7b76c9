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

/** Each selects a pattern that reads the assets `:ids`, and a key that it counts for. */
const KEYS = {
  columns: COLUMNS_BY_PATTERN,
  joins: `
    select distinct pattern_id, json_array(other_name_id, json(keys))
    from (${throughLinks("joins.*", "usage_reads as reads using (name_id) join usage_joins as joins using (pattern_id, name_id)", OF_ASSETS)})`,
  queries: `
    select id, cast(query_id as text) from usage_patterns where query_id is not null
      and id in (${throughLinks("pattern_id", "usage_reads using (name_id)", `${OF_ASSETS} and ${NAMED_IN_TEXT}`)})`,
};

const AUDITED = `
  select pattern_id from (${throughLinks("pattern_id", "usage_reads using (name_id)", OF_ASSETS)}) as own
  where exists (select 1 from usage_days where log = 'audit') and exists (
    select 1 from usage_activity cross join usage_days on usage_days.id = day_id
    where pattern_id = own.pattern_id and log = 'audit')`;

class Period {
  readonly days = new Tally<number>();
  readonly readers = new Tally<Reader>();
  readonly ways = new Tally<ReturnType<typeof wayOf>>();
  readonly patterns = new Tally<number>();
  readonly columns = new Tally<string>();
  readonly joins = new Tally<string>();
  readonly queries = new Tally<string>();
  uncounted = 0;

  constructor(readonly since: number) {}

  add(read: AssetRead): void {
    if (!isUse(read)) {
      this.uncounted += read.count;
      return;
    }
    this.days.add(Math.floor(read.at / DAY), read);
    this.readers.add(read.reader, read);
    this.ways.add(wayOf(read), read);
    this.patterns.add(read.patternId, read);
  }
}

/** One for each start of a period, from one pass over the log. */
export function digestsOf(catalog: Catalog, id: number, starts: number[]) {
  const periods = starts.map((since) => new Period(since));
  for (const read of everyRead(catalog, { ids: [id], since: Math.min(...starts) }))
    for (const period of periods) if (read.at >= period.since) period.add(read);

  const patternOfQuery = new Map<string, number>();
  for (const name of ["columns", "joins", "queries"] as const) {
    const select = catalog.db.$prepare<[object], [number, string]>(KEYS[name]).raw();
    for (const [patternId, key] of select.iterate({ ids: `[${id}]` })) {
      for (const period of periods) {
        const count = period.patterns.countOf(patternId);
        if (count === 0) continue;
        period[name].add(key, { count });
        if (name === "queries") patternOfQuery.set(key, patternId);
      }
    }
  }

  const audited = catalog.db
    .$prepare<[object], number>(AUDITED)
    .pluck()
    .all({ ids: `[${id}]` });
  return periods.map((period) => {
    const { used, filtered, unknownReads } = tallyColumns(catalog, id, period.columns);
    return {
      since: period.since,
      uncounted: period.uncounted,
      isAnyAudited: audited.some((patternId) => period.patterns.countOf(patternId) > 0),
      days: period.days.ranked().map(({ key, count }) => [key, count] as const),
      readers: period.readers.ranked().map(({ key, count, lastAt }) => ({ reader: key, count, at: lastAt })),
      ways: period.ways.ranked().map(({ key, count }) => ({ way: key, count })),
      columns: used.ranked().map(({ key, count }) => ({ path: key, count, filters: filtered.countOf(key) })),
      unknownReads,
      joins: period.joins.ranked().map(({ key, count }) => {
        const [nameId, keys]: [number, Join["keys"]] = JSON.parse(key);
        return { nameId, keys, count };
      }),
      queries: period.queries
        .ranked()
        .slice(0, QUERIES_KEPT)
        .map(({ key, count }) => ({ patternId: patternOfQuery.get(key) as number, count })),
    };
  });
}

export type Digest = ReturnType<typeof digestsOf>[number];

function wayOf({ kind, route, outcome }: AssetRead) {
  if (kind === "extract" || kind === "export") return "export";
  if (kind === "copy" || kind === "api-read") return kind;
  return outcome === "cached" || outcome === "failed" ? outcome : route;
}
