import type { Parent } from "#catalog/model/derivation.ts";
import type { Column } from "#catalog/model/facts.ts";
import type { Pattern } from "#catalog/model/job-pattern.ts";

/** A statement's pattern, with what lineage needs to know about it. */
export interface JobStep extends Pattern {
  /** What the text names, so a view and not its base tables. */
  parents: Parent[];
  /** The parents that are, or may be, temporary tables. */
  temporaries: Parent[];
  /** It discards all that its destination held. */
  replaces: boolean;
  /** The text for lineage to show, where `usage.keepLiteralsFor` names the account. */
  withLiterals?: string;
  /** The result's columns, where all are known. */
  columns?: Column[];
}

/** What a job does. Jobs with the same query shape, tables and outcome share one plan. */
export interface JobPlan {
  project: string;
  /** Several only for a script. */
  steps: JobStep[];
  /** Why the text was read at table level only. */
  error?: string;
}
