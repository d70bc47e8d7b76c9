import type { Aliased, Expression, Select, SelectItem, SelectList, Star } from "../parse/ast.ts";
import { keyOf } from "../tokenise/keywords.ts";
import { resolveWindow } from "./calls.ts";
import { resolveCondition } from "./conditions.ts";
import { consumeAll, named, nameOf, resolveExpression } from "./expressions.ts";
import { fieldAt } from "./fields.ts";
import { resolveFrom } from "./from.ts";
import { type Relation, RowBuilder, type StarModifier, table, without } from "./rows.ts";
import type { Scope } from "./scope.ts";
import { part, type Value } from "./values.ts";

export function resolveSelect(outer: Scope, select: Select, orderBy: Expression[]): Relation {
  const scope = select.from ? resolveFrom(outer, select.from) : outer.child();
  if (scope.script.dialect.features.has("lateral-aliases")) scope.earlierItems = new Map();
  else resolveCondition(scope, select.where);
  const relation = resolveSelectList(scope, select.list);
  if (scope.earlierItems) resolveCondition(scope, select.where);
  const keys = withoutPositions(scope, select).concat(select.afterGrouping, orderBy);
  if (keys.length > 0) {
    const withAliases = scope.child();
    withAliases.parts.push(part(relation.row, "select-list"));
    consumeKeys(withAliases, keys);
    for (const condition of select.afterGrouping) scope.script.notes?.condition(scope, condition);
  }
  return relation;
}

/**
 * A position in GROUP BY can only mean an item that is no aggregate. Marks those items as used, and returns the other
 * keys.
 */
function withoutPositions(scope: Scope, { groupBy, list }: Select): Expression[] {
  if (!groupBy.some(isOrdinal) || !list.items.every((item) => "expression" in item)) return groupBy;
  for (const item of scope.plainItems) scope.script.usage.consumed.push(item);
  return groupBy.filter((key) => !isOrdinal(key));
}

/** In a cleaned text an ordinal is a `?`, which has no type. */
const isOrdinal = (key: Expression): boolean => key.kind === "literal" && (key.type ?? "INT64") === "INT64";

/**
 * GROUP BY and ORDER BY keys. An ordinal is taken to use the whole row, so that the analysis does not
 * depend on its value; it names too much only beside a `*`.
 */
export function consumeKeys(scope: Scope, keys: Expression[]): void {
  consumeAll(scope, keys);
  if (keys.some(isOrdinal)) scope.script.usage.consumed.push(scope.star().row);
}

export function resolveSelectList(scope: Scope, { items, distinct, as, windows }: SelectList): Relation {
  for (const [name, window] of windows) {
    scope.windows ??= new Map();
    scope.windows.set(keyOf(name), resolveWindow(scope, window));
  }
  const row = isPlainStar(items)
    ? scope.star().row
    : addItems(scope, new RowBuilder(scope.script.budget), items).build();
  if (distinct) scope.script.usage.consumed.push(row);
  return { row: as === "value" ? onlyColumn(row) : row, isValueTable: as !== undefined };
}

/** The value of a row that should have one column. One of unknown schema stands for itself. */
export const onlyColumn = (row: Value): Value => (row.shape.fields.length === 1 ? fieldAt(row, 0) : row);

function isPlainStar(items: SelectItem[]): boolean {
  const first = items.length === 1 ? items[0] : undefined;
  return (
    !!first &&
    "except" in first &&
    !first.base &&
    !first.rename &&
    first.except.length + first.replace.length === 0
  );
}

export function addItems(scope: Scope, row: RowBuilder, items: SelectItem[]): RowBuilder {
  for (const item of items) {
    if ("expression" in item) {
      const { aggregateCalls } = scope;
      const value = resolveExpression(scope, item.expression);
      if (scope.aggregateCalls === aggregateCalls) scope.plainItems.push(value);
      if (item.alias) scope.earlierItems?.set(keyOf(item.alias), value);
      row.add({ name: nameOf(item), value, fromLiteral: scope.script.isDynamic });
    } else addStar(scope, row, item);
  }
  return row;
}

function addStar(scope: Scope, row: RowBuilder, { base, except, replace, rename = [] }: Star): void {
  const source = base ? scope.over(table(resolveStarBase(scope, base))) : scope;
  const edits = without(except).concat(replacing(scope, replace));
  for (const [column, name] of rename)
    edits.push({ column, becomes: { name, value: source.column(column) } });
  for (const { column } of edits) named(scope, source.column(column));
  row.addAll(source.parts, edits);
}

/** `t.*` names none of the columns of `t`. */
function resolveStarBase(scope: Scope, base: Expression): Value {
  const [name, field] = base.kind === "path" ? base.parts : [];
  return name !== undefined && field === undefined ? scope.find(name).value : resolveExpression(scope, base);
}

export function replacing(scope: Scope, items: Aliased[]): StarModifier[] {
  return items.map((item) => {
    const name = nameOf(item);
    return { column: name, becomes: { name, value: resolveExpression(scope, item.expression) } };
  });
}
