import { eq } from "drizzle-orm";
import { param, preparedFor } from "#db/queries.ts";
import { runTables } from "#db/schema/health.ts";
import { lineageNames } from "#db/schema/lineage.ts";
import type { Catalog } from "../catalog.ts";
import { type LineageName, nameFields } from "../edges/names.ts";

const ofRun = preparedFor((db) =>
  db
    .select({ role: runTables.role, name: nameFields })
    .from(runTables)
    .innerJoin(lineageNames, eq(lineageNames.id, runTables.nameId))
    .where(eq(runTables.runId, param("runId")))
    .orderBy(lineageNames.project, lineageNames.dataset, lineageNames.tableName, lineageNames.namespace)
    .prepare(),
);

export function tablesOfRun(
  { db }: Catalog,
  runId: number,
): { inputs: LineageName[]; outputs: LineageName[] } {
  const rows = ofRun(db).all({ runId });
  const withRole = (role: string) => rows.filter((row) => row.role === role).map(({ name }) => name);
  return { inputs: withRole("input"), outputs: withRole("output") };
}
