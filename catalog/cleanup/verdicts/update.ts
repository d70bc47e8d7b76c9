import { hash as digest } from "node:crypto";
import { eq, getTableColumns, sql } from "drizzle-orm";
import { type CoverageOf, lastListings } from "#catalog/declared";
import { isRemovable, verdictOn } from "#catalog/model/verdict.ts";
import { type Catalog, inSnapshot } from "#catalog/store";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { param, params, preparedFor } from "#db/queries.ts";
import { candidateLinks, verdicts, verdictTotals } from "#db/schema/cleanup.ts";
import { writeInBatches } from "#db/write.ts";
import { type AssetEvidence, gatherEvidence } from "./gather.ts";
import { groupCandidates } from "./groups.ts";
import { type Dependency, judge } from "./judge.ts";

type Row = typeof verdicts.$inferSelect;

const statements = preparedFor((db) => {
  const assetId = param("assetId");
  const columns = Object.keys(getTableColumns(verdicts)) as (keyof Row)[];
  return {
    storedHash: db.select({ hash: verdicts.hash }).from(verdicts).where(eq(verdicts.assetId, assetId)),
    remove: db.delete(verdicts).where(eq(verdicts.assetId, assetId)).returning(),
    add: db.insert(verdicts).values(params(...columns)),
    unlink: db.delete(candidateLinks).where(eq(candidateLinks.childId, assetId)),
    link: db
      .insert(candidateLinks)
      .values({ childId: assetId, parentId: param("parent"), ground: param("ground") })
      .onConflictDoNothing(),
    addToTotals: db
      .insert(verdictTotals)
      .values(params("datasetId", "verdict", "assetCount", "cost"))
      .onConflictDoUpdate({
        target: [verdictTotals.datasetId, verdictTotals.verdict],
        set: { assetCount: sql`asset_count + excluded.asset_count`, cost: sql`cost + excluded.cost` },
      }),
  };
});

/** Judges every asset anew and stores what changed. Without `coverageOf`, no table is known to be absent. */
export async function updateVerdicts(
  catalog: Catalog,
  coverageOf: CoverageOf = async () => undefined,
): Promise<void> {
  const listedAt = await lastListings(catalog, coverageOf);
  const evidenceById = inSnapshot(catalog, () => gatherEvidence(catalog, listedAt));
  const judgements = judge(evidenceById);
  for (const [id, { isRoutine }] of evidenceById) if (isRoutine) evidenceById.delete(id);
  const removable = new Map(
    [...evidenceById].filter(([id]) => isRemovable(verdictOn(judgements.get(id)?.ground ?? "not-seen"))),
  );
  const linksOf = (id: number) =>
    (removable.get(id)?.needs ?? []).filter(({ parent }) => removable.has(parent));
  const groups = groupCandidates(removable, linksOf);

  function rowOf(assetId: number, evidence: AssetEvidence): Row {
    const { ground = "not-seen", onlyRefreshed = false } = judgements.get(assetId) ?? {};
    const { datasetId, knownSince, lastUseDay, expiresAt, storageCost, cost } = evidence;
    const group = groups.get(assetId);
    const row = {
      assetId,
      datasetId,
      ground,
      onlyRefreshed,
      knownSince,
      expiresAt,
      storageCost,
      cost,
      verdict: verdictOn(ground),
      removable: removable.has(assetId),
      lastUseDay: lastUseDay === null ? null : dayOf(lastUseDay * DAY),
      groupKind: group?.kind ?? null,
      groupId: group?.id ?? null,
    };
    return { ...row, hash: digest("sha1", JSON.stringify([row, linksOf(assetId)]), "base64url") };
  }

  const { db } = catalog;
  const gone = db
    .select({ id: verdicts.assetId })
    .from(verdicts)
    .all()
    .filter(({ id }) => !evidenceById.has(id));
  await writeInBatches(db, gone, ({ id }) => forget(catalog, id));
  // Assets that have ceased to be candidates come first, in case the process dies half way.
  const ids = [...evidenceById.keys()].sort((a, b) => Number(removable.has(a)) - Number(removable.has(b)));
  await writeInBatches(db, ids, (id) =>
    store(catalog, rowOf(id, evidenceById.get(id) as AssetEvidence), linksOf(id)),
  );
}

function store(catalog: Catalog, row: Row, links: Dependency[]): void {
  const { storedHash, add, link, addToTotals } = statements(catalog.db);
  const { assetId } = row;
  if (storedHash.get({ assetId })?.hash === row.hash) return;
  forget(catalog, assetId);
  add.run(row);
  addToTotals.run({ ...row, assetCount: 1 });
  for (const support of links) link.run({ assetId, ...support });
}

function forget({ db }: Catalog, assetId: number): void {
  const { remove, unlink, addToTotals } = statements(db);
  const row = remove.get({ assetId });
  if (!row) return;
  addToTotals.run({ ...row, assetCount: -1, cost: -row.cost });
  unlink.run({ assetId });
}
