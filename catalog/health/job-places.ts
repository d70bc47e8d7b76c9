// A job's name may reveal any dataset that it has touched. A job that never named a table could concern any dataset.

import { type SQL, sql } from "drizzle-orm";
import { hiddenByName, isRestrictedFromAny, type VisibleCatalog } from "#catalog/access";
import type { Catalog } from "#catalog/store";
import { inList, keyedBy, preparedFor } from "#db/queries.ts";
import { jobPlaces, pipelineJobs } from "#db/schema/health.ts";
import type { Place } from "./checks/finding.ts";

const placeFields = { project: jobPlaces.project, dataset: jobPlaces.dataset };

const statements = preparedFor((db) => ({
  ofJob: db.select(placeFields).from(jobPlaces).where(keyedBy(jobPlaces, "jobId")),
  all: db.selectDistinct(placeFields).from(jobPlaces),
}));

export function placesOfJob({ db }: Catalog, jobId: number): Place[] | "any" {
  const places = statements(db).ofJob.all({ jobId });
  return places.length > 0 ? places : "any";
}

/** A condition on `pipeline_jobs`. */
export function jobsVisibleTo(catalog: VisibleCatalog): SQL | undefined {
  if (!isRestrictedFromAny(catalog)) return undefined;
  const isHidden = hiddenByName(catalog);
  const visible = statements(catalog.db)
    .all.all()
    .filter((place) => !isHidden(place));
  const isVisible = inList(
    sql`project || ' ' || dataset`,
    visible.map(({ project, dataset }) => `${project} ${dataset}`),
  );
  return sql`(select min(${isVisible}) from ${jobPlaces} where job_id = ${pipelineJobs.id})`;
}
