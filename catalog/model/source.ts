import type { z } from "zod";
import { type Meter, newMeter, type Problem } from "./crawl.ts";
import type { DeclaredRecord } from "./declared.ts";
import type { Column, DatasetFacts, TableFacts } from "./facts.ts";
import type { HealthRecord } from "./health.ts";
import type { JobLog } from "./jobs.ts";
import type { DatasetRef, Ref, TableRef } from "./names.ts";
import type { Remover } from "./removal.ts";
import type { DescriptionWriter } from "./write-back.ts";

/** A part of a source, from all of it (`{}`) down to one table. */
export interface SourceScope {
  project?: string;
  dataset?: string;
  table?: string;
  /** Only its routines, which are listed apart. Unless this scope fails, they share the outcome of the tables. */
  routines?: true;
}

/**
 * Records may come in any order. Something known that a crawl does not report takes the outcome of the
 * narrowest scope around it: `missing` if that was listed completely, and otherwise `unreachable`.
 * A dataset counts as inside its own scope, so a deleted one is a complete scope with nothing reported.
 */
export type InventoryRecord =
  | { type: "dataset"; ref: DatasetRef; facts: DatasetFacts }
  | {
      type: "table";
      ref: TableRef;
      facts: TableFacts;
      columns: Column[];
      version?: string;
      /** The full names of tables that are folded into this one, as PostgreSQL's partitions are. */
      partitions?: string[];
    }
  | { type: "unchanged"; ref: TableRef; isRoutine?: true }
  | { type: "scope"; scope: SourceScope; outcome: "complete" | "failed" }
  | { type: "problem"; problem: Problem };

export const isRoutineRecord = (record: InventoryRecord): boolean =>
  record.type === "table"
    ? record.facts.kind === "routine"
    : record.type === "unchanged" && record.isRoutine === true;

export type SourceRecord = InventoryRecord | DeclaredRecord | HealthRecord;

export interface CrawlContext {
  /** Fetch every table, whatever its version says. */
  fullSweep: boolean;
  /** Datasets that earlier crawls of this source found and that are not missing. */
  knownDatasets(): DatasetRef[];
  /** The `version` that this source last reported for a present table. Any other may have missed a sweep. */
  knownVersion(ref: TableRef): string | undefined;
  /** A dataset's tables that are not missing, for a source that must ask whether an unlisted one is gone or hidden. */
  knownTables?(dataset: DatasetRef): string[];
  /** The columns that this source last reported. */
  knownColumns?(ref: TableRef): Column[];
  meter: Meter;
  signal: AbortSignal;
}

/** For a test or preview, which stores nothing and so knows of no earlier crawl. */
export const emptyCrawlContext = (signal: AbortSignal): CrawlContext => ({
  fullSweep: true,
  knownDatasets: () => [],
  knownVersion: () => undefined,
  meter: newMeter(),
  signal,
});

export interface Diagnosis {
  subject: string;
  outcome: "ok" | "warning" | "failed";
  message: string;
  /** The most that the work described in the message may bill. */
  bytesBilled?: number;
}

export interface Measurement {
  rowCount: number;
  /** Present where a timestamp column was named, and null where it holds no value. */
  newestAt?: number | null;
}

export interface Source {
  /** False for what the settings leave out, which makes it `out-of-scope` and never `missing`. It says nothing of declarations. */
  covers(ref: Ref): boolean;
  /** Throws a `HeliosError` when nothing at all can be read. Lesser failures are `problem` records. */
  inventory(context: CrawlContext & { uploadFolder: string }): AsyncIterable<SourceRecord>;
  /** Read after the inventory, where the system keeps one. */
  jobLog?: JobLog;
  /** Present only where the source's settings allow descriptions to be written to it. */
  descriptionWriter?: DescriptionWriter;
  /** Checks an uploaded file, and keeps it in `uploadFolder` for the next crawl. A bad one changes nothing. */
  receive?(file: string, bytes: Buffer, uploadFolder: string): Promise<void>;
  /** Counts a table's rows exactly, under a deadline. Throws a `HeliosError` where it cannot. */
  measure?(ref: TableRef, wanted: { timestampColumn?: string }, signal: AbortSignal): Promise<Measurement>;
  /** Tests credentials and permissions, and changes nothing. */
  diagnose(): Promise<Diagnosis[]>;
  /** What its `listable` setting could hold. */
  listOptions?(): Promise<string[]>;
}

/** What each setting says of itself through zod's `meta`, from which the portal makes a form. */
export type SettingMeta = {
  title: string;
  description: string;
  secret?: true;
  /** Names a file or folder on the server. */
  path?: true;
  advanced?: true;
  /** A list that takes `*`, and whose possible items the source can find out. */
  listable?: true;
};

export interface SourceType<Shape extends z.ZodRawShape = z.ZodRawShape> {
  type: string;
  title: string;
  /** One line on what it brings. */
  summary: string;
  /** An application's database or event stream, from which data is brought to the warehouse. */
  upstream?: true;
  /** This type's keys in the configuration, beside `name`, `type`, `schedule` and `fullSweepHours`. */
  settings: Shape;
  /** Loads heavy client libraries here, so that commands which do not crawl start quickly. */
  open(settings: z.output<z.ZodObject<Shape>>, configFolder: string): Promise<Source>;
  /** Connects with the operator's key file or default credentials, and never with the source's own. */
  openRemover?(settings: z.output<z.ZodObject<Shape>>, keyFile: string | undefined): Promise<Remover>;
}

/** What `crawler/sources/<name>/index.ts` exports as `source` for a tool. The rest is in the tool's entry. */
export type ToolSource<Shape extends z.ZodRawShape = z.ZodRawShape> = Omit<
  SourceType<Shape>,
  "type" | "title"
>;
