import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { TableRef } from "#catalog/model/names.ts";
import { HOUR } from "#catalog/model/time.ts";
import { isObject, type JsonObject, object, text } from "../../shared/json.ts";
import type { BigQueryApi } from "../api/api.ts";
import { asFailure, BigQueryFailure } from "../api/errors.ts";
import { billingProjectOf } from "../settings.ts";

const LONGEST_POLL_MS = 2_000;

export const tableReferenceOf = ({ project, dataset, table }: TableRef) => ({
  projectId: project,
  datasetId: dataset,
  tableId: table,
});

interface Copy {
  operationType: "SNAPSHOT" | "RESTORE" | "COPY";
  from: TableRef;
  to: TableRef;
  location: string | undefined;
  expiresAt?: number;
}

/** Runs a copy job to its end. It never overwrites, and its label keeps it from counting as a read. */
export async function runCopyJob(api: BigQueryApi, { operationType, from, to, location, expiresAt }: Copy) {
  const jobReference = {
    projectId: billingProjectOf(api.settings, to.project),
    jobId: `helios_${randomUUID()}`,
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

  const copy = {
    operationType,
    sourceTable: tableReferenceOf(from),
    destinationTable: tableReferenceOf(to),
    writeDisposition: "WRITE_EMPTY",
    destinationExpirationTime: expiresAt && new Date(expiresAt).toISOString(),
  };
  const body = { jobReference, configuration: { copy, labels: { helios: "cleanup" } } };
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
  if (errorResult)
    throw new BigQueryFailure(
      "other",
      `The ${operationType.toLowerCase()} job failed: ${text(object(errorResult).message)}`,
    );
}
