import type { Column } from "#catalog/model/facts.ts";
import type { TypedName, TypeSyntax } from "../parse/ast.ts";
import { keyOf } from "../tokenise/keywords.ts";

/** As much of a type as is known. A row has the shape of a struct. */
export interface Shape {
  type: string | undefined;
  element: Shape | undefined;
  fields: Field[];
  /** It may have fields beyond those listed. */
  open: boolean;
  positions: Map<string, number> | undefined;
}

export interface Name {
  name: string;
  /** Made from a literal, as PIVOT's names are. The mark must go wherever the name goes. */
  fromLiteral?: boolean;
}

export interface Field extends Name {
  key: string;
  shape: Shape;
}

export const field = (name: string, shape: Shape, fromLiteral = false): Field => ({
  name,
  key: keyOf(name),
  shape,
  fromLiteral,
});

const shapeWith = (type: string | undefined, fields: Field[], open: boolean, element?: Shape): Shape => ({
  type,
  element,
  fields,
  open,
  positions: undefined,
});

export const scalarShape = (type?: string): Shape => shapeWith(type, [], false);
export const structShape = (fields: Field[], open = false): Shape => shapeWith("STRUCT", fields, open);
export const arrayShape = (element: Shape): Shape => shapeWith("ARRAY", [], false, element);

export const UNKNOWN = shapeWith(undefined, [], true);
/** Of some type that has no fields. */
export const SCALAR = scalarShape();
/** NULL's, which takes on the shape of whatever it is combined with. */
export const UNTYPED = scalarShape();
export const BOOL = scalarShape("BOOL");
export const INT64 = scalarShape("INT64");

/** A path passes through arrays, so an array's fields are those of its elements. */
export const itemShape = (shape: Shape): Shape => shape.element ?? shape;

export const mayBeStruct = ({ type, open }: Shape): boolean => open || type === "STRUCT";

const WORTH_INDEXING = 12;

/** The position of the first field of that name, or -1. */
export function positionOf(shape: Shape, key: string): number {
  const { fields } = shape;
  if (fields.length < WORTH_INDEXING) {
    for (let position = 0; position < fields.length; position++)
      if (fields[position]?.key === key) return position;
    return -1;
  }
  shape.positions ??= positionsOf(fields);
  return shape.positions.get(key) ?? -1;
}

/** Where names differ only in case, as PostgreSQL allows, the one that is spelled just so. */
export function positionOfName(shape: Shape, name: string, key?: string): number {
  if (shape.fields.length === 0) return -1;
  const first = positionOf(shape, key ?? keyOf(name));
  if (first < 0 || shape.fields[first]?.name === name) return first;
  shape.positions ??= positionsOf(shape.fields);
  return shape.positions.get(`"${name}`) ?? first;
}

function positionsOf(fields: Field[]): Map<string, number> {
  const positions = new Map<string, number>();
  fields.forEach(({ key, name }, position) => {
    const entry = positions.has(key) ? `"${name}` : key;
    if (!positions.has(entry)) positions.set(entry, position);
  });
  return positions;
}

/** The shape of a value that may come from either. */
export function commonShape(first: Shape, second: Shape): Shape {
  if (first === second || second === UNTYPED || second.element === UNTYPED)
    return first === UNTYPED ? second : first;
  if (first === UNTYPED || first.element === UNTYPED) return second;
  if (first === SCALAR && (second.element || second.type === "STRUCT")) return second;
  if (first.type === second.type || first.element || first.type === "STRUCT" || first === UNKNOWN)
    return first;
  return SCALAR;
}

const TYPE_SYNONYMS = new Map([
  ...["INT", "SMALLINT", "INTEGER", "BIGINT", "TINYINT", "BYTEINT"].map((name) => [name, "INT64"] as const),
  ["BOOLEAN", "BOOL"],
  ["DECIMAL", "NUMERIC"],
  ["BIGDECIMAL", "BIGNUMERIC"],
]);

export function shapeOfType(type: TypeSyntax | undefined): Shape {
  if (!type) return UNKNOWN;
  if (type.fields) return shapeOfDefinitions(type.fields);
  if (type.name === "ARRAY") return arrayShape(shapeOfType(type.element));
  return scalarShape(TYPE_SYNONYMS.get(type.name) ?? type.name);
}

export function shapeOfDefinitions(definitions: TypedName[]): Shape {
  return structShape(definitions.map(({ name, type }) => field(name, shapeOfType(type))));
}

const schemaShapes = new WeakMap<Column[], Shape>();

/** An empty schema is one that the source did not give. */
export function shapeOfSchema(columns: Column[] | undefined): Shape {
  if (!columns?.length) return UNKNOWN;
  const row = schemaShapes.get(columns) ?? nest(columns);
  schemaShapes.set(columns, row);
  return row;
}

function nest(columns: Column[]): Shape {
  const row = structShape([]);
  const structs = new Map<string, Shape>();
  for (const { path, type, mode } of columns) {
    const dot = path.lastIndexOf(".");
    const parent = dot < 0 ? undefined : structs.get(path.slice(0, dot));
    const shape = type === "STRUCT" ? structShape([]) : /^bool/i.test(type) ? BOOL : scalarShape(type);
    if (type === "STRUCT") structs.set(path, shape);
    (parent ?? row).fields.push(
      field(parent ? path.slice(dot + 1) : path, mode === "repeated" ? arrayShape(shape) : shape),
    );
  }
  return row;
}
