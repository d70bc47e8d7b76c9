// What an origin reports about how a table is made. `storeDerivation` stores it.

import type { TableRef } from "./names.ts";
import type { DeclaringTool } from "./tools/registry.ts";

/**
 * Three come from the inventory: `view` (what the SQL of a view or routine reads), `routine` (what a procedure writes)
 * and `copy` (snapshots and clones). Only `job` edges grow old. A `dashboard` edge is what the job log shows a dashboard to
 * read, and is removed when it no longer does.
 */
export type Origin =
  "view" | "routine" | "copy" | "job" | "dashboard" | "openlineage" | "definition" | DeclaringTool;

/** The value passes unchanged, some of its very values pass (`COALESCE`, `MAX`), or anything else. */
export type Flow = "copied" | "picked" | "computed";

/**
 * `masked` is computed so that the value cannot be read back, as by a hash or a count. Only sensitivity treats it
 * differently.
 */
export type EdgeFlow = Flow | "masked";

export const CLOSEST_FIRST: EdgeFlow[] = ["copied", "picked", "computed", "masked"];

export const flowOf = (flow: EdgeFlow): Flow => (flow === "masked" ? "computed" : flow);

/** Dotted paths. A struct stands for all its fields, and the empty path for the whole row. */
export type ColumnEdge = [from: string, to: string, flow: EdgeFlow];

export interface ColumnUse {
  edges: ColumnEdge[];
  /** Columns that decide which rows there are: keys to join, filter, group or order by. */
  conditions: string[];
  /** Columns that are named but decide neither values nor rows, as in `EXCEPT` or an unused CTE. */
  mentions?: string[];
  /** Columns without which the SQL fails, unlike those that only a `*` brings in. See `requiredBy`. */
  required?: string[];
  /** False where other columns may be used too. */
  complete: boolean;
  /** A view shows all of this parent's rows and no others, with much the same columns. */
  isPassedThrough?: true;
}

/** Where an origin does not say, every column that it uses counts. A whole row needs none in particular. */
export const requiredBy = ({ required, edges, conditions, mentions = [] }: ColumnUse): string[] =>
  required ?? [...edges.map(([from]) => from).filter(Boolean), ...conditions, ...mentions];

/** Two uses of one table, as one. */
export function mergeUses(first: ColumnUse, second: ColumnUse): ColumnUse {
  const edges = new Map([...first.edges, ...second.edges].map((edge) => [edge.join("\n"), edge]));
  const union = (of: (use: ColumnUse) => string[]) => [...new Set([...of(first), ...of(second)])];
  return {
    edges: [...edges.values()],
    conditions: union(({ conditions }) => conditions),
    mentions: union(({ mentions = [] }) => mentions),
    required: union(requiredBy),
    complete: first.complete && second.complete,
  };
}

export interface Parent extends ColumnUse {
  /** As the origin names it: a shard, a wildcard with its `*`, or a table outside the catalog. */
  table: TableRef;
}

export interface DerivationEvidence {
  origin: Origin;
  /** The configured source that reported it. */
  source: string;
  /** Identifies the derivation each time that it is seen, such as a query's shape. Keys are unique within a target. */
  key: string;
  /** Shown as given, so a logged query must come without its comments, and its literals unless they are to be kept. */
  sql?: string;
  /** The account that ran it. */
  actor?: string;
  firstSeenAt: number;
  lastSeenAt: number;
}

export interface Derivation extends DerivationEvidence {
  target: TableRef;
  parents: Parent[];
  /** The job discards all the target's rows, as `CREATE OR REPLACE` and `TRUNCATE` do. */
  replaces?: boolean;
}

/** A parent of a copy, clone or snapshot: every column passes unchanged. */
export const copiedParent = (table: TableRef): Parent => ({
  table,
  edges: [["", "", "copied"]],
  conditions: [],
  complete: true,
});

/** A parent about whose columns nothing is known. */
export const opaqueParent = (table: TableRef): Parent => ({
  table,
  edges: [],
  conditions: [],
  complete: false,
});

/** How a statement computes its result, with CTEs and aliases resolved. It quotes the text, literals and all. */
export interface Explanation {
  expressionOf(path: string): string | undefined;
  filters(): string[];
}
