import type { VisibleCatalog } from "#catalog/access";
import { requireRole } from "#catalog/model/caller.ts";
import { type DatasetRef, fullName } from "#catalog/model/names.ts";
import { holdsRows, type Remover, snapshotRefFor } from "#catalog/model/removal.ts";
import { type Catalog, commitEdits, labelRulesOf, wholeOf, withoutOwnModification } from "#catalog/store";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { HOUR } from "#catalog/util/time.ts";
import { write } from "#db/write.ts";
import { caseOf } from "../cases.ts";
import { currentVerdictOf } from "../current-verdict.ts";
import { locationOf } from "../evidence.ts";
import { authorizersFinder, backupExpiry, backupRow, saveBackup } from "./backups.ts";
import { markRemoved } from "./follow-up.ts";
import { forEachTable, type RemovalOutcome, type Removers, withRemovalLock } from "./operation.ts";
import { logAcceptedBlindSpots, type PendingRemoval } from "./readiness.ts";
import { type PhysicalTable, presentTables } from "./tables.ts";

/**
 * Removes what is ready, in the given order. If one asset fails, only the assets that it depends on are kept with it.
 */
export function applyRemovals(
  catalog: VisibleCatalog,
  ready: PendingRemoval[],
  removers: Removers,
  onOutcome?: (outcome: RemovalOutcome) => void,
): Promise<RemovalOutcome[]> {
  requireRole(catalog.caller, "admin", "remove tables");
  return withRemovalLock(catalog, async () => {
    const authorizersOf = authorizersFinder(catalog);
    const failed = new Set<number>();
    const outcomes: RemovalOutcome[] = [];
    for (const removal of ready) {
      const outcome: RemovalOutcome = { name: removal.asset.name };
      try {
        if (removal.dependants.some((id) => failed.has(id)))
          throw new HeliosError("conflict", "Something that depends on it could not be removed.");
        await remove(catalog, removal, removers, authorizersOf(removal.asset));
      } catch (error) {
        failed.add(removal.asset.id);
        outcome.problem = messageOf(error);
      }
      outcomes.push(outcome);
      onOutcome?.(outcome);
    }
    return outcomes;
  });
}

/** A family goes whole: no shard is dropped until every one is backed up. */
async function remove(
  visible: VisibleCatalog,
  removal: PendingRemoval,
  removers: Removers,
  authorizers: DatasetRef[],
): Promise<void> {
  const catalog = wholeOf(visible);
  const { asset, decision, seenUntil } = removal;
  // Confirming and backing up take time, and reads made meanwhile were not checked.
  const requireFreshLogs = () => {
    if (catalog.now() - seenUntil > HOUR)
      throw new HeliosError(
        "stale",
        "The logs that cleared it are over an hour old. Run this command again.",
      );
  };
  const requireStillWanted = () => {
    if (
      caseOf(catalog, asset.id).revision === decision.revision &&
      currentVerdictOf(catalog, asset.id).candidate
    )
      return;
    throw new HeliosError("stale", "Its decision or its verdict changed while this command ran.");
  };
  const place = {
    assetId: asset.id,
    location: locationOf(catalog, asset) ?? "",
    expiresAt: backupExpiry(catalog, asset),
    authorizers,
  };

  requireFreshLogs();
  requireStillWanted();
  const backedUp = await forEachTable(presentTables(catalog, asset, removers.has), async (table) => {
    const remover = await removers.open(table.source);
    return { table, remover, backup: await backUp(catalog, remover, table, place) };
  });
  requireFreshLogs();
  await write(catalog.db, () => logAcceptedBlindSpots(visible, removal));
  let dropped = 0;
  await forEachTable(backedUp, async ({ table, remover, backup }) => {
    if (!backup) return;
    requireStillWanted();
    await remover.drop(table.ref, backup.definition);
    dropped++;
    await write(catalog.db, () => saveBackup(catalog, { ...backup, step: "dropped" }));
  }).catch((cause) => {
    if (dropped === 0 || asset.kind !== "family") throw cause;
    throw new HeliosError(
      "conflict",
      `${messageOf(cause)} It has lost ${dropped} of its ${backedUp.length} shards already. Run this again to drop the rest, or "helios cleanup restore" to undo it.`,
      { cause },
    );
  });
  await commitEdits(catalog, () => {
    // A crawl may have noticed first.
    if (caseOf(catalog, asset.id).state !== "removed") markRemoved(catalog, decision, visible.caller.id);
  });
}

interface Place {
  assetId: number;
  location: string;
  expiresAt: number;
  authorizers: DatasetRef[];
}

/** Returns nothing for a table that is already gone, and leaves its earlier backup as it is. */
async function backUp(
  catalog: Catalog,
  remover: Remover,
  table: PhysicalTable,
  { assetId, location, expiresAt, authorizers }: Place,
) {
  const live = await remover.inspect(table.ref);
  if (!live) return undefined;
  if (labelRulesOf(catalog).read(live.facts.labels).hold)
    throw new HeliosError("conflict", `${fullName(table.ref)} has been labelled with a legal hold.`);
  const facts = withoutOwnModification(catalog, table.ref, live.facts);
  const isSame =
    facts.createdAt === table.facts.createdAt &&
    (facts.modifiedAt === table.facts.modifiedAt || facts.kind === "materialized-view");
  if (facts.streaming || !isSame)
    throw new HeliosError("conflict", `${fullName(table.ref)} has changed since it was crawled.`);

  const snapshot = holdsRows(facts.kind) ? snapshotRefFor(table.ref, location, facts.modifiedAt) : undefined;
  const definition = await remover.backUp(
    table.ref,
    live.definition,
    snapshot && { ref: snapshot, location, expiresAt },
    authorizers,
  );
  const backup = {
    ...backupRow(assetId, table, snapshot, expiresAt),
    definition,
    step: "backed-up",
  } as const;
  await write(catalog.db, () => saveBackup(catalog, backup));
  return backup;
}
