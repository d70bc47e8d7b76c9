import { decodeFailure, type Failure } from "#catalog/model/failure.ts";
import { isRestrictedFromAny, type VisibleCatalog } from "./visibility.ts";

/** A UUID, or an id that one of BigQuery's clients made up. */
const GENERATED_ID = /^(bqjob_r|job_|script_job_|scheduled_query_|dataform-gcp-)?[\da-f_-]+$/i;

/** Airflow, for one, names a job after its task, which may be named after a table that the caller must not know of. */
export function shownFailure(catalog: VisibleCatalog, stored: string | null): Failure | null {
  const failure = decodeFailure(stored);
  if (!failure?.runId || GENERATED_ID.test(failure.runId) || !isRestrictedFromAny(catalog)) return failure;
  return { error: failure.error, runId: null, url: null };
}
