import { hash as digest } from "node:crypto";
import { and, eq, inArray, sql as raw } from "drizzle-orm";
import {
  type ColumnUse,
  type Derivation,
  type DerivationEvidence,
  mergeUses,
} from "#catalog/model/derivation.ts";
import { param, params, preparedFor } from "#db/queries.ts";
import { derivationParents, derivations, derivationTexts } from "#db/schema/lineage.ts";
import { write, writeInBatches } from "#db/write.ts";
import type { Catalog } from "../catalog.ts";
import { markChanged } from "../feed.ts";
import { progressOf } from "../progress.ts";
import { jobsSince } from "./edges.ts";
import { identifyName, nodesOfName } from "./names.ts";
import { settleRebuilds } from "./rebuilds.ts";

type Stored = typeof derivations.$inferSelect;
type Key = Pick<DerivationEvidence, "source" | "origin" | "key">;

const KEY = ["source", "origin", "key"] as const;
const VALUES = ["replaces", "firstSeenAt", "lastSeenAt", "hash", "actor"] as const;

const statements = preparedFor((db) => {
  const keyed = and(...KEY.map((name) => eq(derivations[name], param(name))));
  const ofTarget = eq(derivations.targetId, param("targetId"));
  const byId = eq(derivations.id, param("id"));
  return {
    find: db.select().from(derivations).where(and(keyed, ofTarget)),
    keyed: db
      .select({ id: derivations.id, targetId: derivations.targetId, sql: derivationTexts.sql })
      .from(derivations)
      .leftJoin(derivationTexts, eq(derivationTexts.derivationId, derivations.id))
      .where(keyed),
    create: db.insert(derivations).values(params(...KEY, "targetId", ...VALUES)),
    update: db
      .update(derivations)
      .set(Object.fromEntries(VALUES.map((name) => [name, param(name)])))
      .where(byId),
    remove: db.delete(derivations).where(byId),
    addParent: db
      .insert(derivationParents)
      .values({ derivationId: param("id"), ...params("nameId", "columnUse") }),
    removeParents: db.delete(derivationParents).where(eq(derivationParents.derivationId, param("id"))),
    addText: db.insert(derivationTexts).values({ derivationId: param("id"), sql: param("sql") }),
    removeText: db.delete(derivationTexts).where(eq(derivationTexts.derivationId, param("id"))),
  };
});

/** Tells the change feed that the edges into this name's assets have changed. */
export function markTargetChanged(catalog: Catalog, targetId: number): void {
  for (const node of nodesOfName(catalog, targetId)) if (node > 0) markChanged(catalog, node);
}

function parentsByName(catalog: Catalog, { parents }: Derivation): Map<number, ColumnUse> {
  const byName = new Map<number, ColumnUse>();
  for (const { table, edges, conditions, mentions, required, complete, isPassedThrough } of parents) {
    const nameId = identifyName(catalog, table);
    const use = { edges, conditions, mentions, required, complete, isPassedThrough };
    const before = byName.get(nameId);
    byName.set(nameId, before ? mergeUses(before, use) : use);
  }
  return byName;
}

/**
 * The only way to store lineage; call it inside a transaction. Reports may repeat and come in any order: the time span
 * grows, and the latest report's content is kept.
 */
export function storeDerivation(catalog: Catalog, derivation: Derivation): void {
  const run = statements(catalog.db);
  const { source, origin, key, sql, firstSeenAt, lastSeenAt } = derivation;
  const targetId = identifyName(catalog, derivation.target);
  const parents = parentsByName(catalog, derivation);
  const stored = run.find.get({ source, origin, key, targetId });

  const content = {
    // A table that is rebuilt from itself keeps its earlier parents.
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
  const hasSettled =
    origin === "job" && settleRebuilds(catalog, { ...row, id, superseded: stored?.superseded ?? false });
  const isBack =
    origin === "job" &&
    stored !== undefined &&
    stored.lastSeenAt < jobsSince(catalog) &&
    row.lastSeenAt > stored.lastSeenAt;
  if (isNew || hasSettled || isBack) markTargetChanged(catalog, targetId);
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
  const texts = new Map(current.map(({ target, sql = null }) => [identifyName(catalog, target), sql]));
  // Different SQL is a new derivation, with its own first-seen time.
  for (const stored of statements(catalog.db).keyed.all(key)) {
    if (texts.get(stored.targetId) !== stored.sql) removeDerivation(catalog, stored);
  }
  for (const derivation of current) storeDerivation(catalog, { ...derivation, ...key });
}

/** The stored SQL of the jobs that these accounts, in lower case, were the last to run. */
function jobTextsBy({ db }: Catalog, accounts: string[]): { id: number; sql: string }[] {
  return db
    .select({ id: derivations.id, sql: derivationTexts.sql })
    .from(derivations)
    .innerJoin(derivationTexts, eq(derivationTexts.derivationId, derivations.id))
    .where(and(eq(derivations.origin, "job"), inArray(raw`lower(${derivations.actor})`, accounts)))
    .all();
}

/** Call inside a transaction. The hash is cleared, so that the job's next report is stored whatever it says. */
function rewriteJobText({ db }: Catalog, id: number, sql: string | undefined): void {
  statements(db).removeText.run({ id });
  if (sql !== undefined) statements(db).addText.run({ id, sql });
  db.update(derivations).set({ hash: "" }).where(eq(derivations.id, id)).run();
}

const keptAccounts = progressOf<string[]>("lineage: accounts with literals", []);

/** Removes the stored literals of accounts that are no longer named. Call it before any job is read. */
export async function forgetLiterals(
  catalog: Catalog,
  redact: (sql: string) => string | undefined,
): Promise<void> {
  const [before, named] = [keptAccounts.read(catalog), catalog.settings.usage.keepLiteralsFor];
  if (before.join() === named.join()) return;
  const texts = jobTextsBy(
    catalog,
    before.filter((account) => !named.includes(account)),
  );
  await writeInBatches(catalog.db, texts, ({ id, sql }) => rewriteJobText(catalog, id, redact(sql)));
  await write(catalog.db, () => keptAccounts.save(catalog, named));
}
