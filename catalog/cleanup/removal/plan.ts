import { write } from "#db/write.ts";
import { type Caller, requireRole } from "../../access/caller.ts";
import type { Catalog } from "../../catalog.ts";
import { crawledColumns } from "../../inventory/assets.ts";
import type { Asset } from "../../model/asset.ts";
import type { TableFacts } from "../../model/facts.ts";
import { holdsRows, type PlannedDrop, snapshotRefFor } from "../../model/removal.ts";
import { locationOf } from "../evidence.ts";
import { observer } from "../observation.ts";
import { backupExpiry, backupRow, backupsOf, saveBackup } from "./backups.ts";
import type { Outcome } from "./operation.ts";
import { logAcceptedBlindSpots, type PendingRemoval } from "./readiness.ts";
import { presentTables } from "./tables.ts";

function canSqlRestore(catalog: Catalog, { id }: Asset, { kind, view }: TableFacts): boolean {
  if (kind === "view") return view !== undefined && !view.legacy;
  // The DDL that BigQuery gives may lack policy tags, which would bring the columns back unprotected.
  if (kind === "external") return !crawledColumns(catalog, id).some(({ policyTags }) => policyTags?.length);
  return kind !== "snapshot";
}

/** What scripts can drop and put back. Their snapshots are noted, so that Helios can restore from them too. */
export async function planScripts(catalog: Catalog, caller: Caller, ready: PendingRemoval[]) {
  requireRole(caller, "admin", "plan removals");
  const drops: PlannedDrop[] = [];
  const leftOut = new Map<number, Outcome>();
  const observe = observer(catalog);

  await write(catalog.db, () => {
    for (const removal of ready) {
      const { asset, dependants } = removal;
      const tables = presentTables(catalog, asset);
      const isScriptable = tables.every(({ facts }) => canSqlRestore(catalog, asset, facts));
      if (!isScriptable || dependants.some((id) => leftOut.has(id))) {
        leftOut.set(asset.id, {
          name: asset.name,
          problem: `A script could not restore ${isScriptable ? "what depends on it" : "it"}. Use "helios cleanup apply".`,
        });
        continue;
      }
      const location = locationOf(catalog, asset) ?? "";
      const expiresAt = backupExpiry(catalog, asset);
      const { projects, needsOrganizationLog } = observe(asset.project, location);
      const observed = { projects, hasOrganizationLog: needsOrganizationLog, until: removal.seenUntil };
      logAcceptedBlindSpots(catalog, caller, removal);
      const earlier = new Map(backupsOf(catalog, asset.id).map((backup) => [backup.tableName, backup]));
      for (const table of tables) {
        const { ref, facts } = table;
        const snapshot = holdsRows(facts.kind) ? snapshotRefFor(ref, location, facts.modifiedAt) : undefined;
        drops.push({ asset: asset.name, ref, facts, location, snapshot, expiresAt, observed });
        // A backup that `apply` made holds more than a script's, unless the table has changed since.
        const backup = earlier.get(ref.table);
        const isCurrent = snapshot ? backup?.snapshotTable === snapshot.table : backup?.step === "backed-up";
        if (backup?.definition && isCurrent) continue;
        saveBackup(catalog, {
          ...backupRow(asset.id, table, snapshot, expiresAt),
          step: "scripted",
          definition: null,
        });
      }
    }
  });
  return { drops, leftOut: [...leftOut.values()] };
}
