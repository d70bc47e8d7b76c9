import { sessions } from "#db/schema/access.ts";
import { searchIndexes } from "#db/schema/search.ts";
import { write } from "#db/write.ts";
import { ADMINISTRATOR } from "../access/caller.ts";
import { changeAccess } from "../access/changes.ts";
import type { Catalog } from "../catalog.ts";
import { followRestrictions } from "../curation/propagation/premises.ts";
import { formatInstant } from "../model/format.ts";
import { saveRules } from "../rules.ts";
import { updateEmbeddedIndex } from "../search/embedded/update.ts";
import { birthOf, type Later, noteOf } from "./later.ts";
import { expireTokens, keepWithdrawals } from "./rewind-access.ts";
import { keepReprieves, restartQuarantines } from "./rewind-cleanup.ts";
import { holdBackDeliveries, keepDeliveries } from "./rewind-messages.ts";
import { keepRemovals } from "./rewind-removals.ts";

interface Rewinding {
  madeAt: number;
  /** Absent where the database that is replaced is lost or unreadable. */
  later: Later | undefined;
  /** The operator vouches that nothing has happened since the backup. */
  exact: boolean;
}

/**
 * Readies an unpacked backup for a world that has moved on: it must not give back access, repeat a message or
 * drop a table that was spared, or forget one that was dropped. Returns what it changed, in words.
 */
export async function rewind(catalog: Catalog, { madeAt, later, exact }: Rewinding): Promise<string[]> {
  const { db } = catalog;
  const notes: string[] = [];
  const isSameCatalog = later?.birth !== undefined && later.birth === birthOf(db);
  // A backup does not take the configuration file back in time, and so not its rules.
  const rules = isSameCatalog && !exact ? later.rules : undefined;
  if (rules) await write(db, () => saveRules(db, rules));
  await changeAccess(catalog, ADMINISTRATOR, `Restored the backup of ${formatInstant(madeAt)}`, () => {
    // Meilisearch holds another time's documents, and positions in the feed will be given out again.
    db.update(searchIndexes).set({ meilisearchPosition: null }).run();
    // Whatever the operator vouches for, these records are the only way back for a dropped table.
    const removed = keepRemovals(catalog, isSameCatalog ? later.removals : [], madeAt);
    notes.push(...noteOf(removed, "later removal", "kept on record"));
    if (exact) return;
    db.delete(sessions).run();
    const changes = isSameCatalog
      ? [
          ...keepWithdrawals(catalog, later),
          ...keepDeliveries(catalog, later),
          ...keepReprieves(catalog, later),
        ]
      : assumeTheWorst(catalog);
    notes.push(...changes);
  });
  await followRestrictions(catalog);
  await updateEmbeddedIndex(catalog);
  return notes;
}

function assumeTheWorst(catalog: Catalog): string[] {
  return [
    "Nothing here tells what happened after the backup. Check roles, teams, restrictions and legal holds.",
    ...expireTokens(catalog),
    ...holdBackDeliveries(catalog),
    ...restartQuarantines(catalog),
    "If nothing did, as when moving to another machine, restore it again with --exact.",
  ];
}
