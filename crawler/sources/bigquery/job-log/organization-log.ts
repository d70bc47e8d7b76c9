// The organization's job log shows reads that the projects' own do not, but has no text of a query.
import { ANY, gapsIn, type JobLogContext, type JobLogRecord, type Span } from "#catalog/model/jobs.ts";
import { text } from "../../shared/json.ts";
import type { BigQueryApi } from "../api/api.ts";
import { organizationQuery } from "./queries.ts";
import { jobOf } from "./rows.ts";
import { jsonRows, readWindows, retainedSpan, unreadDays } from "./windows.ts";

/** The times for which it was read for all of `ours`. Another source's reading left out the jobs on our tables. */
export function organizationCoverage(
  { coverage, now }: JobLogContext,
  ours: string[],
  location: string,
): Span[] {
  const whole = { from: 0, to: now };
  const here = coverage.filter((span) => span.log === "organization" && span.location === location);
  const spansOf = (project: string) => here.filter((span) => [project, ANY].includes(span.project));
  return gapsIn(
    whole,
    ours.flatMap((project) => gapsIn(whole, spansOf(project))),
  );
}

/** Jobs that ran in other projects of the organization than those `alreadyRead`. */
export function readOrganizationLog(
  api: BigQueryApi,
  location: string,
  context: JobLogContext,
  alreadyRead: string[],
): AsyncGenerator<JobLogRecord, boolean> {
  const ours = api.settings.projects;
  const place = { project: ours[0] as string, location };
  return readWindows(
    api,
    unreadDays(retainedSpan(context.now), organizationCoverage(context, ours, location)),
    {
      async *jobsIn(window) {
        const sql = organizationQuery(place, window, context.readerHints, { ours, alreadyRead });
        for await (const row of jsonRows(api, place, sql)) {
          yield jobOf(row, { log: "organization", project: text(row.project_id) ?? "", location });
        }
      },
      coveredBy: (window) => ours.map((project) => ({ log: "organization", project, location, ...window })),
    },
  );
}
