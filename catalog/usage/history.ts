// The whole stored history in bulk, for judging every asset at once. The generators hold a query open: the catalog can
// be read, but not written, until they end.

import {
  KINDS_OF_USE,
  type PatternKind,
  READ_ROUTES,
  type Reader,
  type ReadRoute,
} from "#catalog/model/job-pattern.ts";
import type { JobOutcome, LogKind } from "#catalog/model/jobs.ts";
import { fullName } from "#catalog/model/names.ts";
import type { Catalog } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { OF_ASSETS, throughLinks, withReads, withWrites } from "./reads-sql.ts";

interface Selection {
  /** All assets when absent. */
  ids?: readonly number[];
  since?: number;
}

interface Activity {
  /** When the last of these jobs began. All of them began on that day (UTC). */
  at: number;
  count: number;
  /** One object for each reader, so it can serve as a key. */
  reader: Reader;
  kind: PatternKind;
}

export interface JobDestination {
  name: string;
  /** Null for a table outside the catalog. */
  assetId: number | null;
}

export interface AssetRead extends Activity {
  assetId: number;
  patternId: number;
  /** Shared by the jobs whose texts differ only in literals and comments. */
  queryId: number | null;
  /** The temporary tables that the rows passed through. */
  through: string[];
  route: ReadRoute;
  outcome: JobOutcome;
  /** The lasting table or view that the job built, or set out to. A read that built several comes once for each. */
  destination: JobDestination | null;
  /** The destination is the asset itself. */
  isSelf: boolean;
  /** The log lists the read, but no usable SQL explains it, so it may have come through any view over this asset. */
  unexplained: boolean;
}

export interface AssetWrite extends Activity {
  assetId: number;
  patternId: number;
  /** Null where the log gives no figure. These include the temporary tables that led up to the write. */
  bytesBilled: number | null;
  slotMs: number | null;
  /** The parts of those two that are of jobs in a reservation. */
  reservedBytes: number;
  reservedSlotMs: number;
}

/** Jobs that may have read tables which neither the log nor their SQL names. */
interface UnknownRead extends Activity {
  log: LogKind;
  project: string;
  location: string;
  outcome: JobOutcome;
}

type Counts = [assetId: number, patternId: number, at: number, count: number, readerId: number];

/** Whether people would count the read. `withUses` says the same in SQL. */
export function isUse({ isSelf, kind, reader }: AssetRead): boolean {
  return !isSelf && kind !== "create-view" && KINDS_OF_USE.includes(reader.kind);
}

/** Returns a function that gives one object for each reader. */
function readerFinder({ db }: Catalog): (id: number) => Reader {
  const select = db.$prepare<[number], Reader>(
    "select account, kind, tool, origin, trigger from usage_readers where id = ?",
  );
  const found = new Map<number, Reader>();
  return (id) => {
    if (!found.has(id)) found.set(id, select.get(id) as Reader);
    return found.get(id) as Reader;
  };
}

function destinationFinder({ db }: Catalog): (nameId: number) => JobDestination {
  const select = db.$prepare<[number], { project: string; dataset: string; table: string; node: number }>(`
    select project, dataset, table_name as "table", (select max(node) from lineage_nodes where name_id = id) as node
    from lineage_names where id = ?`);
  const found = new Map<number, JobDestination>();
  return (nameId) => {
    const name = found.has(nameId) ? undefined : select.get(nameId);
    if (name) found.set(nameId, { name: fullName(name), assetId: name.node > 0 ? name.node : null });
    return found.get(nameId) as JobDestination;
  };
}

function rowsOf<Row>({ db }: Catalog, query: (condition: string) => string, { ids, since = 0 }: Selection) {
  const select = db.$prepare<[object], Row>(query(ids ? OF_ASSETS : "true")).raw();
  return select.iterate({ since, ids: JSON.stringify(ids) });
}

