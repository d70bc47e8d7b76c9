// The logged queries and joins of one asset, as far as the caller may see them.

import { hiddenByName, sqlGuard, type VisibleCatalog } from "#catalog/access";
import type { Join } from "#catalog/model/job-pattern.ts";
import { fullName } from "#catalog/model/names.ts";
import { assetById } from "#catalog/store";
import { type Digest, NAMED_IN_TEXT } from "./digest.ts";
import { Tally } from "./tally.ts";

const QUERIES_SHOWN = 5;
const JOINS_SHOWN = 10;
const LONGEST_SHOWN = 20_000;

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
export function commonQueries(catalog: VisibleCatalog, { queries }: Digest) {
  const sqlOf = visibleQueryFinder(catalog);
  const shown: { sql: string; count: number }[] = [];
  for (const { patternId, count } of queries) {
    const sql = sqlOf(patternId);
    if (sql !== null && shown.push({ sql, count }) === QUERIES_SHOWN) break;
  }
  return shown;
}

/** The tables that the asset is most often joined to, each with one set of keys. */
export function frequentJoins(catalog: VisibleCatalog, digest: Digest) {
  const select = catalog.db.$prepare<
    [number],
    { project: string; dataset: string; table: string; node: number }
  >(`
    select project, dataset, table_name as "table",
      (select iif(count(*) = 1, node, 0) from lineage_nodes where name_id = id) as node
    from lineage_names where id = ?`);
  const isHidden = hiddenByName(catalog);
  const joins = new Tally<string>();
  for (const { nameId, keys, count } of digest.joins) {
    const other = select.get(nameId);
    if (other && !isHidden(other))
      joins.add(JSON.stringify([other.node > 0 ? other.node : fullName(other), keys]), { count });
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
