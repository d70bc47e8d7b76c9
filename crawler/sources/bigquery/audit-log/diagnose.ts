import { ANY } from "#catalog/model/jobs.ts";
import type { DatasetRef } from "#catalog/model/names.ts";
import type { Diagnosis } from "#catalog/model/source.ts";
import { DAY } from "#catalog/util/time.ts";
import type { BigQueryApi } from "../api/api.ts";
import type { LogPlace } from "../job-log/queries.ts";
import { readAuditLog } from "./index.ts";

/** Checks both ends of the four weeks as cleanup does, which tests the role, the filters and the retention. */
export async function diagnoseAuditLog(
  api: BigQueryApi,
  places: LogPlace[],
  datasets: (DatasetRef & { location: string })[],
): Promise<Diagnosis[]> {
  const now = Date.now();
  const projects = [...new Set(datasets.map(({ project }) => project))];
  const middle = { log: "audit", location: ANY, from: now - 27 * DAY, to: now - DAY } as const;
  const records = readAuditLog(api, places, {
    datasets,
    now,
    coverage: projects.map((project) => ({ ...middle, project })),
    isSweep: false,
    operator: { keyFile: api.settings.keyFile },
    meter: api.meter,
    signal: new AbortController().signal,
  });
  const faults: Diagnosis[] = [];
  for await (const record of records) {
    if (record.type !== "problem") continue;
    const { subject, message } = record.problem;
    faults.push({ subject, outcome: "warning", message });
  }
  if (faults.length > 0 || projects.length === 0) return faults;
  return [{ subject: "Audit log", outcome: "ok", message: "It shows the reads that the job logs know." }];
}
