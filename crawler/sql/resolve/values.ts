// Name resolution turns each expression into a value: a node in a graph whose leaves are table columns.
// Passing a column on makes no node, and a recursive CTE makes a cycle. A row is a struct like any other.
import type { TableName } from "../analysis.ts";
import { BOOL, commonShape, SCALAR, type Shape, UNKNOWN, UNTYPED } from "./shapes.ts";

/** A column or nested field of a real table or, with an empty path, its whole row. */
export interface TableColumn {
  kind: "column";
  shape: Shape;
  table: TableName;
  path: string;
  /** The row of a table whose columns hold no columns, whatever a query takes out of them. */
  isFlat: boolean;
  parent: TableColumn | undefined;
  depth: number;
  children: Map<string | number, Value> | undefined;
}

/** Made from its inputs, with no telling which part of it comes from which. A constant has none. */
export interface Computed {
  kind: "computed";
  shape: Shape;
  inputs: Value[];
  /** The inputs cannot be read back from it, as from a hash or a count. */
  masks: boolean;
}

export interface Struct {
  kind: "struct";
  shape: Shape;
  /** One for each of the shape's fields. */
  values: Value[];
  /** Rows of unknown schema whose further columns it also holds. */
  rest: Part[];
}

/** One of its options, as after UNION or COALESCE. A field of it is the same choice among their fields. */
export interface Choice {
  kind: "choice";
  shape: Shape;
  flow: "copied" | "picked";
  /** For a field or an element of another choice, this says which until `optionsOf` is first asked. */
  options: Value[] | { of: Choice; name: string; position: number } | { of: Choice; offset: number };
  /** The value is one of the options entire, so an array keeps its elements' places. `ARRAY_CONCAT` does not. */
  isEntire: boolean;
  /** For an array that is built place by place, as `[a, b]`. Gives nothing where the place cannot be told after all. */
  elementAt: ((offset: number) => Value | undefined) | undefined;
  /** What decides among the options. */
  influences: Value[];
  depth: number;
  children: Map<string | number, Value> | undefined;
}

/** A name that the known schemas cannot resolve. It is one of the candidates, if there are any. */
export interface Unresolved {
  kind: "unsettled";
  shape: Shape;
  candidates: Value[];
}

export type Value = TableColumn | Computed | Struct | Choice | Unresolved;

/** A row whose columns can be named without a qualifier. */
export interface Part {
  row: Value;
  /** Keys of columns that USING, EXCEPT or the like took away. */
  hidden: ReadonlySet<string> | undefined;
  /** What an open row is. A name that no schema lists more likely belongs to the earlier of these. */
  origin: "table" | "element" | "aliased-element" | "select-list";
}

export const part = (row: Value, origin: Part["origin"] = "table"): Part => ({
  row,
  hidden: undefined,
  origin,
});

export const constant = (shape: Shape): Value => ({ kind: "computed", shape, inputs: [], masks: false });
export const NULL = constant(UNTYPED);

export const unresolved = (candidates: Value[] = []): Value => ({
  kind: "unsettled",
  shape: UNKNOWN,
  candidates,
});

export function tableRow(table: TableName, shape: Shape, isFlat: boolean): TableColumn {
  return { kind: "column", shape, table, path: "", isFlat, parent: undefined, depth: 0, children: undefined };
}

const varies = (value: Value): boolean => value.kind !== "computed" || value.inputs.length > 0;

export function computed(operands: Value[], shape = SCALAR, masks = false): Value {
  const inputs = operands.filter(varies);
  const [first] = inputs;
  // A function of one computed value has that value's inputs, which keeps long chains shallow.
  const isOfOne = first?.kind === "computed" && inputs.every((input) => input === first);
  return {
    kind: "computed",
    shape,
    inputs: isOfOne ? first.inputs : inputs,
    masks: masks || (isOfOne && first.masks),
  };
}

export const masked = (operands: Value[], shape = SCALAR): Value => computed(operands, shape, true);

/** The result of testing values. It masks them, unless the value is a boolean, which a test reveals. */
export function tested(operands: Value[]): Value {
  return computed(
    operands,
    BOOL,
    operands.every(({ shape }) => shape.type !== "BOOL"),
  );
}

export const sharedShape = (values: Value[]): Shape =>
  values.reduce((shape, value) => commonShape(shape, value.shape), UNTYPED);

export function choice(
  flow: Choice["flow"],
  options: Value[],
  influences: Value[] = [],
  shape = sharedShape(options),
): Choice {
  return {
    kind: "choice",
    shape,
    flow,
    options,
    isEntire: flow === "copied",
    elementAt: undefined,
    influences: influences.filter(varies),
    depth: 0,
    children: undefined,
  };
}

/** A choice such as that of CASE, where `isEntire` holds though the value is picked. */
export function oneOf(options: Value[], influences: Value[]): Choice {
  const value = choice("picked", options, influences);
  value.isEntire = true;
  return value;
}

/** The same value under another type. A struct's fields are matched by position. */
export const reshaped = (value: Value, shape: Shape): Value => choice("copied", [value], [], shape);

export const elementOf = (array: Value): Value =>
  array.shape.element ? reshaped(array, array.shape.element) : array;
