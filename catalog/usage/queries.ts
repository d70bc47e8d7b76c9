// The logged queries and joins of one asset, as far as the caller may see them.

import { hiddenByName, sqlGuard, type VisibleCatalog } from "#catalog/access";
import { type Join, READ_ROUTES } from "#catalog/model/job-pattern.ts";
import { fullName } from "#catalog/model/names.ts";
import { assetById } from "#catalog/store";
import { OF_ASSETS, throughLinks } from "./reads-sql.ts";
import { Tally } from "./tally.ts";

const QUERIES_SHOWN = 5;
/** How many queries are examined to find some that the caller may see. */
const QUERIES_TRIED = 200;
const JOINS_SHOWN = 10;
const LONGEST_SHOWN = 20_000;

const NAMED_IN_TEXT = `route <> ${READ_ROUTES.indexOf("view")}`;

/** Returns a function that gives a pattern's cleaned SQL, or null if it has none or names something hidden. */
export function visibleQueryFinder(catalog: VisibleCatalog): (patternId: number) => string | null {
  const [namesHidden, isHidden] = [sqlGuard(catalog), hiddenByName(catalog)];
  const text = catalog.db
    .$prepare<[number], string>(
      "select sql from usage_patterns as p join usage_queries as q on q.id = query_id where p.id = ?",
    )
    .pluck();
  // A text need not spell out the dataset of a table that it names.
  const names = catalog.db.$prepare<[{ id: number }], { project: string; dataset: string }>(`
    select project, dataset from lineage_names where id in (
      select name_id from usage_reads where pattern_id = :id and ${NAMED_IN_TEXT}
      union select target_id from usage_patterns where id = :id)`);
  return (id) => {
    const sql = text.get(id);
    if (sql === undefined || names.all({ id }).some(isHidden) || namesHidden(sql)) return null;
    return sql.length > LONGEST_SHOWN ? `${sql.slice(0, LONGEST_SHOWN)}\n…` : sql;
  };
}

/** The queries that name the asset, most often run first. */
export function commonQueries(catalog: VisibleCatalog, id: number, patterns: Tally<number>) {
  const naming = throughLinks(
    "pattern_id",
    "usage_reads using (name_id)",
    `${OF_ASSETS} and ${NAMED_IN_TEXT}`,
  );
  const select = catalog.db.$prepare<[object], [number, number]>(
    `select id, query_id from usage_patterns where id in (${naming}) and query_id is not null`,
  );
  const runs = new Tally<number>();
  const somePatternOf = new Map<number, number>();
  for (const [patternId, queryId] of select.raw().iterate({ ids: `[${id}]` })) {
    const count = patterns.countOf(patternId);
    if (count === 0) continue;
    runs.add(queryId, { count });
    somePatternOf.set(queryId, patternId);
  }

  const sqlOf = visibleQueryFinder(catalog);
  const shown: { sql: string; count: number }[] = [];
  for (const { key, count } of runs.ranked().slice(0, QUERIES_TRIED)) {
    const sql = sqlOf(somePatternOf.get(key) as number);
    if (sql !== null && shown.push({ sql, count }) === QUERIES_SHOWN) break;
  }
  return shown;
}

interface JoinRow {
  patternId: number;
  keys: string;
  project: string;
  dataset: string;
  table: string;
  node: number;
}

/** The tables that the asset is most often joined to, each with one set of keys. */
export function frequentJoins(catalog: VisibleCatalog, id: number, patterns: Tally<number>) {
  const select = catalog.db.$prepare<[object], JoinRow>(`
    select distinct pattern_id as patternId, keys, project, dataset, table_name as "table",
      (select iif(count(*) = 1, node, 0) from lineage_nodes where name_id = other_name_id) as node
    from (${throughLinks("joins.*", "usage_reads as reads using (name_id) join usage_joins as joins using (pattern_id, name_id)", OF_ASSETS)})
    join lineage_names on id = other_name_id`);
  const isHidden = hiddenByName(catalog);
  const joins = new Tally<string>();
  for (const row of select.iterate({ ids: `[${id}]` })) {
    const count = patterns.countOf(row.patternId);
    if (count > 0 && !isHidden(row))
      joins.add(`[${JSON.stringify(row.node > 0 ? row.node : fullName(row))},${row.keys}]`, { count });
  }
  return joins
    .ranked()
    .slice(0, JOINS_SHOWN)
    .map(({ key, count }) => {
      const [other, keys]: [number | string, Join["keys"]] = JSON.parse(key);
      const asset = typeof other === "number" ? (assetById(catalog, other) ?? null) : null;
      return {
        name: asset?.name ?? String(other),
        asset,
        keys: keys.map(([own, other]) => ({ own, other })),
        count,
      };
    });
}
