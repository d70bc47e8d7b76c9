// Taking a field of a value, which is also how a column is taken from a row.
import { type Budget, LIMITS, STEPS_PER_CHOICE } from "../limits.ts";
import { keyOf, wordSet } from "../tokenise/keywords.ts";
import { itemShape, type Name, positionOf, positionOfName, SCALAR, type Shape, UNKNOWN } from "./shapes.ts";
import {
  type Choice,
  choice,
  computed,
  constant,
  elementOf,
  NULL,
  type Part,
  type Struct,
  type TableColumn,
  unresolved,
  type Value,
} from "./values.ts";

export const PSEUDO_COLUMNS = wordSet(`
  _TABLE_SUFFIX _PARTITIONTIME _PARTITIONDATE _FILE_NAME _CHANGE_TYPE _CHANGE_TIMESTAMP _CHANGE_IS_FOR_UPDATE
`);

/** Stands for all the columns of an open row that its shape does not list. */
export const UNLISTED = "*";

export function fieldNamed(value: Value, name: string): Value {
  return takeField(value, name, positionOfName(itemShape(value.shape), name));
}

export function fieldAt(value: Value, position: number): Value {
  return takeField(value, itemShape(value.shape).fields[position]?.name ?? "", position);
}

/** The field that matches one of another row. A name made from a literal is never assumed to be a column of a table. */
export function counterpart(value: Value, { name, fromLiteral }: Name): Value {
  const isListed = positionOf(itemShape(value.shape), keyOf(name)) >= 0;
  return fieldNamed(value, fromLiteral && !isListed ? UNLISTED : name);
}

/** `position` is -1 for a name that the value's shape does not list. */
function takeField(value: Value, name: string, position: number): Value {
  const listed = position < 0 ? undefined : itemShape(value.shape).fields[position]?.shape;
  switch (value.kind) {
    case "unsettled":
      return value;
    case "computed":
      return listed ? computed([value], listed) : value;
    case "struct":
      return (listed && value.values[position]) ?? unlistedField(value, name);
  }
  if (value.depth >= LIMITS.fieldDepth) return computed([value], UNKNOWN);
  const id = listed ? position : keyOf(name);
  value.children ??= new Map();
  let child = value.children.get(id);
  if (!child) {
    child =
      value.kind === "column"
        ? columnField(value, name, position)
        : partOfChoice({ of: value, name, position }, listed ?? UNKNOWN);
    value.children.set(id, child);
  }
  return child;
}

function columnField(parent: TableColumn, name: string, position: number): Value {
  const { fields, open } = itemShape(parent.shape);
  const listed = position < 0 ? undefined : fields[position];
  if (name === UNLISTED) return open ? parent : NULL;
  if (!listed && parent.depth === 0 && PSEUDO_COLUMNS.has(keyOf(name))) return constant(SCALAR);
  // Inside JSON, a path goes on past the schema.
  if (!listed && !open) return parent.depth === 0 ? unresolved() : computed([parent]);
  const spelling = listed?.name ?? name;
  return {
    kind: "column",
    shape: listed?.shape ?? (parent.isFlat ? SCALAR : UNKNOWN),
    table: parent.table,
    path: parent.depth === 0 ? spelling : `${parent.path}.${spelling}`,
    isFlat: false,
    parent,
    depth: parent.depth + 1,
    children: undefined,
  };
}

/** `array[OFFSET(2)]`. Where the places of its elements are unknown, it may be any of them. */
export function elementAt(array: Value, offset: number): Value {
  const { element } = array.shape;
  // An element of an array of arrays stands for the outer array, whose places are not its own.
  if (array.kind !== "choice" || !element || element.element || array.depth >= LIMITS.fieldDepth)
    return elementOf(array);
  const id = `[${offset}]`;
  array.children ??= new Map();
  const child = array.children.get(id) ?? partOfChoice({ of: array, offset }, element);
  array.children.set(id, child);
  return child;
}

function partOfChoice(options: Exclude<Choice["options"], Value[]>, shape: Shape): Choice {
  const { flow, influences, depth } = options.of;
  return {
    kind: "choice",
    shape,
    flow,
    options,
    isEntire: true,
    elementAt: undefined,
    influences,
    depth: depth + 1,
    children: undefined,
  };
}

function unlistedField({ rest }: Struct, name: string): Value {
  if (name !== UNLISTED) return guessField(likeliestHolders(rest, keyOf(name)), name);
  return choice(
    "copied",
    rest.map(({ row }) => fieldNamed(row, UNLISTED)),
    [],
    UNKNOWN,
  );
}

/**
 * Put off until tracing: a long chain of unions is then walked without recursion, only for the columns
 * that are wanted, and after a recursive CTE has been tied into its cycle.
 */
export function optionsOf(value: Choice, budget: Budget): Value[] {
  if (Array.isArray(value.options)) return value.options;
  if ("offset" in value.options) {
    value.options = elementOptions(value.options.of, value.options.offset, budget);
    return value.options;
  }
  const { of, name, position } = value.options;
  const { fields } = itemShape(of.shape);
  const wholes = optionsOf(of, budget);
  for (const whole of wholes) budget.spend(whole.kind === "choice" ? STEPS_PER_CHOICE : 1);
  value.options = wholes.map((option) =>
    position >= 0 && itemShape(option.shape).fields.length === fields.length
      ? fieldAt(option, position)
      : counterpart(option, fields[position] ?? { name }),
  );
  return value.options;
}

function elementOptions(array: Choice, offset: number, budget: Budget): Value[] {
  const element = array.elementAt?.(offset);
  if (element) return [element];
  const options = optionsOf(array, budget);
  budget.spend(options.length * STEPS_PER_CHOICE);
  return array.isEntire ? options.map((option) => elementAt(option, offset)) : options;
}

/** The open rows that an unlisted column could be in, narrowed by what the text has shown so far. */
export function likeliestHolders(parts: Part[], key: string): Part[] {
  const open = parts.filter(
    ({ row, hidden, origin }) => row.shape.open && origin !== "select-list" && !hidden?.has(key),
  );
  if (open.length < 2) return open;
  const seenWithIt = open.filter(({ row }) => "children" in row && row.children?.has(key));
  if (seenWithIt.length > 0) return seenWithIt;
  const unaliased = open.filter(({ origin }) => origin !== "aliased-element");
  return unaliased.length > 0 ? unaliased : open;
}

/** Among more open rows than this, a name could be any column of any of them. */
export const MAX_CANDIDATES = 32;

export function guessField(holders: Part[], name: string): Value {
  if (holders.length > MAX_CANDIDATES) return unresolved(holders.map(({ row }) => row));
  if (holders.length === 1 && holders[0]) return fieldNamed(holders[0].row, name);
  const candidates = [...new Set(holders.map(({ row }) => fieldNamed(row, name)))];
  return candidates.length === 1 && candidates[0] ? candidates[0] : unresolved(candidates);
}
