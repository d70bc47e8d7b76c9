// `ARRAY(SELECT f(x) FROM UNNEST(list) x)` makes each element from the one in the same place of `list`.
import type { Query } from "../parse/ast.ts";
import { keyOf } from "../tokenise/keywords.ts";
import { resolveExpression } from "./expressions.ts";
import { elementAt } from "./fields.ts";
import { unnest } from "./from.ts";
import type { Scope } from "./scope.ts";
import { onlyColumn, resolveSelectList } from "./select.ts";
import { type Choice, choice, type Value } from "./values.ts";

/** Nothing unless the query keeps every element in its place. Its SELECT list is resolved again for each place that is read. */
export function elementMapping(scope: Scope, query: Query): Choice["elementAt"] {
  const { body: select } = query;
  if (select.kind !== "select" || !select.from || query.with) return undefined;
  const { source, alias, offsetAlias, operators } = select.from.first;
  const [unnested, zipped] = source.kind === "unnest" ? source.arrays : [];
  const others = [
    select.from.joins,
    operators,
    select.groupBy,
    select.afterGrouping,
    query.limits,
    query.pipes,
  ];
  const keepsRows = !select.where && !select.list.distinct && others.every(({ length }) => length === 0);
  if (!unnested || zipped || !keepsRows || !keepsOrder(query, offsetAlias)) return undefined;

  const { script } = scope;
  const [usage, routine] = [script.usage, script.calls.at(-1)];
  let list: Value | undefined;
  const resolveAt = (offset: number) => {
    list ??= resolveExpression(scope.child(), unnested.expression);
    const one = choice("picked", [elementAt(list, offset)], [], list.shape);
    const inner = unnest(scope, one, alias ?? unnested.alias, offsetAlias);
    const { row, isValueTable } = resolveSelectList(inner, select.list);
    if (inner.aggregateCalls > 0) return undefined;
    return isValueTable ? row : onlyColumn(row);
  };
  return (offset) => {
    // By a later statement, its variables and temporary tables may hold something else.
    if (script.usage !== usage) return undefined;
    return routine ? script.inside(routine, () => resolveAt(offset)) : resolveAt(offset);
  };
}

function keepsOrder(
  { orderBy: [key, second], endsDescending }: Query,
  offsetAlias: string | undefined,
): boolean {
  if (!key) return true;
  if (second || endsDescending || key.kind !== "path" || offsetAlias === undefined) return false;
  return keyOf(key.parts.join(".")) === keyOf(offsetAlias);
}
