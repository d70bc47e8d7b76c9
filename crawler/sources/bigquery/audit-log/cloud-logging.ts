// The audit log where BigQuery writes it. Logging cannot group entries, and takes few requests a minute.
import { setTimeout as sleep } from "node:timers/promises";
import type { Span } from "#catalog/model/jobs.ts";
import { dayOf, MINUTE } from "#catalog/util/time.ts";
import { type JsonObject, object, objects, text } from "../../shared/json.ts";
import type { BigQueryApi } from "../api/api.ts";
import { asFailure, BigQueryFailure } from "../api/errors.ts";
import {
  type AuditEntries,
  DIRECT_REASONS,
  IGNORED_REASONS,
  LOG_ID,
  OWN_JOBS,
  RESULT_TABLES,
} from "./entries.ts";

export const LOGGING_ROLE = "roles/logging.privateLogViewer";

const PAGE_SIZE = 1000;
const PAGES_PER_SEARCH = 1000;
/** Of a filter's 20,000 characters, those left to a list of names. */
const LIST_LENGTH = 15_000;
/** A table with this many reads is in use, so the rest of its entries need not be fetched. */
const READS_OF_A_BUSY_TABLE = 20;
const MINUTES_OF_PATIENCE = 3;

const READ = "protoPayload.metadata.tableDataRead";
const TABLE = "protoPayload.resourceName";

const quoted = (value: string) => `"${value.replace(/["\\]/g, "\\$&")}"`;
const anyOf = (values: string[]) => `(${values.map(quoted).join(" OR ")})`;
const timeOf = (time: number) => quoted(new Date(time).toISOString());

/** The `entries.list` method, kept within its quota. */
export class CloudLogging {
  requestCount = 0;
  private readonly departures: number[] = [];

  constructor(
    private readonly api: BigQueryApi,
    private readonly signal: AbortSignal | undefined,
  ) {}

  /** A project's reads of tables that meet all `conditions`, newest first. A page may be empty. */
  async *pages(project: string, conditions: string[]): AsyncGenerator<{ entries: Entry[]; isLast: boolean }> {
    const filter = [
      `logName=${quoted(`projects/${project}/logs/${encodeURIComponent(LOG_ID)}`)}`,
      'resource.type="bigquery_dataset"',
      `${READ}:*`,
      ...conditions,
    ].join(" AND ");
    const request = { resourceNames: [`projects/${project}`], filter, orderBy: "timestamp desc" };
    let pageToken: string | undefined;
    for (let count = 0; count < PAGES_PER_SEARCH; count++) {
      const page = await this.list({ ...request, pageSize: PAGE_SIZE, pageToken });
      pageToken = text(page.nextPageToken);
      yield { entries: objects(page.entries).map(entryOf), isLast: !pageToken };
      if (!pageToken) return;
    }
    throw new BigQueryFailure("other", `Cloud Logging's answer has over ${PAGES_PER_SEARCH} pages`);
  }

  private async list(body: JsonObject): Promise<JsonObject> {
    const url = `${this.api.client.loggingUrl}/entries:list`;
    for (let minutes = 0; ; minutes++) {
      await this.waitForTurn();
      const answer = await this.api
        .call({ method: "entries.list", verb: "POST", path: [], url, body })
        .catch(asFailure);
      if (!(answer instanceof BigQueryFailure)) return answer;
      if (answer.kind !== "rate-limit" || minutes === MINUTES_OF_PATIENCE)
        throw new BigQueryFailure(answer.kind, answer.message.replace("BigQuery", "Cloud Logging"));
      // Other programs share the quota.
      await sleep(MINUTE, undefined, { signal: this.signal });
    }
  }

  private async waitForTurn(): Promise<void> {
    this.requestCount++;
    if (this.departures.length >= this.api.settings.jobLog.loggingRequestsPerMinute) {
      const wait = (this.departures.shift() ?? 0) + MINUTE - performance.now();
      await sleep(Math.max(0, wait), undefined, { signal: this.signal });
    }
    this.departures.push(performance.now());
  }
}

type Entry = ReturnType<typeof entryOf>;

function entryOf({ timestamp, insertId, protoPayload }: JsonObject) {
  const { resourceName, authenticationInfo, metadata } = object(protoPayload);
  const { reason, jobName } = object(object(metadata).tableDataRead);
  return {
    id: `${timestamp} ${insertId}`,
    timestamp: text(timestamp) ?? "",
    table: text(resourceName) ?? "",
    account: text(object(authenticationInfo).principalEmail) ?? "",
    reason: text(reason) ?? "",
    jobName: text(jobName) ?? "",
  };
}

