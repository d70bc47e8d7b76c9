import { wordSet } from "../tokenise/keywords.ts";
import type { Expression, Literal } from "./ast.ts";
import { parseCall } from "./calls.ts";
import { type Cursor, isName } from "./cursor.ts";
import { operation, parseAliased, parseExpression } from "./expressions.ts";
import { continuesQuery, parseBracketedQuery, parseQuery, startsQuery } from "./queries.ts";
import { parseStandardPrimary, startsOuterJoinMark } from "./standard-expressions.ts";
import { parseType } from "./types.ts";

const LITERAL_TYPES = wordSet("DATE DATETIME TIME TIMESTAMP NUMERIC BIGNUMERIC DECIMAL BIGDECIMAL JSON");
const RESERVED_FUNCTIONS = wordSet("IF LEFT RIGHT COLLATE GROUPING RANGE");

export const literal = (type?: string, text = ""): Literal => ({ kind: "literal", type, text });

export function parsePrimary(cursor: Cursor): Expression {
  const standard = cursor.dialect.isStandard && parseStandardPrimary(cursor);
  if (standard) return standard;
  switch (cursor.token.kind) {
    case "word":
    case "quoted":
      return parseNamed(cursor);
    case "string":
    case "bytes":
      return parseStrings(cursor);
    case "integer":
    case "float":
      return parseNumber(cursor);
    case "keyword":
      return parseKeywordForm(cursor);
  }
  if (cursor.at("(")) return parseBracketed(cursor);
  if (cursor.accept("[")) return { kind: "array", elements: cursor.listUntil("]", parseExpression) };
  if (cursor.at("?")) return parsePlaceholders(cursor);
  if (!cursor.accept("@") && !cursor.accept("@@")) cursor.fail("an expression");
  return parseParameterName(cursor);
}

/** A positional parameter, or what redaction leaves of any number of strings in a row. */
function parsePlaceholders(cursor: Cursor): Expression {
  while (cursor.accept("?"));
  return literal();
}

/** It may be a keyword, as in `@limit`. */
function parseParameterName(cursor: Cursor): Expression {
  if (cursor.token.kind === "keyword") cursor.next();
  else cursor.name();
  return literal();
}

function parseNamed(cursor: Cursor): Expression {
  const { key, text } = cursor.next();
  if ((cursor.token.kind === "string" || cursor.at("?")) && LITERAL_TYPES.has(key))
    return parseTypedLiteral(cursor, key);
  if (key === "SAFE_CAST" && cursor.at("(")) return parseCast(cursor);
  const parts = [text];
  while (cursor.at(".") && isName(cursor.peek())) {
    cursor.next();
    parts.push(cursor.next().text);
  }
  if (!cursor.at("(") || startsOuterJoinMark(cursor)) return { kind: "path", parts };
  return parseCall(cursor, text.includes(".") ? parts.join(".").split(".") : parts);
}

function parseNumber(cursor: Cursor): Expression {
  const { kind, text } = cursor.next();
  if (cursor.token.kind === "word" && cursor.touches()) cursor.fail("a space after the number");
  return literal(kind === "integer" ? "INT64" : "FLOAT64", text);
}

/** Strings that follow one another are joined. */
function parseStrings(cursor: Cursor): Expression {
  const { kind } = cursor.token;
  const pieces: Expression[] = [];
  while (cursor.token.kind === kind)
    pieces.push(literal(kind === "string" ? "STRING" : "BYTES", cursor.next().text));
  return pieces.length === 1 && pieces[0] ? pieces[0] : operation("concat", pieces);
}

function parseTypedLiteral(cursor: Cursor, type: string): Expression {
  if (cursor.token.kind !== "string" && !cursor.at("?")) cursor.fail("a string");
  const { text } = cursor.token;
  parsePrimary(cursor);
  return literal(type, text);
}

