import type { Filter } from "../analysis.ts";
import type { Expression } from "../parse/ast.ts";
import { resolveAll, resolveExpression } from "./expressions.ts";
import type { Mention, Scope } from "./scope.ts";
import type { Value } from "./values.ts";

interface Side {
  value: Value;
  mentions: Mention[];
}

/** A WHERE or ON condition: notes which columns it joins on, and which it filters. */
export function resolveCondition(scope: Scope, condition: Expression | undefined): void {
  if (!condition) return;
  scope.script.notes?.condition(scope, condition);
  const { operator, operands } =
    condition.kind === "operation" ? condition : { operator: "test", operands: [condition] };
  if (operator === "and" || operator === "or") {
    for (const operand of operands) resolveCondition(scope, operand);
    return;
  }
  if (scope.script.isLineageOnly) {
    resolveAll(scope, operands);
    return;
  }
  const sides = operands.map((operand) => resolveSide(scope, operand));
  const keys = operator === "equality" ? joinKeys(sides, operands[1]) : undefined;
  if (keys) scope.script.usage.joins.push(keys);
  else noteFilters(scope, sides, operator === "equality" || operator === "range" ? operator : "other");
}

function resolveSide(scope: Scope, expression: Expression): Side {
  const before = scope.mentions.length;
  const value = resolveExpression(scope, expression);
  scope.script.usage.consumed.push(value);
  return { value, mentions: scope.mentions.slice(before) };
}

/** Each side must name one column, though it may wrap it: `LOWER(a.email) = b.email`. */
function joinKeys([left, right, extra]: Side[], second: Expression | undefined): [Value, Value] | undefined {
  const leftKey = left?.mentions.length === 1 ? left.mentions[0] : undefined;
  if (!leftKey || !right || extra) return undefined;
  if (second?.kind === "subquery" && second.use === "in") return [leftKey.value, right.value];
  const rightKey = right.mentions.length === 1 ? right.mentions[0] : undefined;
  return rightKey && rightKey.owner !== leftKey.owner ? [leftKey.value, rightKey.value] : undefined;
}

function noteFilters(scope: Scope, sides: Side[], comparison: Filter["comparison"]): void {
  const mentions = sides.flatMap((side) => side.mentions);
  const [subject, ...others] = sides.map((side) => side.mentions.length > 0);
  const comparesColumns = subject && others.includes(true);
  for (const { value } of mentions)
    scope.script.usage.filters.push({ value, comparison: comparesColumns ? "other" : comparison });
}
