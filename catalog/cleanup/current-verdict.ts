import { and, eq, gt, or, type SQL, sql } from "drizzle-orm";
import { GROUNDS, type Ground, type Protection, type Verdict, verdictOn } from "#catalog/model/verdict.ts";
import { assetsLabelled, type Catalog, derivedEdgesOf, earliestNow, wholeOf } from "#catalog/store";
import { inList, keyedBy, preparedFor, unindexed } from "#db/queries.ts";
import { candidateLinks, cleanupCases, legalHolds, verdicts } from "#db/schema/cleanup.ts";
import { curatedValues } from "#db/schema/curation.ts";
import { assets } from "#db/schema/inventory.ts";
import { propagateNeed } from "./verdicts/judge.ts";

/**
 * An asset's current verdict: what the last crawl found, with certifications, holds and keeps applied. API clients know
 * it by this name.
 */
interface Standing {
  verdict: Verdict;
  candidate: boolean;
  /** Why it has that verdict, in a sentence. */
  reason: string;
  /** Why it is no candidate although nothing uses it. */
  protection: Protection | null;
  monthlyCost: number;
}

export type Exemptions = Map<number, { ground?: Ground; protection?: Protection }>;

const statements = preparedFor((db) => ({
  verdict: db.select().from(verdicts).where(keyedBy(verdicts, "assetId")),
  needs: db
    .select({ parent: candidateLinks.parentId, ground: candidateLinks.ground })
    .from(candidateLinks)
    .where(keyedBy(candidateLinks, "childId")),
}));

/**
 * The unused assets that are not candidates: protected ones, and those that they depend on. Computed on reading, so
 * that certifying or keeping an asset takes effect at once.
 */
export function readExemptions(catalog: Catalog): Exemptions {
  // The whole catalog, since a hidden table protects its parents too.
  const { db } = wholeOf(catalog);
  const labelled = (meaning: "certified" | "hold") =>
    [...assetsLabelled(catalog, meaning).keys()].map((id) => ({ id }));
  const protectors: [Protection, { id: number }[]][] = [
    [
      "keep",
      db
        .select({ id: cleanupCases.assetId })
        .from(cleanupCases)
        .where(and(eq(cleanupCases.state, "keep"), gt(cleanupCases.until, earliestNow(catalog))))
        .all(),
    ],
    [
      "certified",
      db
        .select({ id: curatedValues.assetId })
        .from(curatedValues)
        .where(sql`field = 'certified' and value = 'true'`)
        .all(),
    ],
    ["certified", labelled("certified")],
    ["hold", db.select({ id: legalHolds.assetId }).from(legalHolds).all()],
    ["hold", labelled("hold")],
  ];

  const exemptions: Exemptions = new Map();
  for (const [protection, rows] of protectors) {
    const ids = rows.map(({ id }) => id);
    const covered = db
      .select({ id: verdicts.assetId })
      .from(verdicts)
      .where(
        and(
          or(inList(verdicts.assetId, ids), inList(verdicts.datasetId, ids)),
          unindexed(verdicts.removable),
        ),
      )
      .all();
    for (const { id } of covered) exemptions.set(id, { protection });
    for (const id of readByRoutines(wholeOf(catalog), ids))
      if (!exemptions.has(id)) exemptions.set(id, { ground: "has-view" });
  }

  for (const [id, ground] of withRequiredParents(catalog, exemptions.keys())) {
    if (ground !== "unread") exemptions.set(id, { ...exemptions.get(id), ground });
  }
  return exemptions;
}

/** The unused assets that the routines among these assets, or in these datasets, read, also through other routines. */
function readByRoutines(catalog: Catalog, ids: number[]): number[] {
  const routinesWhere = (condition?: SQL) =>
    catalog.db
      .select({ id: assets.id })
      .from(assets)
      .where(and(condition, eq(unindexed(assets.kind), "routine")))
      .all()
      .map(({ id }) => id);
  const routines = new Set(routinesWhere(or(inList(assets.id, ids), inList(assets.datasetId, ids))));
  const read = new Set<number>();
  for (const routine of routines) {
    const parents = derivedEdgesOf(catalog, [routine], "up").map(({ from }) => from);
    for (const id of routinesWhere(inList(assets.id, parents))) routines.add(id);
    for (const id of parents) read.add(id);
  }
  return [...read].filter((id) => storedVerdict(catalog, id)?.removable);
}

/**
 * These assets and the candidates that they are built from, each with the reason why it would be kept along with them.
 */
export function withRequiredParents({ db }: Catalog, ids: Iterable<number>): Map<number, Ground> {
  const roots = new Map([...ids].map((id): [number, Ground] => [id, "unread"]));
  return propagateNeed(roots, (id) => statements(db).needs.all({ childId: id }));
}

export function storedVerdict({ db }: Catalog, id: number) {
  return statements(db).verdict.get({ assetId: id });
}

export function storedVerdicts({ db }: Catalog, ids: number[]) {
  const rows = db.select().from(verdicts).where(inList(verdicts.assetId, ids)).all();
  return new Map(rows.map((row) => [row.assetId, row]));
}

/** Pass `exemptions` when asking about many assets. */
export function currentVerdictOf(catalog: Catalog, assetId: number, exemptions?: Exemptions): Standing {
  const stored = storedVerdict(catalog, assetId);
  return standingOf(stored, exemptions ?? (stored?.removable ? readExemptions(catalog) : new Map()));
}

export function standingOf(
  stored: typeof verdicts.$inferSelect | undefined,
  exemptions: Exemptions,
): Standing {
  const exemption = stored?.removable ? exemptions.get(stored.assetId) : undefined;
  const ground = exemption?.ground ?? (stored?.ground as Ground | undefined) ?? "not-seen";
  return {
    verdict: verdictOn(ground),
    candidate: Boolean(stored?.removable) && !exemption,
    reason: GROUNDS[ground][1],
    protection: exemption?.protection ?? null,
    monthlyCost: stored?.cost ?? 0,
  };
}
