import { desc, eq, sql } from "drizzle-orm";
import { resolveAsset, shownFailure, type VisibleCatalog } from "#catalog/access";
import type { ReportingTool } from "#catalog/model/tools/registry.ts";
import { keyedBy, param, preparedFor } from "#db/queries.ts";
import { freshnessResults, testResults, tests } from "#db/schema/health.ts";
import { lineageNodes } from "#db/schema/lineage.ts";
import { listAlerts } from "./alerts/list.ts";
import { describeCadence } from "./checks/cadence.ts";
import { limitOf } from "./checks/declared-freshness.ts";
import { cadencesOf } from "./checks/write-history.ts";
import { HISTORY_SHOWN, listPipelines } from "./pipelines.ts";

const TESTS_SHOWN = 500;
const JOBS_SHOWN = 20;

const statements = preparedFor((db) => {
  const ofAsset = eq(lineageNodes.node, param("id"));
  const { id, name, column, at, outcome, failure } = tests;
  const tool = sql<ReportingTool>`${tests.tool}`;
  return {
    tests: db
      .select({ id, tool, name, column, at, outcome, failure })
      .from(lineageNodes)
      .innerJoin(tests, eq(tests.nameId, lineageNodes.nameId))
      .where(ofAsset)
      .orderBy(sql`instr('failed errored warned passed skipped', ${outcome})`, column, name),
    results: db
      .select({ at: testResults.at, outcome: testResults.outcome, failingRows: testResults.failingRows })
      .from(testResults)
      .where(keyedBy(testResults, "testId"))
      .orderBy(desc(testResults.at))
      .limit(HISTORY_SHOWN),
    checks: db
      .select({
        at: freshnessResults.at,
        loadedAt: freshnessResults.loadedAt,
        outcome: freshnessResults.outcome,
      })
      .from(lineageNodes)
      .innerJoin(freshnessResults, eq(freshnessResults.nameId, lineageNodes.nameId))
      .where(ofAsset)
      .orderBy(desc(freshnessResults.at))
      .limit(HISTORY_SHOWN),
  };
});

/** An asset's alerts and freshness, its tests (worst first) and the jobs that write it, each with its history. */
export function readQuality(catalog: VisibleCatalog, name: string) {
  const read = statements(catalog.db);
  const { id, modifiedAt } = resolveAsset(catalog, name);
  const alertsIn = (state: "open" | "resolved") => listAlerts(catalog, { state, node: id, limit: 10 }).items;
  const cadence = cadencesOf(catalog, [id]).get(id);
  const allTests = read.tests.all({ id });
  return {
    alerts: alertsIn("open"),
    resolvedAlerts: alertsIn("resolved"),
    freshness: {
      modifiedAt,
      limit: limitOf(catalog, id) ?? null,
      rhythm: cadence ? describeCadence(cadence) : null,
      checks: read.checks.all({ id }),
    },
    testCount: allTests.length,
    tests: allTests.slice(0, TESTS_SHOWN).map((test) => ({
      ...test,
      failure: shownFailure(catalog, test.failure),
      results: read.results.all({ testId: test.id }),
    })),
    jobs: listPipelines(catalog, { assetId: id, limit: JOBS_SHOWN }).items,
  };
}

export type Quality = ReturnType<typeof readQuality>;
