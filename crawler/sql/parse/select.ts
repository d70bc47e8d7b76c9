import { wordSet } from "../tokenise/keywords.ts";
import type { Aliased, Expression, From, Select, SelectItem, SelectList, Star } from "./ast.ts";
import { acceptBy, parseWindow, skipSortOrder } from "./calls.ts";
import type { Cursor } from "./cursor.ts";
import { parseAliased, parseExpression } from "./expressions.ts";
import { parseFrom } from "./from.ts";
import { parseAlias, parseNameList, startsClause } from "./names.ts";
import { literal } from "./primaries.ts";
import { startsSetOperator } from "./queries.ts";
import { impliedName } from "./standard-expressions.ts";
import { acceptSample, parseHierarchy, parsePrefixAlias, parseStandardStar } from "./standard-queries.ts";

const AFTER_A_LIST = wordSet("FROM WHERE GROUP HAVING WINDOW ORDER LIMIT ) |>");

/** `leading` is a FROM clause that came first, after which DuckDB needs no SELECT. */
export function parseSelect(cursor: Cursor, leading?: From): Select {
  const { isStandard } = cursor.dialect;
  const list: SelectList =
    leading && !cursor.at("SELECT")
      ? { items: [{ except: [], replace: [] }], distinct: false, windows: [] }
      : parseSelectList(cursor);
  const from = leading ?? (cursor.accept("FROM") ? parseFrom(cursor) : undefined);
  const where = cursor.accept("WHERE") ? parseExpression(cursor) : undefined;
  const afterGrouping = isStandard ? parseHierarchy(cursor).concat(list.distinctOn ?? []) : [];
  const groupBy = parseGroupBy(cursor).map((key) => key.expression);
  if (cursor.accept("HAVING")) afterGrouping.push(parseExpression(cursor));
  if (cursor.accept("QUALIFY")) afterGrouping.push(parseExpression(cursor));
  list.windows = parseWindows(cursor);
  if (cursor.accept("QUALIFY")) afterGrouping.push(parseExpression(cursor));
  if (isStandard) acceptSample(cursor);
  return { kind: "select", list, from, where, groupBy, afterGrouping };
}

/** From SELECT to the end of its items. */
export function parseSelectList(cursor: Cursor): SelectList {
  cursor.expect("SELECT");
  cursor.skipHint();
  if (cursor.at("WITH") && cursor.peek().key !== "(") skipPrivacyClause(cursor);
  const distinct = !cursor.accept("ALL") && cursor.accept("DISTINCT");
  if (cursor.dialect.isStandard) return parseStandardList(cursor, distinct);
  const as = cursor.accept("AS", "STRUCT") ? "struct" : cursor.accept("AS", "VALUE") ? "value" : undefined;
  return { items: parseItems(cursor, parseSelectItem), distinct, as, windows: [] };
}

function parseStandardList(cursor: Cursor, distinct: boolean): SelectList {
  const { features } = cursor.dialect;
  const distinctOn = distinct && cursor.accept("ON") ? cursor.bracketedList(parseExpression) : undefined;
  if (features.has("top") && cursor.peek().kind === "integer" && cursor.accept("TOP")) cursor.next();
  const isEmpty = cursor.at("FROM") || cursor.at("WHERE") || cursor.at(")");
  const items = isEmpty ? [] : parseItems(cursor, parseStandardItem);
  return { items, distinct: distinct && !distinctOn, distinctOn, windows: [] };
}

function parseStandardItem(cursor: Cursor): SelectItem {
  const { features } = cursor.dialect;
  const alias = parsePrefixAlias(cursor);
  if (alias !== undefined) return { alias, expression: parseExpression(cursor) };
  const item = parseSelectItem(cursor);
  if ("expression" in item && features.has("implied-names")) item.alias = impliedName(item);
  return item;
}

function skipPrivacyClause(cursor: Cursor): void {
  cursor.expect("WITH");
  cursor.name();
  if (cursor.accept("OPTIONS")) cursor.skipBrackets();
}

/** A list that may end in a comma before the next clause. */
export function parseItems<Item>(cursor: Cursor, parseItem: (cursor: Cursor) => Item): Item[] {
  const items: Item[] = [];
  do items.push(parseItem(cursor));
  while (cursor.accept(",") && !endsList(cursor));
  return items;
}

function endsList(cursor: Cursor): boolean {
  const { kind, key } = cursor.token;
  if (kind === "word") return key === "QUALIFY" && startsClause(cursor) && cursor.peek().key !== "AS";
  return AFTER_A_LIST.has(key) || cursor.atStatementEnd() || startsSetOperator(cursor);
}

export function parseSelectItem(cursor: Cursor): SelectItem {
  if (cursor.accept("*")) return parseStar(cursor);
  const expression = parseExpression(cursor);
  return cursor.accept(".", "*") ? parseStar(cursor, expression) : { expression, alias: parseAlias(cursor) };
}

function parseStar(cursor: Cursor, base?: Expression): Star {
  if (cursor.dialect.isStandard) return parseStandardStar(cursor, base);
  const star: Star = { base, except: [], replace: [] };
  if (cursor.at("EXCEPT", "(")) {
    cursor.next();
    star.except = parseNameList(cursor);
  }
  if (cursor.accept("REPLACE")) star.replace = cursor.bracketedList(parseAliased);
  return star;
}

export function parseWindows(cursor: Cursor): SelectList["windows"] {
  if (!cursor.accept("WINDOW")) return [];
  return cursor.list(() => {
    const name = cursor.name();
    cursor.expect("AS");
    return [name, parseWindow(cursor)];
  });
}

/** The keys, taken out of any ROLLUP, CUBE or GROUPING SETS. */
export function parseGroupBy(cursor: Cursor): Aliased[] {
  if (!acceptBy(cursor, "GROUP")) return [];
  cursor.accept("DISTINCT");
  // Like an ordinal, ALL points into the SELECT list.
  if (cursor.accept("ALL")) return [{ expression: literal("INT64") }];
  return parseItems(cursor, parseGroupingItem).flat();
}

function parseGroupingItem(cursor: Cursor): Aliased[] {
  if (cursor.accept("(", ")")) return [];
  const isGrouped = cursor.peek().key === "(" && (cursor.accept("ROLLUP") || cursor.accept("CUBE"));
  if (isGrouped || cursor.accept("GROUPING", "SETS")) {
    cursor.descend();
    const keys = cursor.bracketedList(parseGroupingItem).flat();
    cursor.depth--;
    return keys;
  }
  const key = parseAliased(cursor);
  skipSortOrder(cursor);
  const { expression } = key;
  const isTuple = expression.kind === "struct" && expression.fields[0]?.alias === "";
  return isTuple ? expression.fields.map((field) => ({ expression: field.expression })) : [key];
}