/** Every read, whoever made it and however it ended, in the order of the assets' ids. */
export function* everyRead(catalog: Catalog, selection: Selection = {}): Generator<AssetRead> {
  const readerOf = readerFinder(catalog);
  const destinationOf = destinationFinder(catalog);
  const rows = rowsOf<
    [...Counts, PatternKind, number, JobOutcome, number | null, number, number, number | null, string | null]
  >(
    catalog,
    (condition) => `${withReads(condition)}
      select asset_id, pattern_id, last_at, runs, reader_id, kind, route, outcome, target_id, is_self, unexplained,
        query_id, through from reads`,
    selection,
  );
  for (const [
    assetId,
    patternId,
    at,
    count,
    readerId,
    kind,
    route,
    outcome,
    targetId,
    isSelf,
    unexplained,
    queryId,
    through,
  ] of rows) {
    yield {
      assetId,
      patternId,
      at,
      count,
      reader: readerOf(readerId),
      kind,
      queryId,
      through: through === null ? [] : JSON.parse(through),
      route: READ_ROUTES[route] as ReadRoute,
      outcome,
      destination: targetId === null ? null : destinationOf(targetId),
      isSelf: isSelf === 1,
      unexplained: unexplained === 1,
    };
  }
}

/** Every successful write, in the order of the assets' ids. */
export function* everyWrite(catalog: Catalog, selection: Selection = {}): Generator<AssetWrite> {
  const readerOf = readerFinder(catalog);
  const rows = rowsOf<[...Counts, PatternKind, number | null, number | null, number, number]>(
    catalog,
    (condition) => `${withWrites(condition)}
      select asset_id, pattern_id, last_at, runs, reader_id, kind, bytes_billed, slot_ms,
        coalesce(reserved_bytes, 0), coalesce(reserved_slot_ms, 0) from writes`,
    selection,
  );
  for (const [assetId, patternId, at, count, readerId, kind, ...used] of rows) {
    const [bytesBilled, slotMs, reservedBytes, reservedSlotMs] = used;
    const reader = readerOf(readerId);
    yield { assetId, patternId, at, count, reader, kind, bytesBilled, slotMs, reservedBytes, reservedSlotMs };
  }
}

/** The writes that were tried and failed. */
export function failedWrites(catalog: Catalog, selection: Selection) {
  const readerOf = readerFinder(catalog);
  const rows = rowsOf<[number, number, number, PatternKind, string | null]>(
    catalog,
    (condition) =>
      `${withWrites(condition, "failed")} select last_at, runs, reader_id, kind, failure from writes`,
    selection,
  );
  return Array.from(rows, ([at, count, readerId, kind, failure]) => {
    return { at, count, reader: readerOf(readerId), kind, failure };
  });
}

export function* everyUnknownRead(catalog: Catalog, { since = 0 } = {}): Generator<UnknownRead> {
  const readerOf = readerFinder(catalog);
  const select = catalog.db.$prepare<[number], Omit<UnknownRead, "reader"> & { readerId: number }>(`
    select activity.last_at as at, runs as count, reader_id as readerId, kind, outcome, log, project, location
    from usage_patterns as patterns
    cross join usage_activity as activity on pattern_id = patterns.id
    cross join usage_days as days on days.id = day_id
    where incomplete and activity.last_at >= ?`);
  for (const { readerId, ...row } of select.iterate(since)) yield { ...row, reader: readerOf(readerId) };
}

/** By a temporary table's name, the times at which it was read from outside the script or crawl that filled it. */
export function untracedTemporaryReads({ db }: Catalog): Map<string, number[]> {
  const select = db.$prepare<[], [string, number]>(`
    select value, last_at from usage_patterns as patterns
    cross join json_each(strays) cross join usage_activity on pattern_id = patterns.id
    where strays is not null`);
  return groupBy(select.raw().all());
}

/** Whether any table, in the catalog or not, has had a read since then that no usable text accounts for. */
export function hasUnexplainedRead({ db }: Catalog, since: number): boolean {
  const select = db.$prepare<[number, string]>(`
    select 1 from usage_reads
    cross join usage_activity using (pattern_id) cross join usage_readers as readers on readers.id = reader_id
    where unexplained and last_at >= ? and kind in (select value from json_each(?)) limit 1`);
  return select.get(since, JSON.stringify(KINDS_OF_USE)) !== undefined;
}

/** By asset, the first job that shows a table of its name to exist. It is kept beyond the 25 months. */
export function firstEvidence({ db }: Catalog): Map<number, number> {
  const named = throughLinks("asset_id, at", "usage_first_seen using (name_id)", "at < until");
  const select = db.$prepare<[], [number, number]>(`select asset_id, min(at) from (${named}) group by 1`);
  return new Map(select.raw().all());
}

/** When the account last ran any job in the stored history, even one that read no table. */
export function lastJobOf({ db }: Catalog, account: string): number | undefined {
  const select = db.$prepare<[string], number | null>(
    "select max(last_seen_at) from usage_readers where account = ?",
  );
  return (account && select.pluck().get(account)) || undefined;
}
