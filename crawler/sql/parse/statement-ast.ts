// The syntax of statements. A script is a flat list: blocks are `open` and `close` marks within it.
import type { StatementKind } from "../analysis.ts";
import type { Argument, Expression, From, Query, TablePath, TypedName, TypeSyntax } from "./ast.ts";

export interface Target {
  name: TablePath;
  alias?: string;
}

export interface Assignment {
  /** A path, perhaps with subscripts. */
  column: Expression;
  value: Expression;
}

export interface Insertion {
  columns?: string[];
  /** `row` is MERGE's INSERT ROW. */
  rows: Query | Expression[][] | "row";
}

export interface MergeClause {
  /** Which side's columns the clause can see. */
  sees: "both" | "source" | "target";
  condition?: Expression;
  assignments: Assignment[];
  insertion?: Insertion;
}

export interface CreateTable {
  kind: "create-table" | "create-view";
  name: TablePath;
  isTemporary: boolean;
  ifNotExists: boolean;
  columns?: TypedName[];
  like?: TablePath;
  copyOf?: TablePath;
  query?: Query;
}

export interface FunctionSyntax {
  parameters: TypedName[];
  returns?: TypeSyntax;
  /** Absent for JavaScript, Python and remote functions. A table function's is a subquery. */
  body?: Expression;
  isTableFunction: boolean;
  /** The body's length. */
  tokens: number;
}

export interface CreateFunction extends FunctionSyntax {
  kind: "create-function";
  name: string[];
}

export interface UpdateOrDelete {
  kind: "update" | "delete";
  target: Target;
  assignments: Assignment[];
  from?: From;
  where?: Expression;
}

export interface Merge {
  kind: "merge";
  target: Target;
  source: From;
  on: Expression;
  clauses: MergeClause[];
}

/** A statement that names a table and moves no columns. */
export interface TableCommand {
  kind: "truncate" | "load" | "alter" | "drop";
  name: TablePath;
  isTemporary?: boolean;
  /** What an ALTER does to columns, in order. */
  changes?: ColumnChange[];
}

export type ColumnChange =
  | { action: "add"; column: TypedName }
  | { action: "drop"; name: string }
  | { action: "rename"; name: string; to: string };

export type BlockKind = "plain" | "branch" | "loop" | "procedure";

export interface OpenBlock {
  kind: "open";
  block: BlockKind;
  conditions: Expression[];
  /** FOR's variable and the rows that it takes. */
  each?: { name: string; query: Query };
  /** A procedure's. */
  parameters?: TypedName[];
}

export type Statement =
  | CreateTable
  | CreateFunction
  | UpdateOrDelete
  | Merge
  | TableCommand
  | OpenBlock
  | { kind: "query" | "export"; query: Query }
  | { kind: "insert"; target: Target; insertion: Insertion }
  | { kind: "rename"; name: TablePath; to: TablePath }
  | { kind: "declare"; names: string[]; type?: TypeSyntax; value?: Expression }
  | { kind: "set"; names: string[]; value: Expression }
  | { kind: "set-system"; name: string; value: Expression }
  | { kind: "execute"; text: Expression; into: string[]; using: Expression[] }
  | { kind: "call"; name: string[]; args: Argument[] }
  | { kind: "graph"; name: string[] }
  /** EXCEPTION WHEN ERROR THEN. */
  | { kind: "handler" }
  | { kind: "close"; conditions: Expression[] }
  /** Any other statement, with whatever in it could read a table. */
  | { kind: "evaluate"; expressions: Expression[] };

/** What the tokens alone say about a statement. */
export interface TableScan {
  kind: StatementKind;
  target?: TablePath;
  isTemporary: boolean;
  reads: TablePath[];
}
