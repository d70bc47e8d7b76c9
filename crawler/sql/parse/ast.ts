// The syntax of expressions and queries, keeping only what bears on lineage.
// Chains (`a OR b OR c`, joins, unions, pipes) are lists, so that length never becomes depth.

export interface TypeSyntax {
  /** In upper case, and without parameters: `NUMERIC`, `ARRAY`, `STRUCT`. */
  name: string;
  element?: TypeSyntax;
  fields?: TypedName[];
}

export interface TypedName {
  /** Empty for a struct's unnamed field. */
  name: string;
  type?: TypeSyntax;
}

export interface Literal {
  kind: "literal";
  /** Absent for NULL and for query parameters. */
  type?: string;
  /** As written, but without the type that leads a typed literal. */
  text: string;
}

/** `equality` and `range` compare the first operand with the others; `test` is any other predicate. */
export type Operator = "and" | "or" | "equality" | "range" | "test" | "concat" | "negate" | "arithmetic";

/** `parameter` is the name before `=>`. */
export type Argument = Expression & { parameter?: string };

export interface Call {
  kind: "call";
  name: string[];
  args: Argument[];
  /** What steers an aggregate: its ORDER BY, HAVING MAX and the like. */
  modifiers: Expression[];
  window?: Window;
}

export interface Window {
  base?: string;
  keys: Expression[];
}

export type Expression =
  | Literal
  | Call
  /** A last part of `*` makes it a whole row. */
  | { kind: "path"; parts: string[] }
  | { kind: "field"; base: Expression; name: string }
  | { kind: "subscript"; base: Expression; index: Expression; countsFrom: 0 | 1 }
  | { kind: "operation"; operator: Operator; operands: Expression[] }
  | { kind: "case"; conditions: Expression[]; results: Expression[] }
  | { kind: "cast"; operand: Expression; type: TypeSyntax; modifiers: Expression[] }
  | { kind: "array"; elements: Expression[]; type?: TypeSyntax }
  | { kind: "struct"; fields: Aliased[]; type?: TypeSyntax }
  | { kind: "subquery"; use: "scalar" | "array" | "exists" | "in"; query: Query }
  | { kind: "with"; variables: Aliased[]; body: Expression }
  | { kind: "lambda"; parameters: string[]; body: Expression }
  /** `TABLE name`, as an argument. */
  | { kind: "table"; name: TablePath };

export interface Aliased {
  expression: Expression;
  alias?: string;
}

export interface Star {
  /** What stands before `.*`. */
  base?: Expression;
  except: string[];
  replace: Aliased[];
  rename?: [from: string, to: string][];
}

export type SelectItem = Aliased | Star;

export interface SelectList {
  items: SelectItem[];
  distinct: boolean;
  distinctOn?: Expression[];
  as?: "struct" | "value";
  windows: [name: string, window: Window][];
}

export interface Select {
  kind: "select";
  list: SelectList;
  from?: From;
  where?: Expression;
  groupBy: Expression[];
  /** HAVING and QUALIFY. */
  afterGrouping: Expression[];
}

export interface SetOperator {
  name: "union" | "intersect" | "except";
  distinct: boolean;
  /** Present when columns are matched by name, and then says whose are kept. If strict, every operand must have them. */
  byName?: { keep: "left" | "common" | "all"; columns?: string[]; isStrict?: boolean };
}

export interface SetOperation {
  kind: "set-operation";
  operator: SetOperator;
  operands: QueryBody[];
}

export interface With {
  recursive: boolean;
  tables: { name: string; columns?: string[]; query: Query; added?: Aliased[] }[];
}

export type QueryBody = Select | SetOperation | Query | { kind: "from"; from: From };

export interface Query {
  kind: "query";
  with?: With;
  body: QueryBody;
  /** ORDER BY keys. */
  orderBy: Expression[];
  /** The last of them has DESC. */
  endsDescending?: boolean;
  /** LIMIT and OFFSET. */
  limits: Expression[];
  pipes: Pipe[];
}

export interface TablePath {
  /** Split at every dot, also inside backticks. */
  parts: string[];
  /** It has several identifiers, so the first may be an alias: `o.items`, but not `` `o.items` ``. */
  isDotted: boolean;
}

export interface TableCall {
  kind: "table-function";
  name: string[];
  args: Argument[];
}

/** A built-in function that makes rows of its arguments, such as `generate_series` or `FLATTEN`. */
export interface GeneratorCall {
  name: string;
  args: Expression[];
  /** An empty name takes the item's alias, or else the function's name. */
  columns: string[];
  /** Its column holds the very elements of its argument. */
  unnests: boolean;
}

export type TableSource =
  | { kind: "generator"; calls: GeneratorCall[] }
  | TableCall
  | { kind: "table"; name: TablePath }
  | { kind: "subquery"; query: Query; isLateral?: boolean }
  | { kind: "unnest"; arrays: Aliased[] }
  | { kind: "joins"; from: From }
  | { kind: "graph"; name: string[] };

export interface FromItem {
  source: TableSource;
  alias?: string;
  /** New names for its first columns: `AS t (a, b)`. */
  columns?: string[];
  offsetAlias?: string;
  /** FOR SYSTEM_TIME AS OF. */
  asOf?: Expression;
  operators: TableOperator[];
}

export interface Join {
  side: "left" | "right" | "full";
  item: FromItem;
  on?: Expression;
  using?: string[] | "natural";
  /** `USING (id) AS k` names a row of the keys. */
  keysAlias?: string;
  /** A semi or anti join, which adds no columns. */
  onlyFilters?: boolean;
}

export interface From {
  first: FromItem;
  joins: Join[];
}

export interface Pivot {
  kind: "pivot";
  aggregates: Aliased[];
  key: Expression;
  values: Aliased[];
  /** Where the values are only known at run time, as after `IN (ANY)`: what chooses and orders them. */
  chosenBy?: Expression[];
  alias?: string;
}

export interface Unpivot {
  kind: "unpivot";
  valueNames: string[];
  labelName: string;
  /** Each holds one column for each of `valueNames`. */
  groups: Expression[][];
  alias?: string;
}

export interface MatchRecognize {
  kind: "match-recognize";
  partitionBy: Expression[];
  orderBy: Expression[];
  measures: Aliased[];
  definitions: Aliased[];
  alias?: string;
}

export type TableOperator = Pivot | Unpivot | MatchRecognize;

export type Pipe =
  | TableOperator
  | { kind: "select" | "extend"; list: SelectList }
  | { kind: "set"; items: Aliased[] }
  | { kind: "drop"; names: string[] }
  | { kind: "rename"; names: [from: string, to: string][] }
  | { kind: "as"; alias: string }
  | { kind: "where"; condition: Expression }
  /** ORDER BY, LIMIT, TABLESAMPLE and ASSERT, which keep every column. */
  | { kind: "rows"; keys: Expression[] }
  | { kind: "distinct" }
  | { kind: "aggregate"; items: SelectItem[]; groupBy: Aliased[] }
  | { kind: "join"; join: Join }
  | { kind: "call"; call: TableCall; alias?: string }
  | { kind: "set-operation"; operator: SetOperator; operands: Query[] }
  | { kind: "with"; with: With };
