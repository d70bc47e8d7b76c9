import type { Aliased, Expression, Operator } from "../parse/ast.ts";
import { resolveCall } from "./calls.ts";
import { elementMapping } from "./element-mapping.ts";
import { elementAt, fieldAt, fieldNamed } from "./fields.ts";
import { resolveNamedTable } from "./from.ts";
import { resolveQuery } from "./queries.ts";
import { structOf } from "./rows.ts";
import type { Scope } from "./scope.ts";
import { onlyColumn } from "./select.ts";
import { arrayShape, BOOL, scalarShape, shapeOfType } from "./shapes.ts";
import {
  choice,
  computed,
  constant,
  elementOf,
  masked,
  NULL,
  oneOf,
  reshaped,
  sharedShape,
  tested,
  type Value,
} from "./values.ts";

type Form<Kind extends Expression["kind"]> = Extract<Expression, { kind: Kind }>;

export function resolveExpression(
  scope: Scope,
  expression: Expression,
  notes = scope.script.notes ?? null,
): Value {
  if (notes) return notes.expression(scope, expression, resolverOf(scope, expression));
  switch (expression.kind) {
    case "path":
      return (scope.script.dialect.isStandard ? resolveStandardPath : resolvePath)(scope, expression.parts);
    case "literal":
      return expression.type ? constant(scalarShape(expression.type)) : NULL;
    case "call":
      return resolveCall(scope, expression);
    case "operation":
      return combine(expression.operator, resolveAll(scope, expression.operands));
    case "case":
      return oneOf(resolveAll(scope, expression.results), resolveAll(scope, expression.conditions));
    case "cast":
      return resolveCast(scope, expression);
    case "field":
      return named(scope, fieldNamed(resolveExpression(scope, expression.base), expression.name));
    case "subscript":
      return resolveSubscript(scope, expression);
    case "array":
      return resolveArray(scope, expression);
    case "struct":
      return resolveStruct(scope, expression);
    case "subquery":
      return resolveSubquery(scope, expression);
    case "with":
      return resolveWithVariables(scope, expression);
    case "lambda":
      return resolveLambda(scope, expression, NULL);
    case "table":
      return resolveNamedTable(scope, expression.name).row;
  }
}

/** A closure inside `resolveExpression` would cost every call, noted or not. */
const resolverOf = (scope: Scope, expression: Expression) => () => resolveExpression(scope, expression, null);

export function resolveAll(scope: Scope, expressions: Expression[]): Value[] {
  const values: Value[] = [];
  for (const expression of expressions) values.push(resolveExpression(scope, expression));
  return values;
}

/** For keys and the like, which are used but give no output. */
export function consumeAll(scope: Scope, expressions: Expression[]): void {
  for (const expression of expressions)
    scope.script.usage.consumed.push(resolveExpression(scope, expression));
}

/** The alias, or the name that BigQuery infers. Empty where there is neither. */
export function nameOf({ expression, alias }: Aliased): string {
  if (alias !== undefined) return alias;
  if (expression.kind === "path") return expression.parts.at(-1) ?? "";
  return expression.kind === "field" ? expression.name : "";
}

export function named(scope: Scope, value: Value): Value {
  scope.script.usage.named.push(value);
  return value;
}

/** A bare name is a column rather than a table. */
function resolveStandardPath(scope: Scope, parts: string[]): Value {
  if (parts.at(-1) !== "*") return resolvePath(scope, parts, parts.length === 1);
  return parts.length === 1 ? named(scope, scope.star().row) : resolvePath(scope, parts.slice(0, -1));
}

export function resolvePath(scope: Scope, written: string[], prefersColumn = false): Value {
  const parts = scope.withTablePath(written);
  const first = parts[0] ?? "";
  let { value, owner } = scope.find(first, prefersColumn);
  const column = value === owner?.row ? (parts[1] ?? first) : first;
  for (let index = 1; index < parts.length; index++) value = fieldNamed(value, parts[index] ?? "");
  if (owner) scope.mentions.push({ value, owner, column });
  return named(scope, value);
}

function combine(operator: Operator, operands: Value[]): Value {
  if (operator === "concat" && operands.some(({ shape }) => shape.element)) return choice("picked", operands);
  const isPredicate = operator !== "arithmetic" && operator !== "concat" && operator !== "negate";
  return isPredicate ? tested(operands) : computed(operands);
}

function resolveCast(scope: Scope, { operand, type, modifiers }: Form<"cast">): Value {
  const value = resolveExpression(scope, operand);
  const shape = shapeOfType(type);
  if (shape.element || shape.type === "STRUCT") return reshaped(value, shape);
  return computed([value, ...resolveAll(scope, modifiers)], shape);
}

function resolveSubscript(scope: Scope, { base, index, countsFrom }: Form<"subscript">): Value {
  const container = resolveExpression(scope, base);
  const { type, element } = container.shape;
  if (index.kind === "literal" && index.type === "INT64") {
    const offset = Number(index.text) - countsFrom;
    if (type === "STRUCT") return named(scope, fieldAt(container, offset));
    if (element) return choice("picked", [elementAt(container, offset)]);
  }
  const position = resolveExpression(scope, index);
  const isJson = type === "JSON" || position.shape.type === "STRING";
  return isJson
    ? computed([container, position])
    : choice("picked", [container], [position], element ?? container.shape);
}

function resolveArray(scope: Scope, { elements, type }: Form<"array">): Value {
  const values = resolveAll(scope, elements);
  const array = choice("picked", values, [], type ? shapeOfType(type) : arrayShape(sharedShape(values)));
  array.elementAt = (offset) => values[offset] ?? NULL;
  return array;
}

function resolveStruct(scope: Scope, { fields, type }: Form<"struct">): Value {
  const struct = structOf(
    fields.map((field) => ({ name: nameOf(field), value: resolveExpression(scope, field.expression) })),
  );
  return type ? reshaped(struct, shapeOfType(type)) : struct;
}

function resolveSubquery(scope: Scope, { use, query }: Form<"subquery">): Value {
  const { row, isValueTable } = resolveQuery(scope, query);
  if (use === "exists") return constant(BOOL);
  const value = isValueTable ? row : onlyColumn(row);
  if (use !== "array") return value;
  const array = choice("picked", [value], [], arrayShape(value.shape));
  array.elementAt = elementMapping(scope, query);
  return array;
}

function resolveWithVariables(scope: Scope, { variables, body }: Form<"with">): Value {
  const inner = scope.child();
  for (const variable of variables)
    inner.bind(nameOf(variable), resolveExpression(inner, variable.expression));
  return resolveExpression(inner, body);
}

/** The first parameter takes the array's elements, and the second their offsets. */
export function resolveLambda(scope: Scope, { parameters, body }: Form<"lambda">, array: Value): Value {
  const inner = scope.child();
  parameters.forEach((name, index) => {
    inner.bind(name, index === 0 ? elementOf(array) : masked([array]));
  });
  return resolveExpression(inner, body);
}
