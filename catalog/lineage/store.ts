import { hash as digest } from "node:crypto";
import { and, eq } from "drizzle-orm";
import { param, params, preparedFor, unindexed } from "#db/queries.ts";
import { derivationParents, derivations, derivationTexts } from "#db/schema/lineage.ts";
import type { Catalog } from "../catalog.ts";
import { markChanged } from "../inventory/changes.ts";
import { DAY } from "../model/time.ts";
import type { ColumnUse, Derivation, Evidence } from "./derivation.ts";
import { identifyName, nodesOfName } from "./names.ts";

type Stored = typeof derivations.$inferSelect;
type Key = Pick<Evidence, "source" | "origin" | "key">;

const KEY = ["source", "origin", "key"] as const;
const VALUES = ["replaces", "firstSeenAt", "lastSeenAt", "hash", "actor"] as const;

const statements = preparedFor((db) => {
  const keyed = and(...KEY.map((name) => eq(derivations[name], param(name))));
  const ofTarget = eq(derivations.targetId, param("targetId"));
  const byId = eq(derivations.id, param("id"));
  const update = (names: readonly string[]) =>
    db
      .update(derivations)
      .set(Object.fromEntries(names.map((name) => [name, param(name)])))
      .where(byId)
      .prepare();
  return {
    find: db.select().from(derivations).where(and(keyed, ofTarget)).prepare(),
    keyed: db.select().from(derivations).where(keyed).prepare(),
    jobsInto: db
      .select()
      .from(derivations)
      .where(and(ofTarget, eq(unindexed(derivations.origin), "job")))
      .prepare(),
    create: db
      .insert(derivations)
      .values(params(...KEY, "targetId", ...VALUES))
      .prepare(),
    update: update(VALUES),
    setSuperseded: update(["superseded"]),
    remove: db.delete(derivations).where(byId).prepare(),
    addParent: db
      .insert(derivationParents)
      .values({ derivationId: param("id"), ...params("nameId", "columnUse") })
      .prepare(),
    removeParents: db
      .delete(derivationParents)
      .where(eq(derivationParents.derivationId, param("id")))
      .prepare(),
    addText: db
      .insert(derivationTexts)
      .values({ derivationId: param("id"), sql: param("sql") })
      .prepare(),
    removeText: db
      .delete(derivationTexts)
      .where(eq(derivationTexts.derivationId, param("id")))
      .prepare(),
  };
});

/** Tells the change feed that the edges into this name's assets have changed. */
export function markTargetChanged(catalog: Catalog, targetId: number): void {
  for (const node of nodesOfName(catalog, targetId)) if (node > 0) markChanged(catalog, node);
}

function parentsByName(catalog: Catalog, { parents }: Derivation): Map<number, ColumnUse> {
  const byName = new Map<number, ColumnUse>();
  for (const { table, edges, conditions, complete } of parents) {
    const nameId = identifyName(catalog, table);
    const before = byName.get(nameId) ?? { edges: [], conditions: [], complete: true };
    byName.set(nameId, {
      edges: before.edges.concat(edges),
      conditions: before.conditions.concat(conditions),
      complete: before.complete && complete,
    });
  }
  return byName;
}

/**
 * The one way in for lineage; call it inside a transaction. Sightings may repeat and come in any order:
 * the span of time grows, and the latest one's content stays. Returns the derivation's id.
 */
export function storeDerivation(catalog: Catalog, derivation: Derivation): number {
  const run = statements(catalog.db);
  const { source, origin, key, sql, firstSeenAt, lastSeenAt } = derivation;
  const targetId = identifyName(catalog, derivation.target);
  const parents = parentsByName(catalog, derivation);
  const stored = run.find.get({ source, origin, key, targetId });

  const content = {
    // A table that is rebuilt from itself still stands on what it stood on.
    replaces: derivation.replaces === true && !parents.has(targetId),
    hash: digest("sha1", JSON.stringify([sql, ...parents]), "base64url"),
    actor: derivation.actor ?? null,
  };
  const row = {
    source,
    origin,
    key,
    targetId,
    ...(stored && stored.lastSeenAt > lastSeenAt ? stored : content),
    firstSeenAt: Math.min(firstSeenAt, stored?.firstSeenAt ?? firstSeenAt),
    lastSeenAt: Math.max(lastSeenAt, stored?.lastSeenAt ?? lastSeenAt),
  };
  const id = stored?.id ?? Number(run.create.run(row).lastInsertRowid);
  if (stored) run.update.run({ ...row, id });

  const isNew = row.hash !== stored?.hash;
  if (isNew) {
    if (stored) removeContent(catalog, id);
    for (const [nameId, columnUse] of parents) run.addParent.run({ id, nameId, columnUse });
    if (sql !== undefined) run.addText.run({ id, sql });
  }
  const hasSettled = origin === "job" && settleRebuilds(catalog, targetId);
  if (isNew || hasSettled) markTargetChanged(catalog, targetId);
  return id;
}

/** A crawl may fall between a rebuild and the inserts that always follow it. */
const FOLLOW_UP_GRACE = 2 * DAY;

function isSupersededBy(job: Stored, rebuild: Stored): boolean {
  const ranAlongside = !job.replaces && rebuild.firstSeenAt <= job.lastSeenAt;
  return rebuild.lastSeenAt > job.lastSeenAt + (ranAlongside ? FOLLOW_UP_GRACE : 0);
}

/** Says whether any job's edges came or went. */
function settleRebuilds({ db }: Catalog, targetId: number): boolean {
  const { jobsInto, setSuperseded } = statements(db);
  const jobs = jobsInto.all({ targetId });
  const [rebuild] = jobs.filter(({ replaces }) => replaces).sort((a, b) => b.lastSeenAt - a.lastSeenAt);
  const changed = jobs.filter((job) => job.superseded !== (rebuild ? isSupersededBy(job, rebuild) : false));
  for (const { id, superseded } of changed) setSuperseded.run({ id, superseded: !superseded });
  return changed.length > 0;
}

function removeContent({ db }: Catalog, id: number): void {
  statements(db).removeParents.run({ id });
  statements(db).removeText.run({ id });
}

export function removeDerivation(catalog: Catalog, { id, targetId }: Pick<Stored, "id" | "targetId">): void {
  removeContent(catalog, id);
  statements(catalog.db).remove.run({ id });
  markTargetChanged(catalog, targetId);
}

/** Makes `current` all that is stored under the key, for an origin that states the present in full. */
export function replaceDerivations(catalog: Catalog, key: Key, current: Omit<Derivation, keyof Key>[]): void {
  const kept = new Set(current.map((derivation) => storeDerivation(catalog, { ...derivation, ...key })));
  for (const stored of statements(catalog.db).keyed.all(key)) {
    if (!kept.has(stored.id)) removeDerivation(catalog, stored);
  }
}
