import type { Pipe } from "../parse/ast.ts";
import { keyOf } from "../tokenise/keywords.ts";
import { resolveCondition } from "./conditions.ts";
import { named } from "./expressions.ts";
import { resolveJoin } from "./from.ts";
import { defineCtes, resolveQuery } from "./queries.ts";
import { RowBuilder, type StarModifier, table, without } from "./rows.ts";
import type { Scope } from "./scope.ts";
import { addItems, consumeKeys, replacing, resolveSelectList } from "./select.ts";
import { combineRelations } from "./set-operations.ts";
import { resolveTableCall } from "./table-functions.ts";
import { applyTableOperator } from "./table-operators.ts";
import { part } from "./values.ts";

/** Gives the scope after the operator: `input` itself where the table aliases live on, or else a new one. */
export function resolvePipe(outer: Scope, input: Scope, pipe: Pipe): Scope {
  const { script } = outer;
  switch (pipe.kind) {
    case "select":
      return outer.over(resolveSelectList(input, pipe.list));
    case "aggregate": {
      const keys = addItems(input, new RowBuilder(script.budget), pipe.groupBy).build();
      script.usage.consumed.push(keys);
      return outer.over(
        table(addItems(input, new RowBuilder(script.budget).addAll([part(keys)]), pipe.items).build()),
      );
    }
    case "as":
      return outer.over(input.result(), pipe.alias);
    case "call":
      return outer.over(resolveTableCall(outer, pipe.call, input.result().row), pipe.alias);
    case "set-operation": {
      const operands = pipe.operands.map((operand) => resolveQuery(outer, operand));
      return outer.over(combineRelations(script, pipe.operator, [input.result(), ...operands]));
    }
    case "pivot":
    case "unpivot":
    case "match-recognize":
      return outer.over(applyTableOperator(input, pipe), pipe.alias);
    case "where":
      resolveCondition(input, pipe.condition);
      return input;
    case "rows":
      consumeKeys(input, pipe.keys);
      return input;
    case "distinct":
      script.usage.consumed.push(input.result().row);
      return input;
    case "with":
      defineCtes(outer, pipe.with);
      return input;
    case "join":
      resolveJoin(outer, input, pipe.join);
      break;
    case "extend": {
      const { row } = resolveSelectList(input, pipe.list);
      for (const { key } of row.shape.fields) input.aliases.delete(key);
      input.parts.push(part(row));
      break;
    }
    case "set":
      edit(input, replacing(input, pipe.items));
      break;
    case "drop":
      edit(input, without(pipe.names));
      break;
    case "rename":
      edit(
        input,
        pipe.names.map(([column, name]) => ({ column, becomes: { name, value: input.column(column) } })),
      );
      break;
  }
  input.valueTable = undefined;
  return input;
}

/** Table aliases still give the original columns afterwards, unless they share a name with an edited one. */
function edit(scope: Scope, edits: StarModifier[]): void {
  for (const { column } of edits) {
    named(scope, scope.column(column));
    scope.aliases.delete(keyOf(column));
  }
  scope.parts = [part(scope.star(edits).row)];
}
