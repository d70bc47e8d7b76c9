// BigQuery's data-access audit log. It is kept under the table's project, so it shows every reader: jobs billed
// anywhere, the Storage Read API and table preview. It has no text, destinations or cache hits.
import { hash } from "node:crypto";
import {
  ANY,
  AUDIT_DAYS,
  gapsIn,
  type Job,
  type JobLogContext,
  type JobLogRecord,
  type Span,
} from "#catalog/model/jobs.ts";
import { fullName } from "#catalog/model/names.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { DAY, dayOf, HOUR, MINUTE } from "#catalog/util/time.ts";
import { type JsonObject, text } from "../../shared/json.ts";
import { BigQueryApi } from "../api/api.ts";
import type { LogPlace } from "../job-log/queries.ts";
import { jobOf } from "../job-log/rows.ts";
import { midnightBefore } from "../job-log/windows.ts";
import { auditTable } from "./audit-table.ts";
import { CloudLogging, loggedEntries } from "./cloud-logging.ts";
import { type AuditEntries, DIRECT_REASONS } from "./entries.ts";
import {
  type CheckedRead,
  type KnownRead,
  knownReads,
  PROOF_VALID_MS,
  provenIn,
  withoutIsolatedLosses,
} from "./known-reads.ts";

/** Logging keeps 30 days, the oldest hour of which is expiring. A table may keep as long as the job log. */
const KEPT = { logging: 30 * DAY - HOUR, table: 179 * DAY };
/** Entries take a few minutes to arrive. */
const ARRIVAL = 10 * MINUTE;
const LONGEST_WINDOW = 8 * DAY;
/** Three minutes of quota. Once a crawl has made as many, it starts on no older days. */
const REQUESTS_PER_CRAWL = 150;
/** A search of Logging takes longer than a call to BigQuery. */
const DEADLINES_PER_SEARCH = 3;

const LOGGING_SCOPE = "https://www.googleapis.com/auth/logging.read";
const TABLE_RESOURCE = /^projects\/([^/]+)\/datasets\/([^/]+)\/tables\/(.+)$/s;

type Context = Omit<JobLogContext, "knownVersion" | "readerHints">;

/** `places` are the job logs that can be read. Their jobs are left out, as those logs show them better. */
export async function* readAuditLog(
  api: BigQueryApi,
  places: LogPlace[],
  context: Context,
): AsyncGenerator<JobLogRecord> {
  const { settings } = api;
  const table = settings.jobLog.auditTable;
  const reading = new AuditLogReader(api, places, context);
  if (table) {
    const budget = api.meter.bytesBilled + settings.maxBytesBilled;
    const kept = context.isSweep ? KEPT.table : KEPT.logging;
    yield* reading.read(auditTable(api, table), kept, () => api.meter.bytesBilled < budget);
  } else {
    for (const keyFile of new Set([settings.keyFile, (context.operator ?? settings).keyFile])) {
      const timeoutSeconds = DEADLINES_PER_SEARCH * settings.timeoutSeconds;
      const client = await BigQueryApi.connect(
        { ...settings, keyFile, timeoutSeconds },
        { ...context, scopes: [LOGGING_SCOPE] },
      ).catch(asProblem);
      if (client instanceof HeliosError) {
        yield notice("Audit log", client.message);
        continue;
      }
      const logging = new CloudLogging(client, context.signal);
      const mayGoOn = () => context.operator !== undefined || logging.requestCount < REQUESTS_PER_CRAWL;
      try {
        for (const project of reading.unread())
          yield* reading.read(loggedEntries(logging, project), KEPT.logging, mayGoOn);
      } finally {
        client.close();
      }
    }
  }
  yield* reading.notices();
}

function asProblem(error: unknown): HeliosError {
  if (error instanceof HeliosError) return error;
  throw error;
}

const notice = (subject: string, message: string): JobLogRecord => ({
  type: "problem",
  problem: { subject, message, notice: true },
});

/** Newest first and ever longer, so that a log which is up to date or broken costs little. */
function* windowsIn({ from, to }: Span): Generator<Span> {
  let window = { from: midnightBefore(to - 12 * HOUR), to };
  for (let length = 2 * DAY; window.from > from; length = Math.min(2 * length, LONGEST_WINDOW)) {
    yield window;
    window = { from: window.from - length, to: window.from };
  }
  yield { from, to: window.to };
}

