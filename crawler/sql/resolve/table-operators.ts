import type { Aliased, Expression, MatchRecognize, Pivot, TableOperator, Unpivot } from "../parse/ast.ts";
import { stringValueOf } from "../tokenise/tokenise.ts";
import { consumeAll, nameOf, resolveAll, resolveExpression } from "./expressions.ts";
import { type Relation, RowBuilder, table, without } from "./rows.ts";
import type { Scope } from "./scope.ts";
import { addItems } from "./select.ts";
import { SCALAR, UNKNOWN } from "./shapes.ts";
import { choice, computed, constant, masked, NULL, part } from "./values.ts";

export function applyTableOperator(input: Scope, operator: TableOperator): Relation {
  if (operator.kind === "pivot") return pivot(input, operator);
  return operator.kind === "unpivot" ? unpivot(input, operator) : matchRecognize(input, operator);
}

/** Starts a row with the columns that no expression since `firstMention` has named. */
function remainingColumns(input: Scope, firstMention: number): RowBuilder {
  const taken = without(input.mentions.slice(firstMention).map(({ column }) => column));
  return new RowBuilder(input.script.budget).addAll(input.parts, taken);
}

function pivot(input: Scope, { aggregates, key, values, chosenBy }: Pivot): Relation {
  const { usage, budget, isDynamic, dialect } = input.script;
  const firstMention = input.mentions.length;
  const keyValue = resolveExpression(input, key);
  const cells = aggregates.map(({ expression, alias }) => {
    const aggregate = resolveExpression(input, expression);
    return { alias, value: choice("picked", [aggregate], [masked([keyValue])]) };
  });
  // The remaining columns are what it groups by.
  usage.consumed.push(remainingColumns(input, firstMention).build());
  const row = remainingColumns(input, firstMention);
  if (chosenBy) {
    consumeAll(input, chosenBy);
    row.addAll([
      part(
        computed(
          cells.map(({ value }) => value),
          UNKNOWN,
        ),
      ),
    ]);
  }
  for (const pivotValue of values) {
    budget.spend(cells.length);
    for (const { alias, value } of cells)
      row.add({
        name: dialect.pivotColumn?.(writtenValue(pivotValue), alias) ?? pivotColumnName(alias, pivotValue),
        value,
        fromLiteral: isDynamic || !pivotValue.alias,
      });
  }
  return table(row.build());
}

const writtenValue = ({ expression, alias }: Aliased): string =>
  alias ?? (expression.kind === "literal" ? expression.text : nameOfConstant(expression));

function pivotColumnName(prefix: string | undefined, { expression, alias }: Aliased): string {
  const name = alias ?? nameOfConstant(expression);
  if (prefix) return `${prefix}_${name}`;
  const isNumeric = expression.kind !== "literal" || expression.type !== "STRING";
  return !alias && isNumeric && /^\d/.test(name) ? `_${name}` : name;
}

/** `'paid'` gives `paid`, `-1.5` gives `minus_1_point_5`, and `DATE '2024-01-31'` gives `2024_01_31`. */
function nameOfConstant(expression: Expression): string {
  if (expression.kind === "operation" && expression.operator === "negate")
    return `minus_${expression.operands.map(nameOfConstant).join("")}`;
  if (expression.kind === "cast") return nameOfConstant(expression.operand);
  if (expression.kind === "struct")
    return expression.fields
      .map((field) => [field.alias, nameOfConstant(field.expression)].filter(Boolean).join("_"))
      .join("_");
  if (expression.kind !== "literal") return nameOf({ expression });
  const text = /['"]$/.test(expression.text) ? stringValueOf(expression.text) : expression.text;
  if (expression.type === "STRING") return text;
  return expression.type === "DATE"
    ? text.replaceAll("-", "_")
    : text.replace(/^-/, "minus_").replace(".", "_point_");
}

function unpivot(input: Scope, { valueNames, labelName, groups }: Unpivot): Relation {
  const firstMention = input.mentions.length;
  const columns = groups.map((group) => resolveAll(input, group));
  const row = remainingColumns(input, firstMention);
  valueNames.forEach((name, position) => {
    input.script.budget.spend(columns.length);
    const options = columns.map((group) => group[position] ?? NULL);
    row.add({ name, value: choice("copied", options) });
  });
  return table(row.add({ name: labelName, value: constant(SCALAR) }).build());
}

function matchRecognize(
  input: Scope,
  { partitionBy, orderBy, measures, definitions }: MatchRecognize,
): Relation {
  const scope = input.child();
  const { row: inputRow } = input.star();
  // A pattern variable ranges over the input's rows.
  for (const definition of definitions) scope.bind(nameOf(definition), inputRow);
  consumeAll(scope, [...partitionBy, ...orderBy, ...definitions.map(({ expression }) => expression)]);
  const keys = partitionBy.map((expression) => ({ expression }));
  return table(addItems(scope, new RowBuilder(input.script.budget), [...keys, ...measures]).build());
}
