import { preparedFor } from "#db/queries.ts";
import type { Catalog } from "../../catalog.ts";
import type { Place } from "../checks/finding.ts";

const touchedBy = preparedFor((db) =>
  db.$client.prepare<[jobId: number], Place>(`
    select distinct project, dataset from lineage_names where id in (
      select name_id from pipeline_runs as runs cross join run_tables on run_id = runs.id where job_id = ?)`),
);

/** A job's name may tell of any dataset that it touches. One that never named a table could be about any. */
export function placesOfJob({ db }: Catalog, jobId: number): Place[] | "any" {
  const places = touchedBy(db).all(jobId);
  return places.length > 0 ? places : "any";
}
