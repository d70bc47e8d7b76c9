import { ancestorsOf } from "#catalog/model/column-names.ts";
import type { ColumnsRead } from "#catalog/model/job-pattern.ts";
import { type Catalog, crawledColumns } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { OF_ASSETS, throughLinks, withUses } from "./reads-sql.ts";
import { Tally } from "./tally.ts";
import { daysAgo, RECENT_DAYS } from "./totals.ts";

const MAX_USED_SHOWN = 15;
const UNUSED_SHOWN = 200;

/** Selects each pattern that reads the assets `:ids`, with its `columns` as a JSON list of `ColumnsRead`. */
export const COLUMNS_BY_PATTERN = `
  select pattern_id, json_group_array(json(columns)) as columns
  from (${throughLinks("pattern_id, columns", "usage_reads using (name_id)", OF_ASSETS)}) group by pattern_id`;

const wordsIn = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];

/** Of the columns that a pattern uses, those that its SQL names. A `*` brings in the others, and runs without them. */
export function columnsNamedBy({ db }: Catalog, patternId: number, used: string[]): string[] {
  if (used.length === 0) return [];
  const select = db.$prepare<[number], { sql: string }>(
    "select sql from usage_patterns cross join usage_queries on usage_queries.id = query_id where usage_patterns.id = ?",
  );
  const sql = select.get(patternId)?.sql;
  const words = new Set(wordsIn(sql ?? ""));
  return used.filter((path) => path && (!sql || wordsIn(path).every((word) => words.has(word))));
}

/** How often each of an asset's present columns was used. `alike` counts reads by their `COLUMNS_BY_PATTERN`. */
export function tallyColumns(catalog: Catalog, id: number, alike: Tally<string>) {
  const reachedBy = reachOf(crawledColumns(catalog, id).map(({ path }) => path));
  const [used, filtered] = [new Tally<string>(), new Tally<string>()];
  let unknownReads = 0;
  for (const { key, count } of alike.ranked()) {
    const reads: ColumnsRead[] = JSON.parse(key);
    for (const path of reachedBy(reads.flatMap((read) => read.used))) used.add(path, { count });
    for (const path of reachedBy(reads.flatMap((read) => read.filtered))) filtered.add(path, { count });
    if (reads.some(({ complete }) => !complete)) unknownReads += count;
  }
  return { used, filtered, unknownReads };
}

/** How often each column was used lately, by its path. */
export function columnReadsOf(catalog: Catalog, id: number): [path: string, count: number][] {
  const select = catalog.db.$prepare<[object], { columns: string; count: number }>(`${withUses(OF_ASSETS)}
    select columns, count from (select pattern_id, sum(runs) as count from uses group by pattern_id)
    join (${COLUMNS_BY_PATTERN}) using (pattern_id)`);
  const alike = new Tally<string>();
  for (const row of select.iterate({ ids: `[${id}]`, since: daysAgo(catalog, RECENT_DAYS) }))
    alike.add(row.columns, row);
  return tallyColumns(catalog, id, alike)
    .used.ranked()
    .map(({ key, count }) => [key, count]);
}

interface ColumnCounts {
  /** Most used first. */
  columns: { path: string; count: number; filters: number }[];
  unknownReads: number;
}

/** Which of an asset's present columns were used most, and which not at all. */
export function columnUsage(catalog: Catalog, id: number, digest: ColumnCounts, { whole = false } = {}) {
  const unused = new Set(crawledColumns(catalog, id).map(({ path }) => path));
  const total = unused.size;
  const used = digest.columns.filter(({ path }) => unused.delete(path));
  // An unused struct stands for its fields.
  const outermost = [...unused].filter((path) => !ancestorsOf(path).some((above) => unused.has(above)));
  return {
    total,
    usedCount: used.length,
    mostUsed: used.slice(0, whole ? undefined : MAX_USED_SHOWN),
    unusedCount: outermost.length,
    unused: outermost.slice(0, whole ? undefined : UNUSED_SHOWN),
    /** Reads that may have used any column, such as extracts and queries without text. */
    unknownReads: digest.unknownReads,
  };
}

/** Returns a function that gives the columns which some paths use: themselves, their fields and their structs. */
function reachOf(paths: string[]): (named: string[]) => Set<string> {
  const spellings = new Map(paths.map((path) => [path.toLowerCase(), path]));
  const within = groupBy(
    paths.flatMap((path) =>
      ["", ...ancestorsOf(path), path].map((outer) => [outer.toLowerCase(), path] as const),
    ),
  );
  return (named) =>
    new Set(
      named
        .map((path) => path.toLowerCase())
        .flatMap((path) => [
          ...(within.get(path) ?? []),
          ...ancestorsOf(path).flatMap((above) => spellings.get(above) ?? []),
        ]),
    );
}
