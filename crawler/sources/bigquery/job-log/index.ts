import type { JobLog, JobLogContext, JobLogRecord } from "#catalog/model/jobs.ts";
import { BigQueryApi } from "../api/api.ts";
import { asFailure, type BigQueryFailure, isTooBig } from "../api/errors.ts";
import { readAuditLog } from "../audit-log/index.ts";
import { adviceOnQuery } from "../problems.ts";
import type { ProjectResolver } from "../projects.ts";
import type { Settings } from "../settings.ts";
import { organizationCoverage, readOrganizationLog } from "./organization-log.ts";
import { readProjectLog } from "./project-log.ts";
import type { LogPlace } from "./queries.ts";
import { locationName } from "./windows.ts";

const projectsOf = (settings: Settings) => [...new Set([...settings.projects, ...settings.jobLog.projects])];

export function liveJobLog(resolve: ProjectResolver): Required<JobLog> {
  return {
    async expected(before, signal) {
      const settings = await resolve(before, signal);
      return { projects: projectsOf(settings), organization: settings.jobLog.organization ?? null };
    },
    async now(context) {
      const settings = await resolve();
      if (!settings.jobLog.enabled) return context.now;
      const api = await BigQueryApi.connect(settings, context);
      const second = await api.clock().finally(() => api.close());
      // BigQuery gives whole seconds, and this machine's clock the rest if it agrees.
      return Math.min(Math.max(context.now, second), second + 1000);
    },
    async *read(context) {
      const settings = await resolve();
      if (!settings.jobLog.enabled) return;
      const api = await BigQueryApi.connect(settings, context);
      try {
        const restarts = new URLSearchParams(context.knownVersion);
        // It grows as the logs are read, since the audit log builds on the others.
        const coverage = [...context.coverage];
        for await (const record of readLogs(api, { ...context, coverage }, restarts)) {
          if (record.type === "checkpoint") coverage.push(...record.covered);
          yield record.type === "checkpoint" ? { ...record, version: String(restarts) } : record;
        }
      } finally {
        api.close();
      }
    },
  };
}

async function* readLogs(
  api: BigQueryApi,
  context: JobLogContext,
  restarts: URLSearchParams,
): AsyncGenerator<JobLogRecord> {
  const { settings } = api;
  const { organization } = settings.jobLog;
  const projects = projectsOf(settings);
  const firstProject = projects[0] as string;
  const readable: LogPlace[] = [];

  // A job runs where its tables are, so these are all the places from which ours can be read.
  for (const location of new Set(context.datasets.map((dataset) => dataset.location))) {
    const readHere: string[] = [];
    for (const project of projects) {
      const subject = `Job log of ${project} in ${locationName(location)}`;
      const explain = explainer(settings, project, `roles/bigquery.resourceViewer on ${project}`);
      const place = { project, location };
      const outcome = yield* attempt(subject, readProjectLog(api, place, context, restarts), explain);
      if (outcome !== "failed") readable.push(place);
      if (outcome === "whole") readHere.push(project);
    }

    if (organization === false) continue;
    // Few crawlers may read this view, so a refusal is reported only if it was configured or has worked before.
    const isExpected = organization || organizationCoverage(context, settings.projects, location).length > 0;
    const explain = explainer(settings, firstProject, "roles/bigquery.resourceViewer on the organization");
    const reading = readOrganizationLog(api, location, context, readHere);
    yield* attempt(`The organization's job log in ${locationName(location)}`, reading, (failure) =>
      isExpected || isTooBig(failure) ? explain(failure) : undefined,
    );
  }

  yield* readAuditLog(api, readable, context);
}

/** A log that cannot be read is a notice: the inventory is whole, and the days stay uncovered. */
async function* attempt(
  subject: string,
  reading: AsyncGenerator<JobLogRecord, boolean>,
  explain: (failure: BigQueryFailure) => string | undefined,
): AsyncGenerator<JobLogRecord, "whole" | "part" | "failed"> {
  const notice = (message: string): JobLogRecord => ({
    type: "problem",
    problem: { subject, message, notice: true },
  });
  try {
    if (yield* reading) return "whole";
  } catch (error) {
    const failure = asFailure(error);
    const message = explain(failure);
    if (message) yield notice(message);
    return isTooBig(failure) ? "part" : "failed";
  }
  yield notice(
    "Its last days are read. The older ones have cost as much as maxBytesBilled or taken an hour, and the next crawl goes on with them.",
  );
  return "part";
}

function explainer(settings: Settings, project: string, role: string) {
  return (failure: BigQueryFailure): string =>
    [
      failure.message,
      adviceOnQuery(failure, settings, project, role),
      "The days that were not read stay uncovered.",
    ]
      .filter(Boolean)
      .join(" ");
}
