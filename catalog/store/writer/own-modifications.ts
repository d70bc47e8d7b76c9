// BigQuery moves `lastModifiedTime` when only metadata is written, which would make a stale table look fresh.
import { fullName, type Ref } from "#catalog/model/names.ts";
import { keyedBy, preparedFor } from "#db/queries.ts";
import { ownModifications } from "#db/schema/write-back.ts";
import type { Catalog } from "../catalog.ts";

const statements = preparedFor((db) => ({
  find: db
    .select()
    .from(ownModifications)
    .where(keyedBy(ownModifications, "target", "stampedAt")),
}));

function lastChangeByOthers({ db }: Catalog, ref: Ref, stampedAt: number): number {
  return statements(db).find.get({ target: fullName(ref), stampedAt })?.modifiedAt ?? stampedAt;
}

/** Call inside a transaction, after a write of metadata that moved the source's time. */
export function noteOwnModification(
  catalog: Catalog,
  ref: Ref,
  { from, to }: { from: number; to: number },
): void {
  catalog.db
    .insert(ownModifications)
    .values({ target: fullName(ref), stampedAt: to, modifiedAt: lastChangeByOthers(catalog, ref, from) })
    .onConflictDoNothing()
    .run();
}

/** Crawled facts with the time that they would show if Helios had written nothing. */
export function withoutOwnModification<F extends { modifiedAt?: number }>(
  catalog: Catalog,
  ref: Ref,
  facts: F,
): F {
  if (facts.modifiedAt === undefined) return facts;
  return { ...facts, modifiedAt: lastChangeByOthers(catalog, ref, facts.modifiedAt) };
}
