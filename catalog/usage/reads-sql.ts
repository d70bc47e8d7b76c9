// The SQL that every query about reads starts from: which patterns read which assets.
import { KINDS_OF_USE, KINDS_THAT_WRITE_NOTHING } from "#catalog/model/job-pattern.ts";

const FOREVER = Number.MAX_SAFE_INTEGER;
const listOf = (words: readonly string[]) => words.map((word) => `'${word}'`).join(", ");

/**
 * Selects `name_id`, `asset_id` and `until`. A name resolves to its current asset and, for times before a rename, to
 * the asset that had it then. A rename that no crawl saw is known from its job.
 */
const LINKS = [
  `select name_id, node as asset_id, ${FOREVER} as until from lineage_nodes where node > 0`,
  `select names.id as name_id, asset_id, until
   from former_names cross join assets on assets.id = asset_id
   cross join lineage_names as names
     on table_name = substr(former_names.name, length(assets.project) + length(assets.dataset) + 3)
     and (names.dataset, names.project, names.namespace) = (assets.dataset, assets.project, assets.namespace)`,
  `select former.name_id, renamed.node as asset_id,
     (select max(last_at) from usage_activity where pattern_id = renames.id) as until
   from lineage_nodes as renamed
   cross join usage_patterns as renames on renames.target_id = renamed.name_id
   cross join usage_reads as former on former.pattern_id = renames.id
   where renamed.node > 0 and renames.kind = 'rename' and renames.outcome = 'done'
     and not exists (select 1 from lineage_nodes where name_id = former.name_id and node > 0)`,
];

/** One for all links, or one for today's names and another for the few former ones. */
type Condition = string | { today: string; former: string };

/** Joins the links between names and assets to something that has a name. */
export function throughLinks(columns: string, joinedTo: string, condition: Condition): string {
  const { today, former } =
    typeof condition === "string" ? { today: condition, former: condition } : condition;
  return LINKS.map(
    (links, index) =>
      `select ${columns} from (${links}) as links join ${joinedTo} where ${index === 0 ? today : former}`,
  ).join(" union all ");
}

/** For `:ids`, a JSON array of assets' ids. */
export const OF_ASSETS = "asset_id in (select value from json_each(:ids))";

/**
 * Defines `reads`: a row for each asset and each stored activity that read it since `:since`. A job that
 * reads several of a family's shards, or a table both directly and through a view, is there once.
 */
export function withReads(condition: Condition): string {
  const named = throughLinks(
    "asset_id, pattern_id, route, unexplained, until",
    "usage_reads on usage_reads.name_id = links.name_id",
    condition,
  );
  return `
    with touches as materialized (
      select asset_id, pattern_id, min(route) as route, max(unexplained) as unexplained, max(until) as until
      from (${named}) group by asset_id, pattern_id
    ),
    reads as (
      select asset_id, pattern_id, route, unexplained, patterns.kind, outcome, query_id, target_id, through,
        exists (select 1 from lineage_nodes where name_id = target_id and node = asset_id) as is_self,
        reader_id, runs, last_at
      from touches
      cross join usage_patterns as patterns on patterns.id = pattern_id
      cross join usage_activity using (pattern_id)
      where last_at >= :since and last_at < until
    )`;
}

/** Defines `uses`: the reads that people would count. Defining a view reads nothing, though it names its tables. */
export function withUses(condition: Condition): string {
  return `${withReads(condition)},
    uses as (
      select reads.*, account, readers.kind as reader_kind, tool, origin
      from reads cross join usage_readers as readers on readers.id = reader_id
      where not is_self and reads.kind <> 'create-view' and readers.kind in (${listOf(KINDS_OF_USE)})
    )`;
}

/** Defines `writes`: a row for each asset and each stored activity that wrote it since `:since`, or failed to. */
export function withWrites(condition: string, outcome: "done" | "failed" = "done"): string {
  const named = throughLinks(
    "asset_id, patterns.id as pattern_id, kind, query_id, until",
    "usage_patterns as patterns on target_id = name_id",
    `${condition} and outcome = '${outcome}' and kind not in (${listOf(KINDS_THAT_WRITE_NOTHING)})`,
  );
  return `
    with targets as materialized (
      select asset_id, pattern_id, kind, query_id, max(until) as until from (${named}) group by asset_id, pattern_id
    ),
    writes as (
      select asset_id, pattern_id, kind, query_id, reader_id, runs, last_at, failure,
        bytes_billed, slot_ms, reserved_bytes, reserved_slot_ms
      from targets cross join usage_activity using (pattern_id)
      where last_at >= :since and last_at < until
    )`;
}
