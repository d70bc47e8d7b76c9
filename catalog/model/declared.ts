// What code and tools say should exist, as opposed to what a crawl finds.

import type { Column, Partitioning, TableKind } from "./facts.ts";
import type { TableRef } from "./names.ts";
import type { DeclaringTool, ResourceType } from "./tools/registry.ts";

export interface DeclaredColumn {
  /** Dotted for nested fields. */
  path: string;
  /** Only where the code states one. */
  type?: string;
  description?: string;
  tags?: string[];
}

export interface DeclaredTest {
  /** dbt's `unique_id`, which its results carry too. */
  key: string;
  name: string;
  /** A generic test's name, such as `unique`, or else `singular` or `unit`. */
  type: string;
  column?: string;
  severity: "error" | "warn";
}

export interface FreshnessLimits {
  warnAfterMs?: number;
  errorAfterMs?: number;
  /** The column or expression that tells when a row arrived. */
  loadedAtField?: string;
}

export interface DeclaredNode {
  /** Unique within its source, such as dbt's `unique_id`. */
  key: string;
  tool: DeclaringTool;
  resourceType: ResourceType;
  /** As the code calls it, which need not be the table's name. */
  name: string;
  title?: string;
  /** Where it was read from, such as a dbt project or a Dagster code location. */
  project: string;
  /** The dbt package that defines it. It differs from `project` for installed packages. */
  package?: string;
  /** From the package's root: `models/staging/shop/stg_orders.sql`. */
  file?: string;
  /** Below the folder of its resource type: `staging/shop`. Empty at the top, and absent for what is not built. */
  folder?: string;
  /** `table`, `view`, `incremental`, `ephemeral` and so on; for an exposure, its type. */
  materialization?: string;
  group?: string;
  /** Absent where nothing is made: for ephemeral models, metrics, and Dagster assets that name no table. */
  relation?: { ref: TableRef; kind: TableKind | "dashboard" };
  /** The database, schema and name that the code asks for. Unlike `relation`, it is the same in every environment. */
  configuredName?: string;
  description?: string;
  /** Addresses, handles or names, as written. */
  owners: string[];
  tags: string[];
  /** Keys of other nodes, ephemeral ones included. One of another project may be in another source, or in none. */
  parents: string[];
  /** Parents that have no node. */
  parentTables?: TableRef[];
  /** What a dashboard is made of, such as its sheets. */
  parts?: string[];
  /** Those that the code lists, which need not be all. */
  columns: DeclaredColumn[];
  /** A contract makes `columns` the whole schema. */
  hasContract?: boolean;
  /** Enabled ones only. */
  tests: DeclaredTest[];
  freshness?: FreshnessLimits;
  partitioning?: Pick<Partitioning, "column" | "by">;
  clustering?: string[];
  /** Where it opens in its own tool. */
  url?: string;
  /** The id by which a dashboard's jobs name it, in lower case. */
  dashboardId?: string;
  /** How a metric is worked out. */
  formula?: string;
  /** Every table of its dataset is expected to be declared. */
  managesDataset?: boolean;
}

export interface DeclaredCode {
  /** As written, templates and all. */
  raw?: string;
  /** As sent to the warehouse. */
  compiled?: string;
}

export interface Declaration {
  node: DeclaredNode;
  code?: DeclaredCode;
  /** Parts of it may be lacking, so it never replaces what was stored before. */
  isPartial?: boolean;
  /** When the tool last built it. */
  builtAt?: number;
  /** What the tool itself saw in the warehouse. It is shown until a crawl finds the table. */
  observed?: { columns: Column[]; description?: string; rowCount?: number; sizeBytes?: number };
}

/** Nodes that a source does not report stay as they were, unless it says `all-declared`. */
export type DeclaredRecord = ({ type: "declaration" } & Declaration) | { type: "all-declared" };

export interface StoredNode extends DeclaredNode {
  /** The configured source that reported it. */
  source: string;
  /** The table, family or dashboard that it stands for. Several nodes may share one. */
  assetId: number | null;
  builtAt?: number;
}

export const DRIFT_KINDS = ["absent", "undeclared", "columns", "types", "parents"] as const;
export type DriftKind = (typeof DRIFT_KINDS)[number];

export interface DriftFinding {
  kind: DriftKind;
  severity: "error" | "warning";
  asset: { id: number; name: string; kind: TableKind | "family"; dataset: string; shortName: string };
  /** The configured source whose declarations disagree with the warehouse. */
  source: string;
  /** The file to change, where the tool names one. */
  file: string | null;
  /** What differs. It names nothing that the caller may not see. */
  message: string;
  /** What to do about it. */
  advice: string;
  since: number;
}

export const DRIFT_TITLES: Record<DriftKind, string> = {
  absent: "Declared but absent",
  undeclared: "Present but undeclared",
  columns: "Columns differ",
  types: "Types differ",
  parents: "Parents differ",
};
