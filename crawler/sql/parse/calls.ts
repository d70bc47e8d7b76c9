import { QUERY_NESTING } from "../limits.ts";
import { wordSet } from "../tokenise/keywords.ts";
import type { Argument, Call, Expression, Window } from "./ast.ts";
import { type Cursor, isName } from "./cursor.ts";
import { parseExpression, parseOperand } from "./expressions.ts";
import { parseTableCall } from "./from.ts";
import { parseNameList, parseTablePath, startsTablePath } from "./names.ts";
import { literal } from "./primaries.ts";
import { fromOnly, parseQuery, startsQuery } from "./queries.ts";
import { parseStandardArguments } from "./standard-expressions.ts";

const DIRECTIONS = wordSet("ASC DESC");
const FRAME_UNITS = wordSet("ROWS RANGE GROUPS");
const FRAME_EXCLUSIONS = wordSet("CURRENT ROW GROUP TIES NO OTHERS");
const FRAME_SIDES = wordSet("PRECEDING FOLLOWING");
const MODIFIERS = wordSet("IGNORE RESPECT WHERE HAVING GROUP ORDER LIMIT");
const NAMED_OBJECTS = wordSet("TABLE MODEL CONNECTION");

/** `receiver` is what stands before the dot of a chained call. */
export function parseCall(cursor: Cursor, name: string[], receiver?: Expression): Call {
  const call: Call = {
    kind: "call",
    name,
    args: receiver ? [receiver] : [],
    modifiers: [],
    window: undefined,
  };
  cursor.expect("(");
  if (cursor.dialect.isStandard) {
    cursor.descend();
    parseStandardArguments(cursor, call);
    cursor.depth--;
  } else parseArguments(cursor, call);
  cursor.descend(QUERY_NESTING - 1);
  if (cursor.accept("OVER")) call.window = parseWindow(cursor);
  cursor.depth -= QUERY_NESTING - 1;
  return call;
}

function parseArguments(cursor: Cursor, call: Call): void {
  cursor.accept("DISTINCT");
  if (!cursor.at(")") && !MODIFIERS.has(cursor.token.key)) {
    do {
      call.args.push(parseArgument(cursor));
      if (cursor.accept("AS")) cursor.name();
    } while (cursor.accept(","));
  }
  cursor.descend(QUERY_NESTING - 1);
  if (!cursor.at(")")) call.modifiers = parseModifiers(cursor);
  cursor.expect(")");
  cursor.depth -= QUERY_NESTING - 1;
}

export function parseArgument(cursor: Cursor): Argument {
  if (cursor.peek().key !== "=>") return parseUnnamedArgument(cursor);
  const parameter = cursor.next().text;
  cursor.next();
  return { ...parseUnnamedArgument(cursor), parameter };
}

function parseUnnamedArgument(cursor: Cursor): Expression {
  if (cursor.accept("*")) return literal();
  if (cursor.peek().key === "->" || (cursor.at("(") && startsLambda(cursor))) return parseLambda(cursor);
  if (startsQuery(cursor)) return { kind: "subquery", use: "scalar", query: parseQuery(cursor) };
  if (cursor.accept("CONNECTION", "DEFAULT")) return literal();
  const namesObject =
    NAMED_OBJECTS.has(cursor.token.key) &&
    (cursor.at("TABLE") ? startsTablePath(cursor, 1) : isName(cursor.peek()));
  return namesObject ? parseNamedObject(cursor) : parseExpression(cursor);
}

function parseNamedObject(cursor: Cursor): Expression {
  const { key } = cursor.next();
  const name = parseTablePath(cursor);
  if (key !== "TABLE") return literal();
  if (!cursor.at("(")) return { kind: "table", name };
  const body = fromOnly(parseTableCall(cursor, name.parts));
  return {
    kind: "subquery",
    use: "scalar",
    query: { kind: "query", body, orderBy: [], limits: [], pipes: [] },
  };
}

export function startsLambda(cursor: Cursor): boolean {
  let ahead = 1;
  while (isName(cursor.peek(ahead)) || cursor.peek(ahead).key === ",") ahead++;
  return cursor.peek(ahead).key === ")" && cursor.peek(ahead + 1).key === "->";
}

function parseLambda(cursor: Cursor): Expression {
  const parameters = cursor.at("(") ? parseNameList(cursor) : [cursor.name()];
  cursor.expect("->");
  return { kind: "lambda", parameters, body: parseExpression(cursor) };
}

export function parseModifiers(cursor: Cursor): Expression[] {
  const groups: Expression[][] = [];
  for (;;) {
    if (cursor.accept("IGNORE") || cursor.accept("RESPECT")) cursor.expect("NULLS");
    else if (cursor.at("ORDER")) groups.push(parseOrderBy(cursor));
    else if (cursor.accept("GROUP", "BY")) groups.push(cursor.list(parseExpression));
    else if (cursor.accept("CLAMPED", "BETWEEN")) groups.push([parseExpression(cursor)]);
    else if (
      cursor.accept("HAVING", "MAX") ||
      cursor.accept("HAVING", "MIN") ||
      cursor.acceptAny(MODIFIERS)
    ) {
      groups.push([parseExpression(cursor)]);
    } else return groups.flat();
  }
}

export function parseWindow(cursor: Cursor): Window {
  if (!cursor.accept("(")) return { base: cursor.name(), keys: [] };
  const startsKeys =
    cursor.at("PARTITION", "BY") || (cursor.dialect.isStandard && FRAME_UNITS.has(cursor.token.key));
  const base = isName(cursor.token) && !startsKeys ? cursor.name() : undefined;
  const keys = [...parsePartitionBy(cursor), ...parseOrderBy(cursor)];
  if (cursor.acceptAny(FRAME_UNITS)) {
    const isSpan = cursor.accept("BETWEEN");
    skipFrameBound(cursor);
    if (isSpan) {
      cursor.expect("AND");
      skipFrameBound(cursor);
    }
    if (cursor.accept("EXCLUDE")) while (cursor.acceptAny(FRAME_EXCLUSIONS));
  }
  cursor.expect(")");
  return { base, keys };
}

function skipFrameBound(cursor: Cursor): void {
  if (cursor.accept("CURRENT", "ROW")) return;
  if (!cursor.accept("UNBOUNDED")) parseOperand(cursor);
  if (!cursor.acceptAny(FRAME_SIDES)) cursor.fail("PRECEDING or FOLLOWING");
}

export function parsePartitionBy(cursor: Cursor): Expression[] {
  return acceptBy(cursor, "PARTITION") ? cursor.list(parseExpression) : [];
}

export function parseOrderBy(cursor: Cursor): Expression[] {
  if (!acceptBy(cursor, "ORDER")) return [];
  return cursor.list(() => {
    // Like an ordinal, ALL points into the SELECT list.
    const key = cursor.accept("ALL") ? literal("INT64") : parseExpression(cursor);
    skipSortOrder(cursor);
    return key;
  });
}

export function acceptBy(cursor: Cursor, keyword: string): boolean {
  if (!cursor.accept(keyword)) return false;
  cursor.skipHint();
  if (keyword === "GROUP") cursor.accept("AND", "ORDER");
  cursor.expect("BY");
  return true;
}

export function skipSortOrder(cursor: Cursor): void {
  if (cursor.accept("COLLATE")) parseExpression(cursor);
  if (cursor.peek().kind === "symbol" && cursor.accept("USING")) cursor.next();
  cursor.acceptAny(DIRECTIONS);
  if (cursor.accept("NULLS") && !cursor.accept("FIRST")) cursor.expect("LAST");
}
