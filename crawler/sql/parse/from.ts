import { QUERY_NESTING, SqlError } from "../limits.ts";
import { wordSet } from "../tokenise/keywords.ts";
import type { Aliased, Expression, From, FromItem, Join, TableCall, TableSource } from "./ast.ts";
import { parseArgument } from "./calls.ts";
import type { Cursor } from "./cursor.ts";
import { operation, parseExpression, parsePostfixes } from "./expressions.ts";
import { LEGACY_FUNCTIONS, LEGACY_SQL } from "./legacy.ts";
import { parseAlias, parseNameList, parseTablePath } from "./names.ts";
import { continuesQuery, parseQuery, startsQuery, startsSetOperator } from "./queries.ts";
import {
  acceptSample,
  parsePrefixAlias,
  parseStandardAlias,
  parseStandardSource,
} from "./standard-queries.ts";
import { parseTableOperator, skipTableSample } from "./table-operators.ts";

const JOIN_TYPES = wordSet("INNER CROSS LEFT RIGHT FULL");
const JOIN_METHODS = wordSet("HASH LOOKUP ASOF POSITIONAL SEMI ANTI");

export function parseFrom(cursor: Cursor): From {
  const from: From = { first: parseFromItem(cursor), joins: [] };
  for (;;) {
    if (cursor.accept(",")) from.joins.push({ side: "left", item: parseFromItem(cursor) });
    else if (startsJoin(cursor)) from.joins.push(parseJoin(cursor));
    else if (!nestLastJoins(cursor, from)) return from;
  }
}

/** In `a JOIN b JOIN c ON … ON …`, the second condition joins `a` to `(b JOIN c)`. */
function nestLastJoins(cursor: Cursor, { joins }: From): boolean {
  if ((!cursor.at("ON") && !cursor.at("USING", "(")) || cursor.at("ON", "CONFLICT")) return false;
  const index = joins.findLastIndex((join) => !join.on && !join.using);
  const outer = joins[index];
  if (!outer) return false;
  cursor.descend(QUERY_NESTING);
  outer.item = {
    source: { kind: "joins", from: { first: outer.item, joins: joins.splice(index + 1) } },
    operators: [],
  };
  parseJoinCondition(cursor, outer);
  return true;
}

export function startsJoin(cursor: Cursor): boolean {
  const { key } = cursor.token;
  return (
    key === "JOIN" ||
    key === "NATURAL" ||
    JOIN_METHODS.has(key) ||
    (JOIN_TYPES.has(key) && !startsSetOperator(cursor))
  );
}

export function parseJoin(cursor: Cursor): Join {
  const isNatural = cursor.accept("NATURAL");
  cursor.accept("ASOF");
  const type = cursor.acceptAny(JOIN_TYPES);
  cursor.accept("OUTER");
  const method = cursor.acceptAny(JOIN_METHODS);
  cursor.accept("DIRECTED");
  cursor.expect("JOIN");
  cursor.skipHint();
  const side = type === "RIGHT" ? "right" : type === "FULL" ? "full" : "left";
  const join: Join = { side, item: parseFromItem(cursor) };
  if (method === "SEMI" || method === "ANTI") join.onlyFilters = true;
  const match = cursor.accept("MATCH_CONDITION") && parseExpression(cursor);
  if (isNatural) join.using = "natural";
  else parseJoinCondition(cursor, join);
  if (match) join.on = join.on ? operation("and", [match, join.on]) : match;
  return join;
}

function parseJoinCondition(cursor: Cursor, join: Join): void {
  if (cursor.accept("ON")) join.on = parseExpression(cursor);
  else if (cursor.at("USING", "(") && cursor.next()) {
    join.using = parseNameList(cursor);
    if (cursor.dialect.isStandard && cursor.accept("AS")) join.keysAlias = cursor.name();
  }
}

export function parseFromItem(cursor: Cursor): FromItem {
  if (cursor.dialect.isStandard) return parseStandardItem(cursor);
  const source = parseTableSource(cursor);
  cursor.skipHint();
  const item: FromItem = { source, alias: parseAlias(cursor), operators: [] };
  if (cursor.accept("WITH", "OFFSET")) item.offsetAlias = parseAlias(cursor) ?? "offset";
  item.asOf = parseSystemTime(cursor);
  if (item.asOf) item.alias ??= parseAlias(cursor);
  for (;;) {
    const operator = parseTableOperator(cursor);
    if (operator) item.operators.push(operator);
    else if (cursor.at("TABLESAMPLE")) skipTableSample(cursor);
    else return item;
  }
}

