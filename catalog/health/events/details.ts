import { hash as digest } from "node:crypto";
import { eq } from "drizzle-orm";
import type { JobDetails } from "#catalog/model/lineage-event.ts";
import type { Catalog } from "#catalog/store";
import { param, params, preparedFor } from "#db/queries.ts";
import { pipelineRuns, runDetails } from "#db/schema/health.ts";

const statements = preparedFor((db) => ({
  read: db
    .select({ details: runDetails.details })
    .from(pipelineRuns)
    .innerJoin(runDetails, eq(runDetails.hash, pipelineRuns.detailsHash))
    .where(eq(pipelineRuns.id, param("runId")))
    .prepare(),
  save: db.insert(runDetails).values(params("hash", "details")).onConflictDoNothing().prepare(),
  point: db.$prepare<[string, number]>("update pipeline_runs set details_hash = ? where id = ?"),
}));

export function detailsOfRun({ db }: Catalog, runId: number): JobDetails {
  return (statements(db).read.get({ runId })?.details ?? { links: [] }) as JobDetails;
}

/** The result is the same in whichever order they come. */
export function mergeDetails(...parts: JobDetails[]): JobDetails {
  const links = new Set(parts.flatMap((part) => part.links.map((link) => JSON.stringify(link))));
  const texts = parts.flatMap(({ sql }) => sql ?? []);
  return { links: [...links].sort().map((link) => JSON.parse(link)), sql: texts.sort().at(-1) };
}

export function addRunDetails(catalog: Catalog, runId: number, added: JobDetails): void {
  if (added.links.length === 0 && added.sql === undefined) return;
  const details = mergeDetails(detailsOfRun(catalog, runId), added);
  const hash = digest("sha1", JSON.stringify(details), "base64url");
  statements(catalog.db).save.run({ hash, details });
  statements(catalog.db).point.run(hash, runId);
}
