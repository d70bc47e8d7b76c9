import type { Cadence } from "./calendar.ts";
import type { Person } from "./company.ts";

export type Writer =
  /** Streaming leaves no job in the log. */
  "stream" | "load" | "copy" | "dbt" | "dbt-incremental" | "script" | "scheduled-query" | "refresh" | "hand";

/**
 * How a demo table is declared. It has `columns`, or `select` and `from`, or `copyOf`; `fields.ts`
 * gives the notation. SQL names other tables as `{dataset.table}`.
 */
export interface TableSpec {
  /** `dataset.table`, ending in `*` for daily shards. */
  name: string;
  description?: string;
  type?: "view" | "materialized-view" | "snapshot" | "clone";
  external?: { format: string; uri: string };

  columns?: string;
  with?: string;
  select?: string;
  /** Everything after the keyword `FROM`. */
  from?: string;
  copyOf?: string;

  writer?: Writer;
  every?: Cadence;
  /** The day of its creation. A derived table is always younger than its parents. */
  since?: string;
  /** The last day on which it was written. */
  until?: string;
  failingSince?: string;

  /** At the company's full size; for shards, in each. */
  rows?: number;
  partitionBy?: string;
  partitionFilterRequired?: boolean;
  partitionDays?: number;
  clusterBy?: string[];
  key?: string;
  /** From a column to the table whose key it holds. */
  references?: Record<string, string>;
  expiresAfterDays?: number;

  owner?: Person;
  labels?: Record<string, string>;
  /** How often people query it by hand, from 1 to 10. */
  popularity?: number;
}

export const withDefaults = (defaults: Partial<TableSpec>, specs: TableSpec[]): TableSpec[] =>
  specs.map((spec) => ({ ...defaults, ...spec }));