function parseStandardItem(cursor: Cursor): FromItem {
  const prefix = parsePrefixAlias(cursor);
  const item = parseStandardAlias(cursor, parseTableSource(cursor));
  item.alias ??= prefix;
  for (;;) {
    const operator = parseTableOperator(cursor);
    if (!operator && !acceptSample(cursor)) return item;
    if (operator) item.operators.push(operator);
    if (!operator?.alias || !cursor.at("(")) continue;
    const from = { first: item, joins: [] };
    return {
      source: { kind: "joins", from },
      alias: operator.alias,
      columns: parseNameList(cursor),
      operators: [],
    };
  }
}

export function parseSystemTime(cursor: Cursor): Expression | undefined {
  if (cursor.accept("FOR", "SYSTEM")) cursor.expect("TIME");
  else if (!cursor.accept("FOR", "SYSTEM_TIME")) return undefined;
  cursor.expect("AS", "OF");
  return parseExpression(cursor);
}

function parseTableSource(cursor: Cursor): TableSource {
  const isLateral = cursor.accept("LATERAL");
  const standard = cursor.dialect.isStandard && parseStandardSource(cursor);
  if (standard) return standard;
  if (cursor.at("(")) {
    const source = parseBracketedSource(cursor);
    return isLateral && source.kind === "subquery" ? { ...source, isLateral } : source;
  }
  if (cursor.accept("UNNEST"))
    return { kind: "unnest", arrays: cursor.bracketedList(parseUnnestArgument).flat() };
  if (cursor.at("[") || (LEGACY_FUNCTIONS.has(cursor.token.key) && cursor.peek().key === "(")) {
    throw new SqlError(LEGACY_SQL, cursor.token.start);
  }
  if (cursor.at("GRAPH_TABLE", "(")) return parseGraphTable(cursor);
  const name = parseTablePath(cursor);
  if (name.isDotted && cursor.at("[")) {
    const expression = parsePostfixes(cursor, { kind: "path", parts: name.parts });
    return { kind: "unnest", arrays: [{ expression }] };
  }
  return cursor.at("(") ? parseTableCall(cursor, name.parts) : { kind: "table", name };
}

function parseUnnestArgument(cursor: Cursor): Aliased[] {
  const isOption = cursor.peek().key === "=>";
  const expression = parseArgument(cursor);
  return isOption ? [] : [{ expression, alias: parseAlias(cursor) }];
}

export function parseTableCall(cursor: Cursor, name: string[]): TableCall {
  cursor.descend(QUERY_NESTING);
  const args = cursor.bracketedList(parseArgument);
  cursor.depth -= QUERY_NESTING;
  return { kind: "table-function", name, args };
}

function parseGraphTable(cursor: Cursor): TableSource {
  const opening = cursor.index + 1;
  cursor.expect("GRAPH_TABLE", "(");
  const name = parseTablePath(cursor).parts;
  cursor.moveTo(opening);
  cursor.skipBrackets();
  return { kind: "graph", name };
}

/** A subquery, or joins in brackets. */
function parseBracketedSource(cursor: Cursor): TableSource {
  cursor.expect("(");
  const { depth } = cursor;
  const isQuery = startsQuery(cursor);
  cursor.descend(isQuery ? 1 : QUERY_NESTING);
  const source: TableSource = isQuery
    ? { kind: "subquery", query: parseQuery(cursor) }
    : parseInnerJoins(cursor);
  cursor.depth = depth;
  cursor.expect(")");
  return source;
}

function parseInnerJoins(cursor: Cursor): TableSource {
  const from = parseFrom(cursor);
  const { source, alias, operators } = from.first;
  if (source.kind !== "subquery" || alias || operators.length + from.joins.length > 0)
    return { kind: "joins", from };
  return continuesQuery(cursor) ? { kind: "subquery", query: parseQuery(cursor, source.query) } : source;
}
