// Keeps the logical tables in step with the change feed.

import { and, eq, inArray, or } from "drizzle-orm";
import { type Asset, type AssetKind, idsOf } from "#catalog/model/asset.ts";
import { isView } from "#catalog/model/facts.ts";
import { assetFields, assetsById, type Catalog, feedConsumer, JOINS, markChanged } from "#catalog/store";
import { inListParam, keyedBy, listOf, param, params, preparedFor } from "#db/queries.ts";
import { alternatives, tableLinks } from "#db/schema/alternatives.ts";
import { assets } from "#db/schema/inventory.ts";
import { chooseMain, type Member } from "./choose.ts";
import { mainsOf } from "./read.ts";
import { parseVersion } from "./versions.ts";

const TABLES: AssetKind[] = ["table", "view", "materialized-view", "external", "collection", "family"];

const statements = preparedFor((db) => {
  const members = () =>
    db
      .select({ ...assetFields, backingId: tableLinks.backingId })
      .from(assets)
      .leftJoin(tableLinks, eq(tableLinks.assetId, assets.id));
  const linked = () => db.select({ id: tableLinks.assetId }).from(tableLinks);
  return {
    // The names must agree: one shard or partition leads to the same asset, but has only some of its rows.
    backing: db.$prepare<[number], { id: number }>(`
      select backing.id from ${JOINS.up}
      cross join lineage_names spelled on spelled.id = p.name_id
      cross join assets backing on backing.id = parent.node
      where child.node = ? and d.origin = 'view' and p.column_use ->> 'isPassedThrough'
        and backing.short_name = spelled.table_name collate nocase and backing.id <> child.node`),
    link: db.insert(tableLinks).values(params("assetId", "datasetId", "stem", "backingId")),
    unlink: db.delete(tableLinks).where(inListParam(tableLinks.assetId, "ids")),
    member: members().where(keyedBy(assets, "id")),
    views: members().where(inArray(assets.id, linked().where(keyedBy(tableLinks, "backingId")))),
    numbered: members().where(inArray(assets.id, linked().where(keyedBy(tableLinks, "datasetId", "stem")))),
    plain: members().where(and(keyedBy(assets, "datasetId"), eq(assets.shortName, param("stem")))),
    grouped: db
      .select({ id: alternatives.id, mainId: alternatives.mainId })
      .from(alternatives)
      .where(or(inListParam(alternatives.id, "ids"), inListParam(alternatives.mainId, "ids"))),
    add: db.insert(alternatives).values(params("id", "datasetId", "mainId", "mainDatasetId", "reason")),
    remove: db.delete(alternatives).where(keyedBy(alternatives, "id")),
  };
});

const feed = feedConsumer("alternatives", { size: 100, forMs: 30, take: regroup });

/** Call after lineage has been traced and usage counted. */
export const updateAlternatives = feed.catchUp;
export const areAlternativesBehind = feed.isBehind;

/** Works out again the logical tables that these assets are or were in. Call inside a transaction. */
export function regroup(catalog: Catalog, ids: number[]): void {
  const run = statements(catalog.db);
  const tables = [...assetsById(catalog, ids).values()].filter(({ kind }) => TABLES.includes(kind));
  run.unlink.run({ ids: listOf(ids) });
  for (const table of tables) saveLinks(catalog, table);

  const formerMains = run.grouped.all({ ids: listOf(ids) }).map(({ mainId }) => mainId);
  const formerOthers = idsOf(run.grouped.all({ ids: listOf(formerMains) }));
  const waiting = new Set([...idsOf(tables), ...formerMains, ...formerOthers]);
  const wereGrouped = new Set([...formerMains, ...formerOthers]);
  for (const id of waiting) {
    const members = membersAround(catalog, id);
    for (const memberId of members.keys()) waiting.delete(memberId);
    if (members.size > 1 || wereGrouped.has(id)) saveGroup(catalog, members);
  }
}

function saveLinks({ db }: Catalog, { id, datasetId, shortName, kind, status }: Asset): void {
  const stem = parseVersion(shortName)?.stem ?? null;
  const backings = kind === "view" && status !== "missing" ? statements(db).backing.all(id) : [];
  const backingId = backings.length === 1 ? backings[0]?.id : null;
  if (stem || backingId) statements(db).link.run({ assetId: id, datasetId, stem, backingId });
}

function versionsOf({ db }: Catalog, datasetId: number, stem: string): Member[] {
  const numbered = statements(db).numbered.all({ datasetId, stem });
  const plain = numbered.length > 0 ? statements(db).plain.get({ datasetId, stem }) : undefined;
  if (!plain || !TABLES.includes(plain.kind)) return numbered;
  // A view `orders` beside the tables `orders_v1` and `orders_v2` may unite or filter them.
  return isView(plain.kind) && !numbered.every(({ kind }) => isView(kind)) ? numbered : [...numbered, plain];
}

/** The asset, and all that links lead to from it. */
function membersAround(catalog: Catalog, id: number): Map<number, Member> {
  const run = statements(catalog.db);
  const members = new Map<number, Member>();
  const add = (found: Member[]) => {
    for (const member of found) if (!members.has(member.id)) members.set(member.id, member);
  };
  const versioned = new Set<number>();
  add(run.member.all({ id }));
  for (const { id, datasetId, shortName, backingId, kind } of members.values()) {
    if (backingId) add(run.member.all({ id: backingId }));
    add(run.views.all({ backingId: id }));
    if (versioned.has(id) || !TABLES.includes(kind)) continue;
    const versions = versionsOf(catalog, datasetId, parseVersion(shortName)?.stem ?? shortName);
    if (!idsOf(versions).includes(id)) continue;
    add(versions);
    for (const version of versions) versioned.add(version.id);
  }
  return members;
}

function saveGroup(catalog: Catalog, members: Map<number, Member>): void {
  const run = statements(catalog.db);
  const stored = mainsOf(catalog, members.keys());
  const chosen = new Map(chooseMain(catalog, members).map((row) => [row.id, row]));
  for (const { id, datasetId } of members.values()) {
    const [before, after] = [stored.get(id), chosen.get(id)];
    if (before?.mainId === after?.mainId && before?.reason === after?.reason) continue;
    run.remove.run({ id });
    if (after) run.add.run({ ...after, datasetId, mainDatasetId: members.get(after.mainId)?.datasetId });
    for (const changed of [id, before?.mainId, after?.mainId]) if (changed) markChanged(catalog, changed);
  }
}
