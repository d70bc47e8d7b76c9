import { and, eq, inArray, not, type SQL } from "drizzle-orm";
import { encodeFailure } from "#catalog/model/failure.ts";
import { TEST_OUTCOMES, type TestOutcome, type TestResult } from "#catalog/model/health.ts";
import { inList, keyedBy, param, params, preparedFor } from "#db/queries.ts";
import { testResults, tests } from "#db/schema/health.ts";
import type { Catalog } from "../catalog.ts";
import { identifyName } from "../edges/names.ts";

export function removeTests({ db }: Catalog, condition: SQL | undefined): void {
  const ids = db.select({ id: tests.id }).from(tests).where(condition);
  db.delete(testResults).where(inArray(testResults.testId, ids)).run();
  db.delete(tests).where(condition).run();
}

/** For a source that lists all its tests: a deleted test stops failing at once. Call it inside a transaction. */
export function retireOtherTests(catalog: Catalog, source: string, keys: Iterable<string>): void {
  removeTests(catalog, and(eq(tests.source, source), not(inList(tests.key, keys))));
}

type Rank = readonly (number | string)[];

/** Whether `a` is greater at the first place where the two differ. Merging by rank ignores the order of arrival. */
function outranks(a: Rank, b: Rank): boolean {
  const place = a.findIndex((value, index) => value !== b[index]);
  return place >= 0 && (a[place] ?? 0) > (b[place] ?? 0);
}

const LATEST = ["tool", "name", "column", "at", "outcome", "heardAt", "failure"] as const;

const statements = preparedFor((db) => ({
  findTest: db
    .select()
    .from(tests)
    .where(keyedBy(tests, "nameId", "source", "key")),
  createTest: db.insert(tests).values(params("nameId", "source", "key", ...LATEST)),
  updateTest: db
    .update(tests)
    .set(Object.fromEntries(LATEST.map((name) => [name, param(name)])))
    .where(eq(tests.id, param("testId"))),
  findResult: db
    .select()
    .from(testResults)
    .where(keyedBy(testResults, "testId", "at")),
  saveResult: db.$prepare<typeof testResults.$inferSelect>(
    "insert or replace into test_results (test_id, at, outcome, failing_rows) values (@testId, @at, @outcome, @failingRows)",
  ),
}));

const badness = (outcome: TestOutcome) => TEST_OUTCOMES.indexOf(outcome);

/** A skipped test says nothing about the table, so an earlier failure stands. */
const recency = ({ at, outcome, name }: Pick<TestResult, "at" | "outcome" | "name">) => [
  outcome === "skipped" ? 0 : 1,
  at,
  badness(outcome),
  name,
];

/** Of two results at one instant, the worse stays. */
export function storeTestResult(catalog: Catalog, source: string, result: TestResult): void {
  const run = statements(catalog.db);
  const { at, outcome, failingRows = null, column = null } = result;
  const test = {
    ...result,
    column,
    failure: encodeFailure(result.failure),
    source,
    nameId: identifyName(catalog, result.table),
    heardAt: catalog.now(),
  };
  const known = run.findTest.get(test);
  const testId = known?.id ?? Number(run.createTest.run(test).lastInsertRowid);
  if (known && outranks(recency(result), recency(known))) run.updateTest.run({ ...test, testId });

  const twin = run.findResult.get({ testId, at });
  if (
    !twin ||
    outranks([badness(outcome), failingRows ?? -1], [badness(twin.outcome), twin.failingRows ?? -1])
  ) {
    run.saveResult.run({ testId, at, outcome, failingRows });
  }
}
