import { writeInBatches } from "#db/write.ts";
import type { Catalog } from "../catalog.ts";

/** Every indexed column that holds a name's id. Events can fill them at any moment. */
const REFERENCES = [
  ["derivations", "target_id"],
  ["derivation_parents", "name_id"],
  ["usage_patterns", "target_id"],
  ["usage_reads", "name_id"],
  ["tests", "name_id"],
  ["run_tables", "name_id"],
  ["freshness_results", "name_id"],
  ["freshness_limits", "name_id"],
];

const IS_UNUSED = [
  ...REFERENCES.map(([table, column]) => `not exists (select 1 from ${table} where ${column} = -node)`),
  "not exists (select 1 from alerts where alerts.node = lineage_nodes.node)",
].join(" and ");

/** Deletes the names that match no asset and that nothing refers to any more, such as jobs' short-lived tables. */
export async function pruneNames({ db }: Catalog): Promise<void> {
  const unused = db
    .$prepare(`
    select name_id from lineage_nodes
    where node < 0 and ${IS_UNUSED} and name_id not in (select name_id from usage_joins)`)
    .pluck()
    .all();
  const detach = db.$prepare(`delete from lineage_nodes where node = -? and ${IS_UNUSED}`);
  const removals = [
    db.$prepare("delete from usage_first_seen where name_id = ?"),
    db.$prepare("delete from lineage_names where id = ?"),
  ];
  await writeInBatches(db, unused, (id) => {
    if (detach.run(id).changes > 0) for (const removal of removals) removal.run(id);
  });
}
