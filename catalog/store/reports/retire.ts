import { and, eq, inArray, not, type SQL } from "drizzle-orm";
import { inList } from "#db/queries.ts";
import { testResults, tests } from "#db/schema/health.ts";
import type { Catalog } from "../catalog.ts";

export function removeTests({ db }: Catalog, condition: SQL | undefined): void {
  const ids = db.select({ id: tests.id }).from(tests).where(condition);
  db.delete(testResults).where(inArray(testResults.testId, ids)).run();
  db.delete(tests).where(condition).run();
}

/** For a source that lists all its tests: a deleted test stops failing at once. Call it inside a transaction. */
export function retireOtherTests(catalog: Catalog, source: string, keys: Iterable<string>): void {
  removeTests(catalog, and(eq(tests.source, source), not(inList(tests.key, keys))));
}
