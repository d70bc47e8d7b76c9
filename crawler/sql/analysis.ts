// What `analyseSql` takes and gives. Nothing in a result holds a literal unless it is marked `fromLiteral`.

import type { Column, Routine } from "#catalog/model/facts.ts";
import type { StatementKind } from "#catalog/model/jobs.ts";
import type { SqlDialect } from "#catalog/model/systems.ts";

/**
 * A part that neither the text nor the defaults give is empty. Wildcards keep their `*`; decorators are
 * stripped. Within one analysis each table is one object, so identity can stand for equality.
 */
export interface TableName {
  project: string;
  dataset: string;
  table: string;
}

export interface StoredRoutine extends Routine {
  /** Under which results list it, among the tables that are read. */
  name: TableName;
}

export interface AnalysisOptions {
  /** GoogleSQL unless given. */
  dialect?: SqlDialect;
  defaultProject?: string;
  defaultDataset?: string;
  /** Asked once for each table or wildcard. Returning the same array each time saves indexing it again. */
  columnsOf?(table: TableName): Column[] | undefined;
  /** Asked at each call. Returning the same object each time saves parsing its body again. */
  routineOf?(name: TableName): StoredRoutine | undefined;
  /** The schema of the view or table that a query's result becomes. It names the fields of `f(x).*`. */
  resultColumns?: Column[];
  /** The text is legacy SQL, which is read at table level only. A `#legacySQL` line says the same. */
  legacy?: boolean;
  /** Saves time by leaving `references`, `indirect`, `keys`, `joins` and `filters` empty, and every table opaque. */
  lineageOnly?: boolean;
}

export interface ColumnName {
  table: TableName;
  /** Dotted, and spelled as in the schema where that is known. A struct stands for all its fields. */
  path: string;
}

/**
 * - `copied`: the value passes unchanged (selected, renamed, united, unnested, put in a struct's field).
 * - `picked`: some of the source's very values pass (`COALESCE`, a `CASE` result, `MAX`, `LAG`, `ARRAY_AGG`).
 * - `computed`: anything else, including conditions and window keys.
 */
export type Flow = "copied" | "picked" | "computed" | "masked";

export interface ColumnSource extends ColumnName {
  flow: Flow;
}

export interface OutputColumn {
  path: string;
  /** As in `Column`; absent where it is not known. */
  type?: string;
  mode?: "repeated";
  sources: ColumnSource[];
  /** The name was made from a literal, such as a PIVOT value. From a logged query it must not be stored. */
  fromLiteral?: true;
}

/** Two columns compared for equality across the items of a FROM clause, or by `IN (SELECT …)`. */
export interface JoinKey {
  left: ColumnName;
  right: ColumnName;
}

export interface Filter extends ColumnName {
  /** `equality` is `=` or `IN` and `range` is `<`, `>` or `BETWEEN`, against values from outside the row. */
  comparison: "equality" | "range" | "other";
}

export type { StatementKind };

export interface StatementAnalysis {
  kind: StatementKind;
  /** Absent when nothing is written, or only a temporary table. */
  target?: TableName;
  /** It writes a temporary table. Later statements that read that table list this one's source tables as their own. */
  temporary?: true;
  /** It is in the body of a procedure that the text defines, so it may not have run. */
  inProcedure?: true;
  /** The tables that it reads, also through temporary tables, variables and functions, and the routines that it calls. */
  tables: TableName[];
  /** The result's columns, or the target's assigned ones, each struct just before its fields. */
  columns: OutputColumn[];
  /** False when `columns` may lack a column or a source, or guesses a name, for want of a schema. */
  columnsComplete: boolean;
  /** Every column that it names or uses. One that a `*` brings in and nothing then takes is left out. */
  references: ColumnName[];
  /** The columns that must exist for it to run: those that it names, or that a set operation matches by position. */
  required: ColumnName[];
  /** The arrays that give it rows, and from which it takes nothing else. */
  unnested: ColumnName[];
  /** The references that feed no output column: keys, and those that are only mentioned. */
  indirect: ColumnName[];
  /** The references that decide which rows there are, or their order, also where they feed an output column. */
  keys: ColumnName[];
  /** Tables whose columns may be used beyond `references`, as by `*` over an unknown schema. */
  opaqueTables: TableName[];
  joins: JoinKey[];
  filters: Filter[];
  /** Why it was read at table level only. Then every table in `tables` is opaque. */
  error?: AnalysisError;
}

export interface AnalysisError {
  /** Quotes nothing from the text but keywords and punctuation. */
  message: string;
  line: number;
  column: number;
}

/** A reason why the text may read tables that `reads` does not name in full. */
export interface Gap {
  reason:
    | "unparsed"
    /** EXECUTE IMMEDIATE of a text that is only known at run time. */
    | "dynamic-sql"
    | "procedure"
    | "table-function"
    /** A persistent scalar function whose body is not known, and may hold a query. */
    | "function"
    | "graph"
    /** A one-part name with no default dataset. It is in `reads`, with an empty `dataset`. */
    | "unresolved-table";
  /** The routine or table, as written. */
  name?: string;
}

export interface SqlAnalysis {
  /** Never a temporary table or an INFORMATION_SCHEMA view; a DML target only if it is also a source. */
  reads: TableName[];
  /** Tables and views that are created or whose rows change. ALTER and DROP show only in `statements`. */
  writes: TableName[];
  /** In order, each statement that queries or writes. */
  statements: StatementAnalysis[];
  /** Those that it leaves behind, in lower case. */
  temporaryTables: string[];
  gaps: Gap[];
  errors: AnalysisError[];
}