class AuditLogReader {
  /** Entries up to here have arrived. */
  private readonly end: number;
  private readonly needed: Span;
  private readonly proven = new Map<string, Span[]>();
  private readonly faults = new Map<string, string | undefined>();
  private readonly tried = new Set<string>();
  private readonly known = new Map<string, KnownRead[]>();
  private readonly locations: Map<string, string>;
  private readonly alreadyRead: string[];
  /**
   * Times for which the skipped projects' own job logs were not read after all. No log has those jobs, so these times
   * are not covered.
   */
  private readonly unlogged: Span[];

  constructor(
    private readonly api: BigQueryApi,
    private readonly places: LogPlace[],
    private readonly context: Context,
  ) {
    this.end = context.now - ARRIVAL;
    this.needed = { from: context.now - AUDIT_DAYS * DAY, to: this.end };
    this.locations = new Map(context.datasets.map((dataset) => [fullName(dataset), dataset.location]));
    const regions = [...new Set(this.locations.values())];
    this.alreadyRead = [...groupBy(places.map(({ project, location }) => [project, location]))].flatMap(
      ([project, locations]) => (regions.every((region) => locations.includes(region)) ? project : []),
    );
    this.unlogged = places.flatMap(({ project, location }) =>
      gapsIn(
        { from: 0, to: this.end },
        context.coverage.filter(
          (span) => span.log === "jobs" && span.project === project && span.location === location,
        ),
      ),
    );
    for (const { project } of context.datasets) {
      const stored = context.coverage.filter((span) => span.log === "audit" && span.project === project);
      this.proven.set(project, stored);
    }
  }

  /** The projects that hold datasets, less those that this reading has already got whole. */
  unread(): string[] {
    return [...this.proven.keys()].filter((project) => !this.tried.has(project) || this.hasGap(project));
  }

  async *read(log: AuditEntries, kept: number, mayGoOn: () => boolean): AsyncGenerator<JobLogRecord> {
    const checked = new Map(
      log.projects
        .filter((project) => this.proven.has(project))
        .map((project) => [project, [] as CheckedRead[]]),
    );
    for (const project of checked.keys()) this.tried.add(project);
    for (const project of checked.keys()) this.faults.delete(project);
    const fetched: Span[] = [];
    try {
      for (const window of windowsIn({ from: this.context.now - kept, to: this.end })) {
        const gaps = [...checked].flatMap(([project, reads]) => this.toRead(project, reads, window));
        if (gaps.length === 0) continue;
        if (window.to < this.end && !mayGoOn())
          throw new HeliosError("too-large", "It is too long for one crawl. The next goes on from there.");
        const span = {
          from: Math.max(window.from, midnightBefore(Math.min(...gaps.map(({ from }) => from)))),
          to: Math.min(window.to, midnightBefore(Math.max(...gaps.map(({ to }) => to)) - 1) + DAY),
        };
        fetched.push(span);
        yield* this.readWindow(log, span, checked, gapsIn({ from: span.from, to: this.end }, fetched));
      }
    } catch (error) {
      this.context.signal.throwIfAborted();
      const { code, message } = asProblem(error);
      // The reads that did arrive are still true.
      yield { type: "checkpoint", covered: [] };
      for (const project of checked.keys()) {
        // Many crawlers lack the role, so a refusal is reported only if the log has worked before or is needed now.
        const isNews =
          code !== "forbidden" ||
          this.api.settings.jobLog.auditTable ||
          this.context.operator ||
          this.proven.get(project)?.length;
        const fault = code === "forbidden" ? `${message} ${log.advice.denied}` : message;
        this.faults.set(project, isNews ? fault : undefined);
      }
    }
  }

  private toRead(project: string, reads: CheckedRead[], window: Span): Span[] {
    const isRecent = window.to > this.end - PROOF_VALID_MS;
    if (reads.length === 0 && isRecent) return [window];
    if (!this.context.isSweep && !this.hasGap(project)) return [];
    // Days before a gap cannot extend the coverage, but a full sweep still fetches their reads.
    const isBroken = reads.length === 0 || withoutIsolatedLosses(reads).some(({ isShown }) => !isShown);
    if (isBroken && !(this.context.isSweep && window.to > this.needed.from)) return [];
    return gapsIn(window, this.proven.get(project) ?? []);
  }

