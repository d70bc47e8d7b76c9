import type { Reader } from "../job-pattern.ts";

/** All that Helios needs to know about a tool. No part is optional, so an entry that forgets one does not compile. */
export interface Tool {
  title: string;
  /** `crawler/sources/<name>/index.ts` reads it, and the tool's name is that source's `type`. */
  hasSource: boolean;
  /** It tells of runs or of tests' results. */
  reportsRuns: boolean;
  declares: Declares | null;
  /** How its jobs are known in a job log. */
  marks: JobMarks | null;
}

/**
 * The roles of a declared node, in order of precedence for a table that several nodes name. Cleanup keeps whatever a
 * `dashboard` depends on, and drops nothing while a source of dashboards is unread.
 */
export const NODE_ROLES = ["maker", "input", "dashboard", "metric"] as const;

export interface Declares {
  /** By their `resourceType`. A name that two tools share must have one role. */
  resources: Record<string, { title: string; role: (typeof NODE_ROLES)[number] }>;
  /** Its word for a node's `project`. */
  projectTitle: string;
  /** The heading over a node's code. */
  codeTitle: string;
  /** A node's `url` leads into the tool itself. */
  opensNodes: boolean;
  /** A key means the same in all its projects, so a parent may be in another source. */
  hasGlobalKeys: boolean;
}

/** What a job's label, id or comment says about its reader. */
export type ReaderMatch = Pick<Reader, "kind"> & Partial<Pick<Reader, "origin" | "trigger">>;

/** Labels and comments are free text, so a mark takes only ids of a known form from them. */
export interface JobMarks {
  /** Every label that `byLabels` reads. Others are not fetched. */
  labels: string[];
  /** Tried first. `text` is the start and the end of the query. */
  byLabels?(labels: Partial<Record<string, string>>, text: string): ReaderMatch | undefined;
  /** Then, a word in the job's id. */
  byId?: ReaderMatch & { word: string };
  /** Then, the comment with which it signs a query. */
  byComment?(text: string): ReaderMatch | undefined;
  /** Last, a service account whose name holds this reads for dashboards. */
  account?: RegExp;
  /** Where its jobs name a dashboard: its word for one, and the address of the one with the `{id}`. */
  names?: { noun: string; link?: string };
}

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

export const uuid = (text = ""): string | undefined => (UUID.test(text) ? text : undefined);

/** A tool of which Helios sees only the jobs. */
export const knownByJobs = (title: string, marks: JobMarks) =>
  ({ title, hasSource: false, reportsRuns: false, declares: null, marks }) satisfies Tool;
