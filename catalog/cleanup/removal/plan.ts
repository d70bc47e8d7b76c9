import type { VisibleCatalog } from "#catalog/access";
import type { Asset } from "#catalog/model/asset.ts";
import { requireRole } from "#catalog/model/caller.ts";
import type { TableFacts } from "#catalog/model/facts.ts";
import { type DatasetRef, fullName } from "#catalog/model/names.ts";
import { holdsRows, type PlannedDrop, snapshotRefFor } from "#catalog/model/removal.ts";
import { assetsById, type Catalog, crawledColumns, crawledFacts, wholeOf } from "#catalog/store";
import { someOf } from "#catalog/util/format.ts";
import { write } from "#db/write.ts";
import { locationOf } from "../evidence.ts";
import { observer } from "../observation.ts";
import { authorizersFinder, backupExpiry, backupRow, backupsOf, saveBackup } from "./backups.ts";
import type { RemovalOutcome } from "./operation.ts";
import { logAcceptedBlindSpots, type PendingRemoval } from "./readiness.ts";
import { presentTables } from "./tables.ts";

/**
 * Why a SQL script could not restore it completely, as far as a crawl shows. The script's own rehearsal finds the rest.
 */
function whyNotScriptable(
  catalog: Catalog,
  asset: Asset,
  facts: TableFacts,
  authorizers: DatasetRef[],
): string | undefined {
  const { kind, view, external, expiresAt } = facts;
  if (kind === "table") return undefined;
  const columns = crawledColumns(catalog, asset.id);
  const described = columns.filter(({ description }) => description);
  const expiresByDefault = crawledFacts(catalog, asset.datasetId).defaultTableExpirationMs;
  return [
    kind === "snapshot" && "it is a snapshot",
    kind === "view" && !view && "its SQL is not known",
    view?.legacy && "it is in legacy SQL",
    view?.hasPrivacyPolicy && "it has a privacy policy",
    authorizers.length > 0 && `it may be authorized to read ${someOf(authorizers.map(fullName))}`,
    // The DDL that BigQuery gives may lack them, which would bring the columns back unprotected.
    columns.some(({ policyTags }) => policyTags?.length) && "it has policy tags",
    kind === "view" &&
      described.some(({ path }) => path.includes(".")) &&
      "its nested fields have descriptions",
    kind === "materialized-view" && described.length > 0 && "its columns have descriptions",
    external?.hasConnection && "it has a connection, and so may have row access policies",
    kind === "external" && expiresByDefault && !expiresAt && "it would take its dataset's default expiration",
  ].find((reason) => typeof reason === "string");
}

/** Plans the scripts that drop and restore. Their snapshots are recorded, so that Helios can restore from them too. */
export async function planScripts(visible: VisibleCatalog, ready: PendingRemoval[]) {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "admin", "plan removals");
  const drops: PlannedDrop[] = [];
  const leftOut = new Map<number, RemovalOutcome>();
  const observe = observer(catalog);
  const authorizersOf = authorizersFinder(catalog);

  await write(catalog.db, () => {
    for (const removal of ready) {
      const { asset, dependants } = removal;
      const tables = presentTables(catalog, asset);
      const obstacle = tables
        .map(({ facts }) => whyNotScriptable(catalog, asset, facts, authorizersOf(asset)))
        .find(Boolean);
      if (obstacle || dependants.some((id) => leftOut.has(id))) {
        const problem = `A script could not restore ${obstacle ? `it, as ${obstacle}` : "what depends on it"}. Use "helios cleanup apply".`;
        leftOut.set(asset.id, { name: asset.name, problem });
        continue;
      }
      const location = locationOf(catalog, asset) ?? "";
      const expiresAt = backupExpiry(catalog, asset);
      const { projects, needsOrganizationLog } = observe(asset.project, location);
      const observed = { projects, hasOrganizationLog: needsOrganizationLog, until: removal.seenUntil };
      logAcceptedBlindSpots(visible, removal);
      const goFirst = [...assetsById(catalog, dependants).values()].map(({ name }) => name);
      const earlier = new Map(backupsOf(catalog, asset.id).map((backup) => [backup.tableName, backup]));
      for (const table of tables) {
        const { ref, facts } = table;
        const snapshot = holdsRows(facts.kind) ? snapshotRefFor(ref, location, facts.modifiedAt) : undefined;
        drops.push({
          asset: asset.name,
          dependants: goFirst,
          ref,
          facts,
          location,
          snapshot,
          expiresAt,
          observed,
        });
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
