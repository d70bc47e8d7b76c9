import { resolveAsset, type VisibleCatalog } from "#catalog/access";
import type { Asset } from "#catalog/model/asset.ts";
import { requireRole } from "#catalog/model/caller.ts";
import { KEEP_DAYS } from "#catalog/model/decisions.ts";
import { fullName } from "#catalog/model/names.ts";
import { snapshotRefFor, type TableDefinition } from "#catalog/model/removal.ts";
import { type Catalog, commitEdits, wholeOf } from "#catalog/store";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { write } from "#db/write.ts";
import { caseOf, moveCase, openCase } from "../cases.ts";
import { locationOf } from "../evidence.ts";
import { liftDeprecation } from "../review/announce.ts";
import {
  archiveBackupsOf,
  type Backup,
  backupRow,
  backupsOf,
  earlierBackupsOf,
  saveBackup,
  snapshotOf,
} from "./backups.ts";
import { reopenNeededCases } from "./follow-up.ts";
import { forEachTable, type RemovalOutcome, type Removers, withRemovalLock } from "./operation.ts";
import { knownTables, tableRefOf } from "./tables.ts";

interface Restoration extends RemovalOutcome {
  /** How it differs from what was dropped, now that it is back. */
  differences: string[];
  /** Snapshots from the asset's other removals, any of which can be asked for by name. */
  otherSnapshots: string[];
}

/** Restores in the reverse of the order of removal, so that a view finds its tables. */
export function restoreAssets(
  catalog: VisibleCatalog,
  names: string[],
  removers: Removers,
  snapshot?: string,
): Promise<Restoration[]> {
  requireRole(catalog.caller, "admin", "restore tables");
  const revisionOf = ({ id }: Asset) => caseOf(catalog, id).revision;
  const assets = names
    .map((name) => resolveAsset(catalog, name))
    .sort((a, b) => revisionOf(b) - revisionOf(a));
  return withRemovalLock(catalog, async () => {
    const outcomes: Restoration[] = [];
    for (const asset of assets) {
      const otherSnapshots = earlierBackupsOf(catalog, asset.id)
        .map((backup) => snapshotNameOf(asset, backup))
        .filter((name) => name !== snapshot);
      const result = await restore(catalog, asset, removers, snapshot).then(
        (differences) => ({ differences }),
        (error) => ({ differences: [], problem: messageOf(error) }),
      );
      outcomes.push({ name: asset.name, otherSnapshots, ...result });
    }
    return outcomes;
  });
}

const snapshotNameOf = ({ project }: Asset, { snapshotDataset, snapshotTable }: Backup) =>
  `${project}.${snapshotDataset}.${snapshotTable}`;

/** The latest backups, with the snapshot that was asked for in the place of its table's. */
function backupsToRestore(catalog: Catalog, asset: Asset, snapshot: string | undefined): Backup[] {
  const latest = backupsOf(catalog, asset.id);
  const isWanted = (backup: Backup) => snapshotNameOf(asset, backup) === snapshot;
  if (snapshot === undefined || latest.some(isWanted)) return latest;
  const wanted = earlierBackupsOf(catalog, asset.id).find(isWanted);
  if (!wanted) throw new HeliosError("not-found", `Helios knows no snapshot of it named ${snapshot}.`);
  return [
    ...latest.filter(({ tableName }) => tableName !== wanted.tableName),
    { ...wanted, step: "dropped" },
  ];
}

/** A catalog that is older than the removal has no record of it, but can work out the names of its snapshots. */
async function unrecordedBackups(catalog: Catalog, asset: Asset, removers: Removers): Promise<Backup[]> {
  const tables = knownTables(catalog, asset, removers.has).filter(({ source }) => removers.has(source));
  const found = await forEachTable(tables, async (table) => {
    const snapshot = snapshotRefFor(table.ref, locationOf(catalog, asset) ?? "", table.facts.modifiedAt);
    const saved = await (await removers.open(table.source)).inspect(snapshot);
    if (saved?.facts.kind !== "snapshot") return [];
    const row = backupRow(asset.id, table, snapshot, saved.facts.expiresAt ?? 0);
    return { ...row, step: "scripted", definition: null } as const;
  });
  return found.flat();
}

async function restore(
  visible: VisibleCatalog,
  asset: Asset,
  removers: Removers,
  wanted: string | undefined,
): Promise<string[]> {
  const catalog = wholeOf(visible);
  const { caller } = visible;
  const recorded = backupsToRestore(catalog, asset, wanted);
  const backups = recorded.length > 0 ? recorded : await unrecordedBackups(catalog, asset, removers);
  const restored = await forEachTable(backups, (backup) => restoreTable(catalog, asset, backup, removers));
  if (restored.every((differences) => differences === undefined)) {
    // A table that was created again before any crawl looks as if it had never been dropped.
    const [snapshot] = backups.flatMap((backup) => snapshotOf(asset, backup) ?? []);
    if (!snapshot)
      throw new HeliosError("not-found", "Helios holds no backup of a dropped table by this name.");
    throw new HeliosError(
      "conflict",
      `It exists, and would be overwritten. If it was dropped and created again, its backup is ${fullName(snapshot)}.`,
    );
  }

  const differences = backups.flatMap(({ tableName }, index) =>
    (restored[index] ?? []).map((text) => (asset.kind === "family" ? `${tableName}: ${text}` : text)),
  );
  await commitEdits(catalog, () => {
    const now = catalog.now();
    const kept = {
      state: "keep",
      reason: "Restored after its removal.",
      decidedBy: caller.id,
      decidedAt: now,
      until: now + KEEP_DAYS * DAY,
    } as const;
    liftDeprecation(catalog, caseOf(catalog, asset.id), caller.id);
    moveCase(catalog, { ...openCase(asset.id), ...kept }, { action: "restore", actor: caller.id });
    // While anything differs, the backup is kept, and running the command again retries.
    if (differences.length === 0) archiveBackupsOf(catalog, asset.id);
    reopenNeededCases(catalog);
  });
  return differences;
}

/** Returns the differences, or nothing for a table that was never dropped. */
async function restoreTable(
  catalog: Catalog,
  asset: Asset,
  backup: Backup,
  removers: Removers,
): Promise<string[] | undefined> {
  const ref = tableRefOf(asset, backup.tableName);
  const remover = await removers.open(backup.source);
  const snapshot = snapshotOf(asset, backup);

  const present = await remover.inspect(ref);
  if (present && (backup.step === "scripted" || backup.step === "backed-up")) return undefined;
  if (present && backup.step !== "restoring") {
    throw new HeliosError(
      "conflict",
      `${fullName(ref)} exists again, and would be overwritten.${snapshot ? ` Its backup is ${fullName(snapshot)}.` : ""}`,
    );
  }
  if (snapshot && !(await remover.inspect(snapshot))) {
    throw new HeliosError(
      "not-found",
      `Its snapshot ${fullName(snapshot)}, which was to be kept until ${dayOf(backup.expiresAt ?? 0)}, is not there.`,
    );
  }
  await write(catalog.db, () => saveBackup(catalog, { ...backup, step: "restoring" }));
  return remover.restore(ref, (backup.definition as TableDefinition | null) ?? undefined, snapshot);
}
