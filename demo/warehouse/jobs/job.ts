import { DAY, dayOf, HOUR } from "#catalog/util/time.ts";
import { suffixOf } from "../calendar.ts";
import type { Location } from "../company.ts";
import { type Random, stableId } from "../random.ts";
import { type DemoTable, isSharded, type Query, rowsAt } from "../warehouse.ts";

export interface TableId {
  project_id: string;
  dataset_id: string;
  table_id: string;
}

export interface DemoJob {
  at: number;
  project: string;
  location: Location;
  user: string | null;
  /** `QUERY` when absent. */
  type?: "LOAD" | "COPY" | "EXTRACT";
  id?: string;
  parentId?: string;
  labels?: Record<string, string>;
  statement?: string;
  sql?: string;
  reads?: TableId[];
  /** What a COPY or EXTRACT job reads. */
  sources?: TableId[];
  destination?: TableId;
  bytes?: number;
  cached?: boolean;
  error?: { reason: string; message: string };
  /** A script's statements. */
  children?: DemoJob[];
}

/** The jobs that one part of the company runs on a day. */
export type DailyJobs = (day: number, random: Random) => DemoJob[];

const MEBIBYTE = 2 ** 20;
const BYTES_PER_SLOT_MS = 200_000;
const SLOTS = 400;
const LONGEST_JOB = 25_000;
const SHARE_OF_COLUMNS = 0.3;
const RECENT_DAYS = 7;
const TIME_FILTER = /INTERVAL \d+ DAY|\$(?:day|suffix)/;

export const idOf = (table: DemoTable, table_id = table.shortName): TableId => ({
  project_id: table.dataset.project,
  dataset_id: table.dataset.name,
  table_id,
});

/** What running a query on a day shows in the log. A time filter spares partitioned and sharded tables. */
export function scanOf(query: Query, day: number): Required<Pick<DemoJob, "location" | "reads" | "bytes">> {
  const isFiltered = TIME_FILTER.test(query.sql);
  const scanned = (table: DemoTable) => {
    const daysHeld = Math.max(RECENT_DAYS, (day - table.createdOn) / DAY);
    const bytes = rowsAt(table, day) * table.rowBytes * (isSharded(table) ? daysHeld : 1);
    const isPruned = isFiltered && (table.partitionBy || isSharded(table));
    return bytes * SHARE_OF_COLUMNS * (isPruned ? RECENT_DAYS / daysHeld : 1);
  };
  return {
    location: query.location,
    reads: query.bases.map((table) => idOf(table)),
    bytes: Math.round(query.bases.reduce((sum, table) => sum + scanned(table), 0)),
  };
}

/** A SELECT as someone runs it: `$day` and `$suffix` become a recent day, and `$id` any number. */
export function selectOf(query: Query, day: number, random: Random) {
  const recentDay = day - random.between(2, 2 * RECENT_DAYS) * DAY;
  const sql = query.sql
    .replaceAll("$day", dayOf(recentDay))
    .replaceAll("$suffix", suffixOf(recentDay))
    .replaceAll("$id", String(random.between(100_000, 2_400_000)));
  return { ...scanOf(query, day), statement: "SELECT", sql };
}

/** Some time in the office day, which in UTC runs from 8 to 19. */
export const workingTime = (day: number, random: Random): number => day + random.between(8 * HOUR, 19 * HOUR);

/** The job's rows in `INFORMATION_SCHEMA.JOBS`: its own, which repeats its children's totals, and theirs. */
export function jobRows(job: DemoJob, random: Random): object[] {
  const row = jobRow(job, random);
  if (!job.children) return [row];
  const children = job.children.map((child) => jobRow(child, random));
  const total = (column: "total_bytes_processed" | "total_bytes_billed" | "total_slot_ms") =>
    children.reduce((sum, child) => sum + (child[column] ?? 0), 0);
  const parent = {
    ...row,
    end_time: children.at(-1)?.end_time,
    cache_hit: null,
    total_bytes_processed: total("total_bytes_processed"),
    total_bytes_billed: total("total_bytes_billed"),
    total_slot_ms: total("total_slot_ms"),
  };
  return [parent, ...children];
}

function jobRow(job: DemoJob, random: Random) {
  const didRead = !job.cached && !job.error;
  const reads = (didRead && job.reads) || [];
  const bytes = (didRead && job.bytes) || 0;
  const slotMs = didRead ? Math.round(bytes / BYTES_PER_SLOT_MS) + random.between(20, 900) : null;
  const start = job.at + random.between(30, 250);
  const end = start + Math.min(LONGEST_JOB, Math.round((slotMs ?? 0) / SLOTS) + random.between(90, 1400));
  return {
    creation_time: new Date(job.at).toISOString(),
    start_time: new Date(start).toISOString(),
    end_time: new Date(end).toISOString(),
    project_id: job.project,
    user_email: job.user,
    job_id: job.id ?? random.uuid(),
    parent_job_id: job.parentId ?? null,
    job_type: job.type ?? "QUERY",
    statement_type: job.statement ?? null,
    state: "DONE",
    query: job.sql ?? null,
    labels: Object.entries(job.labels ?? {}).map(([key, value]) => ({ key, value })),
    cache_hit: job.type || job.error ? null : Boolean(job.cached),
    destination_table: job.destination ?? (job.statement === "SELECT" ? anonymousTable(job, random) : null),
    referenced_tables: reads,
    source_tables: job.sources,
    total_bytes_processed: job.type ? null : bytes,
    total_bytes_billed: job.type ? null : billed(bytes, reads.length),
    total_slot_ms: slotMs,
    error_result: job.error ?? null,
  };
}

/** Whole mebibytes, and at least ten for each table read. */
function billed(bytes: number, tables: number): number {
  return Math.max(Math.ceil(bytes / MEBIBYTE), 10 * tables) * MEBIBYTE;
}

/** BigQuery keeps each user's results in a hidden dataset of their own. */
function anonymousTable({ project, location, user, error }: DemoJob, random: Random): TableId | null {
  if (error) return null;
  const dataset_id = `_${stableId(project, location, user ?? "")}`;
  return { project_id: project, dataset_id, table_id: `anon${random.hex(40)}` };
}
