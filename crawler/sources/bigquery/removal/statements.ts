// The DDL that both `apply` and the scripts use. A copy job could not set a partition expiration, and gives a
// snapshot its dataset's key in place of the table's.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { TableFacts } from "#catalog/model/facts.ts";
import { fullName, type Ref, type TableRef } from "#catalog/model/names.ts";
import { quoteName } from "#catalog/model/quoting.ts";
import { HOUR } from "#catalog/util/time.ts";
import { isObject, type JsonObject, object, text } from "../../shared/json.ts";
import type { BigQueryApi } from "../api/api.ts";
import { asFailure, BigQueryFailure } from "../api/errors.ts";
import { billingProjectOf } from "../settings.ts";

const LONGEST_POLL_MS = 2_000;

/**
 * For a new table that is partitioned by time. It would otherwise take its dataset's default, even if given
 * NULL, and lose its older partitions at once. Its own expiration is set afterwards.
 */
export const KEEP_PARTITIONS = "partition_expiration_days = 100000";

export const sqlName = (ref: Ref): string => quoteName(fullName(ref));

export const schemaView = (ref: Ref, view: string): string =>
  `${sqlName({ ...ref, table: undefined })}.INFORMATION_SCHEMA.${view}`;

/** A chain of clones and snapshots ends at three, so a clone, as every restored table is, comes back as a full copy. */
export const restoreVerbOf = ({ kind, copyOf }: TableFacts) =>
  kind === "table" && copyOf ? "COPY" : "CLONE";

export function cloneStatement(
  kind: "TABLE" | "SNAPSHOT TABLE",
  from: TableRef,
  to: TableRef,
  options: string[],
  verb = "CLONE",
): string {
  const clone = `CREATE ${kind} ${sqlName(to)}\n  ${verb} ${sqlName(from)}`;
  return options.length > 0 ? `${clone}\n  OPTIONS (${options.join(", ")})` : clone;
}

/** Runs SQL once, however often the call is retried. Its label keeps it from counting as a read. */
export async function runStatement(
  api: BigQueryApi,
  { project, location }: { project: string; location: string | undefined },
  sql: string,
): Promise<void> {
  const jobReference = {
    projectId: billingProjectOf(api.settings, project),
    jobId: `helios_cleanup_${randomUUID()}`,
    location,
  };
  const accepts = (job: JsonObject) => isObject(job.status);
  const poll = () =>
    api.call({
      method: "jobs.get",
      path: [jobReference.projectId, "jobs", jobReference.jobId],
      query: { location },
      accepts,
    });

  const configuration = { query: { query: sql, useLegacySql: false }, labels: { helios: "cleanup" } };
  const body = { jobReference, configuration };
  let job = await api
    .call({ method: "jobs.insert", verb: "POST", path: [jobReference.projectId, "jobs"], body, accepts })
    // A retry of an insert that did arrive finds its own job.
    .catch((error) => (asFailure(error).answer.status === 409 ? poll() : Promise.reject(error)));

  const deadline = performance.now() + HOUR;
  for (let pause = 50; object(job.status).state !== "DONE"; pause = Math.min(2 * pause, LONGEST_POLL_MS)) {
    if (performance.now() > deadline)
      throw new BigQueryFailure("other", `Job ${jobReference.jobId} did not finish within an hour`);
    await sleep(pause);
    job = await poll();
  }
  const { errorResult } = object(job.status);
  if (errorResult) throw new BigQueryFailure("other", `A job failed: ${text(object(errorResult).message)}`);
}
