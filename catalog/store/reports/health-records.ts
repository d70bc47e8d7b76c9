import { eq, sql } from "drizzle-orm";
import { encodeFailure } from "#catalog/model/failure.ts";
import type { FreshnessLimit, FreshnessResult, HealthRecord } from "#catalog/model/health.ts";
import { params, preparedFor } from "#db/queries.ts";
import { freshnessLimits, freshnessResults } from "#db/schema/health.ts";
import type { Catalog } from "../catalog.ts";
import { identifyName } from "../edges/names.ts";
import { storeRunReport } from "./runs.ts";
import { storeTestResult } from "./tests.ts";

const statements = preparedFor((db) => ({
  addResult: db
    .insert(freshnessResults)
    .values(params("nameId", "at", "source", "loadedAt", "outcome", "failure"))
    .onConflictDoNothing(),
  addLimit: db
    .insert(freshnessLimits)
    .values(params("nameId", "source", "warnAfter", "errorAfter"))
    .onConflictDoUpdate({
      target: [freshnessLimits.nameId, freshnessLimits.source],
      set: {
        warnAfter: sql`coalesce(min(warn_after, excluded.warn_after), warn_after, excluded.warn_after)`,
        errorAfter: sql`coalesce(min(error_after, excluded.error_after), error_after, excluded.error_after)`,
      },
    }),
}));

function storeFreshnessResult(catalog: Catalog, source: string, result: FreshnessResult): void {
  const { table, at, outcome, loadedAt = null } = result;
  statements(catalog.db).addResult.run({
    nameId: identifyName(catalog, table),
    at,
    source,
    loadedAt,
    outcome,
    failure: encodeFailure(result.failure),
  });
}

/** The one way in for results and runs; call it inside a transaction. Repeats and order change nothing. */
export function storeHealthRecord(catalog: Catalog, source: string, record: HealthRecord): void {
  if (record.type === "test-result") storeTestResult(catalog, source, record);
  else if (record.type === "run") storeRunReport(catalog, source, record);
  else storeFreshnessResult(catalog, source, record);
}

/** Makes `limits` all that the source declares; call it inside a transaction. Of two, the stricter counts. */
export function replaceFreshnessLimits(catalog: Catalog, source: string, limits: FreshnessLimit[]): void {
  catalog.db.delete(freshnessLimits).where(eq(freshnessLimits.source, source)).run();
  for (const { table, warnAfter = null, errorAfter = null } of limits) {
    statements(catalog.db).addLimit.run({
      nameId: identifyName(catalog, table),
      source,
      warnAfter,
      errorAfter,
    });
  }
}
