import type { Aliased, From, FromItem, Join, TablePath } from "../parse/ast.ts";
import { keyOf } from "../tokenise/keywords.ts";
import { resolveCondition } from "./conditions.ts";
import { consumeAll, nameOf, resolveExpression, resolvePath } from "./expressions.ts";
import { resolveQuery } from "./queries.ts";
import { type Relation, structOf, table, withFirstRenamed } from "./rows.ts";
import type { Scope } from "./scope.ts";
import { INT64, itemShape, positionOf } from "./shapes.ts";
import { resolveGenerators, resolveTableCall } from "./table-functions.ts";
import { applyTableOperator } from "./table-operators.ts";
import { choice, elementOf, masked, part, unresolved, type Value } from "./values.ts";

/** `left` holds the FROM items before this clause, where it is itself a bracketed item. */
export function resolveFrom(outer: Scope, { first, joins }: From, left?: Scope): Scope {
  if (joins.length === 0 && !left) return resolveItem(outer, outer, first);
  const scope = (left ?? outer).child();
  scope.absorb(resolveItem(outer, scope, first));
  for (const join of joins) resolveJoin(outer, scope, join);
  return scope;
}

/** Adds the joined item to `left`. */
export function resolveJoin(
  outer: Scope,
  left: Scope,
  { side, item, on, using, keysAlias, onlyFilters }: Join,
): void {
  const right = resolveItem(outer, left, item);
  if (using) shareKeys(left, right, side, using === "natural" ? commonNames(left, right) : using);
  if (keysAlias && left.parts[0]) left.bind(keysAlias, left.parts[0].row);
  left.absorb(right);
  resolveCondition(left, on);
  if (onlyFilters) left.parts.length -= right.parts.length;
}

/** Each USING key becomes one column, ahead of all the others. */
function shareKeys(left: Scope, right: Scope, side: Join["side"], names: string[]): void {
  const { usage, budget } = left.script;
  const keys = names.map((name) => {
    const pair: [Value, Value] = [left.column(name), right.column(name)];
    usage.joins.push(pair);
    usage.consumed.push(...pair);
    usage.matched.push(...pair);
    return { name, value: side === "full" ? choice("copied", pair) : pair[side === "left" ? 0 : 1] };
  });
  for (const { parts } of [left, right]) {
    budget.spend(parts.length * names.length);
    for (const each of parts) each.hidden = new Set([...(each.hidden ?? []), ...names.map(keyOf)]);
  }
  left.parts.unshift(part(structOf(keys)));
}

function commonNames(left: Scope, right: Scope): string[] {
  const { shape } = right.star().row;
  return left
    .star()
    .row.shape.fields.filter(({ key }) => positionOf(shape, key) >= 0)
    .map(({ name }) => name);
}

/** A scope that holds only this item. Arrays and function arguments may name the items to its `left`. */
function resolveItem(outer: Scope, left: Scope, item: FromItem): Scope {
  if (item.asOf) consumeAll(outer, [item.asOf]);
  let scope = resolveSource(outer, left, item);
  if (item.columns && item.source.kind !== "generator")
    scope = outer.over(
      table(withFirstRenamed(outer.script.budget, scope.star().row, item.columns)),
      item.alias,
    );
  for (const operator of item.operators)
    scope = outer.over(applyTableOperator(scope, operator), operator.alias);
  return scope;
}

function resolveSource(outer: Scope, left: Scope, item: FromItem): Scope {
  const { source, alias } = item;
  switch (source.kind) {
    case "table": {
      const { name } = source;
      if (!isArrayPath(left, name)) return outer.overTable(resolveNamedTable(outer, name), name, alias);
      return unnest(outer, resolvePath(left, name.parts), alias ?? name.parts.at(-1), item.offsetAlias);
    }
    case "subquery":
      return outer.over(
        resolveQuery(
          source.isLateral || outer.script.dialect.features.has("implicit-lateral") ? left : outer,
          source.query,
        ),
        alias,
      );
    case "unnest":
      return unnest(
        outer,
        resolveArrays(left, source.arrays),
        alias ?? source.arrays[0]?.alias,
        item.offsetAlias,
      );
    case "joins": {
      const joined = resolveFrom(outer, source.from, left);
      return alias ? outer.over(joined.star(), alias) : joined;
    }
    case "generator":
      return outer.over(resolveGenerators(left, source.calls, item), alias ?? source.calls[0]?.name);
    case "table-function":
      return outer.over(resolveTableCall(left, source), alias);
    case "graph":
      outer.script.noteGap("graph", source.name.join("."));
      return outer.over(table(unresolved()), alias);
  }
}

export function resolveNamedTable(scope: Scope, path: TablePath): Relation {
  const cte = path.isDotted ? undefined : scope.cte(path.parts.join("."));
  if (cte) scope.script.notes?.readCte(scope, cte);
  return cte ?? table(scope.script.read(path));
}

/** `o.items` is an array where `o` is in scope, and otherwise a table in the dataset `o`. */
function isArrayPath(scope: Scope, { parts, isDotted }: TablePath): boolean {
  if (!isDotted) return false;
  const [first = "", second = ""] = scope.withTablePath(parts);
  const base = scope.findListed(first);
  if (!base) return false;
  const shape = itemShape(base.value.shape);
  const isRangeVariable = base.value === base.owner?.row;
  return (shape.open && isRangeVariable) || positionOf(shape, keyOf(second)) >= 0;
}

/** Several arrays are zipped into one of structs. */
function resolveArrays(scope: Scope, arrays: Aliased[]): Value {
  const members = arrays.map((array) => ({
    name: nameOf(array),
    value: resolveExpression(scope, array.expression),
  }));
  if (members.length === 1 && members[0]) return members[0].value;
  return structOf(members.map(({ name, value }) => ({ name, value: elementOf(value) })));
}

export function unnest(
  outer: Scope,
  array: Value,
  alias: string | undefined,
  offsetAlias: string | undefined,
): Scope {
  outer.script.usage.unnested.push(array);
  const scope = outer.over(
    { row: outer.script.notes?.element(array) ?? elementOf(array), isValueTable: true },
    alias,
    alias ? "aliased-element" : "element",
  );
  if (offsetAlias) scope.parts.push(part(structOf([{ name: offsetAlias, value: masked([array], INT64) }])));
  return scope;
}
