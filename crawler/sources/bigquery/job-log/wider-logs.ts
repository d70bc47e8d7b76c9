// Logs that show reads which the projects' own do not. Neither has the text of a query.
import type { CoveredSpan, Job, JobLogContext, JobLogRecord, Span } from "#catalog/model/jobs.ts";
import { ANY } from "#catalog/model/jobs.ts";
import { fullName } from "#catalog/model/names.ts";
import { text } from "../../shared/json.ts";
import type { BigQueryApi } from "../api/api.ts";
import { auditExtentQuery, auditQuery, organizationQuery } from "./queries.ts";
import { jobOf, timeOf } from "./rows.ts";
import { jsonRows, keptSpan, midnightBefore, readWindows, unreadDays } from "./windows.ts";

const TABLE_RESOURCE = /^projects\/([^/]+)\/datasets\/([^/]+)\/tables\/(.+)$/s;

export const organizationCoverage = ({ coverage }: JobLogContext, location: string): CoveredSpan[] =>
  coverage.filter((span) => span.log === "organization" && span.location === location);

/** Jobs that ran in other projects of the organization than those `alreadyRead`. */
export function readOrganizationLog(
  api: BigQueryApi,
  location: string,
  context: JobLogContext,
  alreadyRead: string[],
): AsyncGenerator<JobLogRecord, boolean> {
  const ours = api.settings.projects;
  const place = { project: ours[0] as string, location };
  return readWindows(api, unreadDays(keptSpan(context.now), organizationCoverage(context, location)), {
    async *jobsIn(window) {
      const sql = organizationQuery(place, window, context.telling, { ours, alreadyRead });
      for await (const row of jsonRows(api, place, sql)) {
        yield jobOf(row, { log: "organization", project: text(row.project_id) ?? "", location });
      }
    },
    coveredBy: (window) => [{ log: "organization", project: ANY, location, ...window }],
  });
}

/** Reads through the Storage Read API or by listing rows, and by jobs outside the projects `alreadyRead`. */
export async function* readAuditLog(
  api: BigQueryApi,
  table: string,
  context: JobLogContext,
  alreadyRead: string[],
): AsyncGenerator<JobLogRecord, boolean> {
  const { projects } = api.settings;
  const rowsOf = (sql: string) => jsonRows(api, { project: projects[0] as string }, sql);
  const stored = context.coverage.filter(({ log, project }) => log === "audit" && projects.includes(project));
  const span = unreadDays(keptSpan(context.now), stored).at(-1) as Span;

  // A sink holds nothing from before it was set up, or from a project that it does not take in.
  const received: CoveredSpan[] = [];
  for await (const row of rowsOf(auditExtentQuery(table, span))) {
    const [project = "", from, to] = [
      text(row.project_id),
      timeOf(row.first_time),
      timeOf(row.last_time),
    ] as const;
    if (projects.includes(project) && from && to)
      received.push({ log: "audit", project, location: ANY, from, to: to + 1 });
  }
  if (received.length === 0) return true;

  const locations = new Map(context.datasets.map((dataset) => [fullName(dataset), dataset.location]));
  async function* jobsIn(window: typeof span): AsyncGenerator<Job> {
    for await (const row of rowsOf(auditQuery(table, window, alreadyRead))) {
      const [, project, dataset, tableId] = TABLE_RESOURCE.exec(text(row.resource_name) ?? "") ?? [];
      if (!project || !dataset) continue;
      const referenced_tables = [{ projectId: project, datasetId: dataset, tableId }];
      const location = locations.get(fullName({ project, dataset })) ?? "unknown";
      const job = jobOf(
        { ...row, referenced_tables },
        { log: "audit", project: text(row.project_id) ?? "", location },
      );
      yield row.reason === "JOB" ? job : { ...job, type: "api-read" };
    }
  }
  const from = midnightBefore(Math.min(...received.map((each) => each.from)));
  return yield* readWindows(api, [{ from, to: span.to }], {
    jobsIn,
    coveredBy: (window) =>
      received.map((each) => ({
        ...each,
        from: Math.max(each.from, window.from),
        to: Math.min(each.to, window.to),
      })),
  });
}
