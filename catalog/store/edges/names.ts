// Lineage is stored between names. This file keeps each name attached to the assets that it means today.
import { and, eq, gt, sql } from "drizzle-orm";
import type { Asset } from "#catalog/model/asset.ts";
import { fullName, splitName, type TableRef } from "#catalog/model/names.ts";
import { familyNameOf } from "#catalog/model/shards.ts";
import { param, params, preparedFor } from "#db/queries.ts";
import { formerNames } from "#db/schema/inventory.ts";
import { lineageNames, lineageNodes } from "#db/schema/lineage.ts";
import { writeInBatches } from "#db/write.ts";
import type { Catalog } from "../catalog.ts";
import { assetsNamed, isWildcard, wildcardReads } from "./name-matching.ts";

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

export interface LineageName extends TableRef {
  id: number;
}

/** Selects a `LineageName`. */
export const nameFields = {
  id: lineageNames.id,
  namespace: lineageNames.namespace,
  project: lineageNames.project,
  dataset: lineageNames.dataset,
  table: lineageNames.tableName,
};

const statements = preparedFor((db) => {
  const select = () => db.select(nameFields).from(lineageNames);
  // In any namespace, since one server may go by several.
  const inPlace = eq(lineageNames.place, param("place"));
  const ofName = eq(lineageNodes.nameId, param("nameId"));
  return {
    find: select().where(
      and(
        eq(lineageNames.tableName, param("table")),
        eq(lineageNames.dataset, param("dataset")),
        eq(lineageNames.project, param("project")),
        eq(lineageNames.namespace, param("namespace")),
      ),
    ),
    create: db
      .insert(lineageNames)
      .values({ ...params("namespace", "project", "dataset", "place", "stem"), tableName: param("table") }),
    inPlace: select().where(inPlace),
    withStem: select().where(and(inPlace, eq(lineageNames.stem, param("stem")))),
    partitions: db
      .select({ name: formerNames.name })
      .from(formerNames)
      .where(and(eq(formerNames.assetId, param("id")), eq(formerNames.until, 0))),
    attachedTo: select()
      .innerJoin(lineageNodes, eq(lineageNodes.nameId, lineageNames.id))
      .where(eq(lineageNodes.node, param("node"))),
    nodes: db.select({ node: lineageNodes.node }).from(lineageNodes).where(ofName),
    anyAsset: db
      .select({ node: lineageNodes.node })
      .from(lineageNodes)
      .where(and(ofName, gt(lineageNodes.node, 0))),
    attach: db
      .insert(lineageNodes)
      .values({
        ...params("nameId", "node"),
        schemaHash: sql`(select schema_hash from assets where id = ${param("node")})`,
      })
      .onConflictDoUpdate({
        target: [lineageNodes.nameId, lineageNodes.node],
        set: { schemaHash: sql`excluded.schema_hash` },
        setWhere: sql`schema_hash is not excluded.schema_hash`,
      }),
    detach: db.delete(lineageNodes).where(and(ofName, eq(lineageNodes.node, param("node")))),
  };
});

const placeOf = ({ project, dataset }: Pick<TableRef, "project" | "dataset">): string =>
  fullName({ project, dataset }).toLowerCase();

const stemOf = (table: string) => (familyNameOf(table) ?? table).toLowerCase();

/** Whether one begins with the other, up to any `*`. It spares most wildcards a closer look. */
function beginAlike(wildcard: string, shortName: string): boolean {
  const [a, b] = [wildcard.slice(0, -1).toLowerCase(), shortName.replace(/\*$/, "").toLowerCase()];
  return a.startsWith(b) || b.startsWith(a);
}

export function nodesOfName({ db }: Catalog, nameId: number): number[] {
  return statements(db)
    .nodes.all({ nameId })
    .map(({ node }) => node);
}

/** The name's id. A new name is attached at once to whatever it means. */
export function identifyName(catalog: Catalog, ref: TableRef): number {
  const { find, create } = statements(catalog.db);
  const known = find.get({ ...ref });
  if (known) return known.id;
  const row = { ...ref, place: placeOf(ref), stem: isWildcard(ref) ? "*" : stemOf(ref.table) };
  const id = Number(create.run(row).lastInsertRowid);
  attach(catalog, { ...ref, id });
  return id;
}

/** Says whether the name now means other assets, or other columns, than before. */
function attach(catalog: Catalog, name: LineageName): boolean {
  const run = statements(catalog.db);
  const found = assetsNamed(catalog, name).map(({ id }) => id);
  const nodes = new Set(found.length > 0 ? found : [-name.id]);
  let changes = 0;
  for (const node of nodesOfName(catalog, name.id)) {
    if (!nodes.has(node)) changes += run.detach.run({ nameId: name.id, node }).changes;
  }
  for (const node of nodes) changes += run.attach.run({ nameId: name.id, node }).changes;
  return changes > 0;
}

/** Looks at one asset only, as a wildcard may match thousands that each change in the same crawl. */
function attachWildcard(catalog: Catalog, name: LineageName, asset: Asset): boolean {
  const run = statements(catalog.db);
  const nameId = name.id;
  const step = wildcardReads(catalog, name, asset) ? run.attach : run.detach;
  if (step.run({ nameId, node: asset.id }).changes === 0) return false;
  (run.anyAsset.get({ nameId }) ? run.detach : run.attach).run({ nameId, node: -nameId });
  return true;
}

/** Call when an asset has changed. Returns the ids of the names whose meaning changed with it. */
export function reattachNames(catalog: Catalog, asset: Asset): number[] {
  const { inPlace, withStem, partitions, attachedTo } = statements(catalog.db);
  const place = { place: placeOf(asset) };
  if (asset.kind === "dataset") {
    // The dataset may have started or stopped ignoring case.
    return inPlace.all(place).flatMap((name) => (attach(catalog, name) ? name.id : []));
  }
  const candidates = [
    ...withStem.all({ ...place, stem: stemOf(asset.shortName) }),
    ...withStem.all({ ...place, stem: "*" }).filter(({ table }) => beginAlike(table, asset.shortName)),
    ...partitions.all({ id: asset.id }).flatMap(({ name }) => {
      const partition = splitName(asset.namespace, name);
      return withStem.all({ place: placeOf(partition), stem: stemOf(partition.table) });
    }),
    ...attachedTo.all({ node: asset.id }),
  ];
  return [...new Map(candidates.map((name) => [name.id, name])).values()]
    .filter((name) => (isWildcard(name) ? attachWildcard(catalog, name, asset) : attach(catalog, name)))
    .map(({ id }) => id);
}