  /** `skipped` are the later days that this reading has not fetched. */
  private async *readWindow(
    log: AuditEntries,
    span: Span,
    checked: Map<string, CheckedRead[]>,
    skipped: Span[],
  ): AsyncGenerator<JobLogRecord> {
    // The last minutes are not covered yet, but a read that has arrived counts.
    const arrived = span.to === this.end ? { ...span, to: this.context.now } : span;
    for await (const row of log.reads(arrived, this.alreadyRead)) {
      const job = this.jobOf(row);
      if (job) yield { type: "job", job };
    }

    const known = (await this.knownIn(span)).filter(({ project }) => checked.has(project));
    const shown = new Set<string>();
    // An entry is written when its job ends.
    const untilEnded = { from: span.from, to: span.to + DAY };
    for await (const name of log.jobsAmong(untilEnded, [...new Set(known.map(({ jobName }) => jobName))]))
      shown.add(name);
    for (const read of known) checked.get(read.project)?.push({ ...read, isShown: shown.has(read.jobName) });

    const covered = [...checked].flatMap(([project, all]) => {
      const reads = withoutIsolatedLosses(all);
      const before = this.proven.get(project) ?? [];
      const spans = provenIn({ from: span.from, to: this.end }, reads, before).flatMap((each) =>
        gapsIn(each, skipped),
      );
      this.proven.set(project, [...before, ...spans]);
      this.faults.set(project, this.faultIn(reads, log));
      return spans
        .flatMap((each) => gapsIn(each, this.unlogged))
        .map((each) => ({ ...each, log: "audit" as const, project, location: ANY }));
    });
    yield { type: "checkpoint", covered };
  }

  private async knownIn(span: Span): Promise<KnownRead[]> {
    const key = `${span.from} ${span.to}`;
    const reads = this.known.get(key) ?? (await knownReads(this.api, this.places, span, this.end));
    this.known.set(key, reads);
    return reads;
  }

  /** Returns the reason for a gap in the coverage, if there is one. */
  private faultIn(reads: CheckedRead[], { advice }: AuditEntries): string {
    const lost = reads
      .filter(({ isShown, at }) => !isShown && at >= this.end - KEPT.logging)
      .map(({ at }) => at);
    if (lost.length > 0)
      return `It lacks reads that the job log shows, the last on ${dayOf(Math.max(...lost))}. ${advice.incomplete}`;
    const when = reads.some(({ at }) => at >= this.end - PROOF_VALID_MS)
      ? "four weeks ago"
      : "in the last week";
    return `The job logs show no read of its tables ${when}, so nothing shows that it worked then. List the projects that query them under jobLog.projects.`;
  }

  private hasGap(project: string): boolean {
    return gapsIn(this.needed, this.proven.get(project) ?? []).length > 0;
  }

  private jobOf(row: JsonObject): Job | undefined {
    const [, named, dataset, tableId] = TABLE_RESOURCE.exec(text(row.resource_name) ?? "") ?? [];
    // Some APIs name a project by its number.
    const project = /^\d+$/.test(named ?? "") ? text(row.table_project) : named;
    if (!project || !dataset) return undefined;
    // The id lets a day's row replace the same row of an earlier reading.
    const job_id = hash("sha1", `${row.resource_name} ${row.user_email} ${row.reason}`);
    const job = jobOf(
      {
        ...row,
        job_id,
        referenced_tables: [{ projectId: project, datasetId: dataset, tableId }],
      },
      {
        log: "audit",
        project: text(row.project_id) ?? "",
        location: this.locations.get(fullName({ project, dataset })) ?? "unknown",
      },
    );
    return DIRECT_REASONS.includes(text(row.reason) ?? "") ? { ...job, type: "api-read" } : job;
  }

  /** One for all the projects that share a fault. */
  notices(): JobLogRecord[] {
    const faults = [...this.faults].flatMap(([project, fault]) =>
      fault && this.hasGap(project) ? [[fault, project] as const] : [],
    );
    return [...groupBy(faults)].map(([fault, projects]) =>
      notice(
        `Audit log of ${projects.join(", ")}`,
        `${fault} Until it is checked, cleanup drops nothing there.`,
      ),
    );
  }
}