function parseKeywordForm(cursor: Cursor): Expression {
  const { key } = cursor.token;
  if (cursor.peek().key === "(" && cursor.acceptAny(RESERVED_FUNCTIONS)) return parseCall(cursor, [key]);
  if (cursor.accept("NULL")) return literal(undefined, key);
  if (cursor.accept("TRUE") || cursor.accept("FALSE")) return literal("BOOL", key);
  if (cursor.accept("CASE")) return parseCase(cursor);
  if (cursor.accept("CAST")) return parseCast(cursor);
  if (cursor.accept("EXTRACT")) return parseExtract(cursor);
  if (cursor.accept("INTERVAL")) return parseInterval(cursor);
  if (cursor.accept("WITH", "(")) return parseWithExpression(cursor);
  if (cursor.accept("EXISTS")) {
    cursor.skipHint();
    return { kind: "subquery", use: "exists", query: parseBracketedQuery(cursor) };
  }
  if (key === "ARRAY") return parseArray(cursor);
  if (key === "STRUCT") return parseStruct(cursor);
  if (cursor.at("RANGE", "<")) return parseTypedLiteral(cursor, parseType(cursor).name);
  return cursor.fail("an expression");
}

/** A subquery, a tuple or a bracketed expression. */
export function parseBracketed(cursor: Cursor): Expression {
  cursor.expect("(");
  let inner: Expression = startsQuery(cursor)
    ? { kind: "subquery", use: "scalar", query: parseQuery(cursor) }
    : parseExpression(cursor);
  // Only now does `((SELECT 1) UNION ALL …)` differ from `((SELECT 1) + 2)`.
  if (inner.kind === "subquery" && continuesQuery(cursor))
    inner = { ...inner, query: parseQuery(cursor, inner.query) };
  if (cursor.accept(",")) {
    const members = [inner, ...cursor.listUntil(")", parseExpression)];
    return { kind: "struct", fields: members.map((expression) => ({ expression, alias: "" })) };
  }
  cursor.expect(")");
  return inner;
}

function parseCase(cursor: Cursor): Expression {
  const conditions = cursor.at("WHEN") ? [] : [parseExpression(cursor)];
  const results: Expression[] = [];
  do {
    cursor.expect("WHEN");
    conditions.push(parseExpression(cursor));
    cursor.expect("THEN");
    results.push(parseExpression(cursor));
  } while (cursor.at("WHEN"));
  if (cursor.accept("ELSE")) results.push(parseExpression(cursor));
  cursor.expect("END");
  return { kind: "case", conditions, results };
}

export function parseCast(cursor: Cursor): Expression {
  cursor.expect("(");
  const operand = parseExpression(cursor);
  cursor.expect("AS");
  const type = parseType(cursor);
  const format = cursor.accept("FORMAT") ? [parseExpression(cursor)] : [];
  const modifiers = [...format, ...parseTimeZone(cursor)];
  cursor.expect(")");
  return { kind: "cast", operand, type, modifiers };
}

function parseExtract(cursor: Cursor): Expression {
  cursor.expect("(");
  skipDatePart(cursor);
  cursor.expect("FROM");
  const operands = [parseExpression(cursor), ...parseTimeZone(cursor)];
  cursor.expect(")");
  return operation("arithmetic", operands);
}

function parseTimeZone(cursor: Cursor): Expression[] {
  if (!cursor.accept("AT", "TIME")) return [];
  cursor.expect("ZONE");
  return [parseExpression(cursor)];
}

function parseInterval(cursor: Cursor): Expression {
  const amount = parseExpression(cursor);
  cursor.name();
  if (cursor.accept("TO")) cursor.name();
  return operation("arithmetic", [amount]);
}

function skipDatePart(cursor: Cursor): void {
  cursor.name();
  if (cursor.at("(")) cursor.skipBrackets();
}

function parseWithExpression(cursor: Cursor): Expression {
  const variables = [];
  while (cursor.peek().key === "AS") {
    const alias = cursor.name();
    cursor.expect("AS");
    variables.push({ alias, expression: parseExpression(cursor) });
    cursor.expect(",");
  }
  const body = parseExpression(cursor);
  cursor.expect(")");
  return { kind: "with", variables, body };
}

function parseArray(cursor: Cursor): Expression {
  const type = cursor.at("ARRAY", "<") ? parseType(cursor) : undefined;
  if (!type) cursor.next();
  if (cursor.at("(")) return { kind: "subquery", use: "array", query: parseBracketedQuery(cursor) };
  cursor.expect("[");
  return { kind: "array", elements: cursor.listUntil("]", parseExpression), type };
}

function parseStruct(cursor: Cursor): Expression {
  const type = cursor.at("STRUCT", "(") ? undefined : parseType(cursor);
  if (!type) cursor.next();
  return { kind: "struct", fields: cursor.bracketedList(parseAliased), type };
}