export function loggedEntries(logging: CloudLogging, project: string): AuditEntries {
  // Searched separately, since a table with many direct reads may also have one query that came through a view.
  const searches = [
    `${READ}.reason=${anyOf(DIRECT_REASONS)}`,
    `NOT ${READ}.reason=${anyOf([...DIRECT_REASONS, ...IGNORED_REASONS])}`,
  ].map((reasons) => new ReadSearch(logging, project, reasons));
  return {
    projects: [project],
    advice: {
      denied: `Grant ${LOGGING_ROLE}.`,
      // With a lesser role, Logging leaves these entries out and reports no error.
      incomplete: `Grant ${LOGGING_ROLE}, and see that the _Default log bucket keeps these entries for 30 days and excludes none.`,
    },
    async *reads(span, alreadyRead) {
      for (const search of searches) yield* search.rows(span, alreadyRead);
    },
    async *jobsAmong({ from, to }, jobNames) {
      const during = [`timestamp>=${timeOf(from)}`, `timestamp<${timeOf(to)}`];
      for (const some of thatFit(jobNames)) {
        for await (const { entries } of logging.pages(project, [...during, `${READ}.jobName=${anyOf(some)}`]))
          yield* entries.map(({ jobName }) => jobName);
      }
    },
  };
}

function thatFit(names: string[]): string[][] {
  if (anyOf(names).length <= LIST_LENGTH || names.length === 1) return names.length > 0 ? [names] : [];
  const middle = names.length >> 1;
  return [...thatFit(names.slice(0, middle)), ...thatFit(names.slice(middle))];
}

/**
 * Finds every table of a project that was read. Most entries are of a few busy tables, so each of those is
 * filtered out once it has shown itself, and the requests grow with the tables and not with their reads.
 */
class ReadSearch {
  private readonly readCounts = new Map<string, number>();
  private readonly busy: string[] = [];

  constructor(
    private readonly logging: CloudLogging,
    private readonly project: string,
    private readonly reasons: string,
  ) {}

  async *rows({ from, to }: Span, alreadyRead: string[]): AsyncGenerator<JsonObject> {
    const conditions = [
      `timestamp>=${timeOf(from)}`,
      this.reasons,
      `NOT ${READ}.jobName:${anyOf([OWN_JOBS, ...alreadyRead.map((project) => `projects/${project}/`)])}`,
      `NOT ${TABLE}=~${quoted(RESULT_TABLES)}`,
    ];
    const rows = new Map<string, JsonObject & { job_count: number }>();
    try {
      for await (const entry of this.entries(conditions, `timestamp<${timeOf(to)}`, [...this.busy])) {
        // This row stands for the reads that were not fetched. It names no job, so that it cannot later be discounted
        // as that job's.
        const jobName = this.readCounts.get(entry.table) === READS_OF_A_BUSY_TABLE ? "" : entry.jobName;
        const row = {
          table_project: this.project,
          resource_name: entry.table,
          project_id: /^projects\/([^/]+)\//.exec(jobName)?.[1] ?? "",
          user_email: entry.account,
          reason: entry.reason,
        };
        const key = JSON.stringify([dayOf(Date.parse(entry.timestamp)), row]);
        const later = rows.get(key) ?? { ...row, job_count: 0, creation_time: entry.timestamp };
        rows.set(key, { ...later, job_count: later.job_count + 1, first_creation_time: entry.timestamp });
      }
    } finally {
      // Those found before a failure are still true.
      yield* rows.values();
    }
  }

  private async *entries(
    conditions: string[],
    upTo: string,
    skipped: string[],
    seen = new Set<string>(),
  ): AsyncGenerator<Entry> {
    const pattern = skipped.map((table) => table.replace(/[*$.]/g, "[$&]")).join("|");
    if (pattern.length > LIST_LENGTH) {
      // However Logging orders names, each is on one side of the pivot.
      const later = skipped.toSorted().slice(skipped.length >> 1);
      const isLater = `${TABLE}>=${quoted(later[0] as string)}`;
      const earlier = skipped.filter((table) => !later.includes(table));
      yield* this.entries([...conditions, isLater], upTo, later, seen);
      yield* this.entries([...conditions, `NOT ${isLater}`], upTo, earlier, seen);
      return;
    }
    // A regular expression, since `=` ignores case and BigQuery does not.
    const isSkipped = skipped.length > 0 ? [`NOT ${TABLE}=~${quoted(`^(${pattern})$`)}`] : [];
    const busyBefore = this.busy.length;
    const pages = this.logging.pages(this.project, [...conditions, upTo, ...isSkipped]);
    for await (const { entries, isLast } of pages) {
      for (const entry of entries.filter(({ id }) => !seen.has(id))) {
        this.count(entry.table);
        yield entry;
      }
      const oldest = entries.at(-1);
      if (isLast || !oldest || this.busy.length === busyBefore) continue;
      // Several entries may share the oldest one's time, so it is asked for again.
      return yield* this.entries(
        conditions,
        `timestamp<=${quoted(oldest.timestamp)}`,
        [...skipped, ...this.busy.slice(busyBefore)],
        new Set(entries.map(({ id }) => id)),
      );
    }
  }

  private count(table: string): void {
    const count = (this.readCounts.get(table) ?? 0) + 1;
    this.readCounts.set(table, count);
    if (count === READS_OF_A_BUSY_TABLE && /^[\p{L}\p{M}\p{N}_/ :@*$.-]+$/u.test(table))
      this.busy.push(table);
  }
}
