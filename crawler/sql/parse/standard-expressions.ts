// The expressions of PostgreSQL and its relatives that GoogleSQL lacks. Each becomes a form that GoogleSQL has.
import { SqlError } from "../limits.ts";
import { keyOf, wordSet } from "../tokenise/keywords.ts";
import type { Aliased, Call, Expression, TypeSyntax } from "./ast.ts";
import { parseCall, parseModifiers, parseOrderBy, startsLambda } from "./calls.ts";
import { type Cursor, isName } from "./cursor.ts";
import { operation, parseExpression, parseOperand } from "./expressions.ts";
import { parseName, parseNameList } from "./names.ts";
import { literal, parseBracketed, parseCast } from "./primaries.ts";
import { parseBracketedQuery, parseQuery, startsQuery } from "./queries.ts";
import { parseType } from "./types.ts";

const TIME_UNIT = /^(?:(?:YEAR|QUARTER|MONTH|WEEK|DAY|HOUR|MINUTE|(?:MILLI|MICRO)?SECOND|DECADE)S?)$/;
const LATER_TYPE_WORDS = wordSet("PRECISION VARYING");
const ZONED_TYPES = wordSet("TIME TIMESTAMP");
const QUANTIFIERS = wordSet("ANY SOME ALL");
const PREFIX_WORDS = wordSet("PRIOR CONNECT_BY_ROOT APPROXIMATE");
const SLICE = "ARRAY_SLICE";
const OPERATOR_SIGN = /^[-+*/<>=~!@#%^&|?]/;

export const isOperator = ({ token }: Cursor): boolean =>
  token.kind === "symbol" && OPERATOR_SIGN.test(token.key) && token.key !== "=>";

/** Also after a dot, a colon or AS, where a keyword is a name. */
export const parseLabel = (cursor: Cursor): string =>
  cursor.token.kind === "keyword" ? cursor.next().text : cursor.name();

/** `character varying(80)[]`, `timestamp(3) with time zone`, `shop.mood`, `STRUCT(a int)` */
export function parseStandardType(cursor: Cursor): TypeSyntax {
  let name = keyOf(cursor.name());
  while (cursor.at(".") && isName(cursor.peek())) name += cursor.next().key + keyOf(cursor.name());
  cursor.acceptAny(LATER_TYPE_WORDS);
  if (name === "INTERVAL") skipTimeUnits(cursor);
  if (cursor.at("(")) cursor.skipBrackets();
  if (cursor.accept("WITH", "LOCAL")) cursor.expect("TIME", "ZONE");
  else if (cursor.accept("WITH", "TIME") || cursor.accept("WITHOUT", "TIME")) cursor.expect("ZONE");
  // Nothing is known of the fields of a struct, or the elements of Snowflake's ARRAY.
  const type = { name: name === "STRUCT" || name === "ARRAY" ? "VARIANT" : name };
  let isArray = cursor.accept("ARRAY");
  for (; cursor.at("["); isArray = true) cursor.skipBrackets("[", "]");
  return isArray ? { name: "ARRAY", element: type } : type;
}

function skipTimeUnits(cursor: Cursor): void {
  if (!TIME_UNIT.test(cursor.token.key)) return;
  cursor.next();
  if (cursor.accept("TO")) cursor.name();
  if (cursor.at("(")) cursor.skipBrackets();
}

export function parseStandardPrimary(cursor: Cursor): Expression | undefined {
  const { token, dialect } = cursor;
  const next = cursor.peek();
  if (cursor.accept("$")) return literal();
  if (cursor.at("LIKE", "(")) return parseCall(cursor, [cursor.next().key]);
  if (cursor.at(":") && (isName(next) || next.kind === "integer"))
    return literal(undefined, cursor.next().text + cursor.next().text);
  if (cursor.accept("[")) return parseList(cursor);
  if (cursor.accept("{") || cursor.accept("MAP", "{")) return parseBraces(cursor);
  if (next.key === "(" && cursor.acceptAny(QUANTIFIERS)) return parseBracketed(cursor);
  if (token.kind !== "word") return undefined;
  if (cursor.accept("COLLATION", "FOR")) return operation("test", [parseBracketed(cursor)]);
  if (next.key === "(") return parseSpecialCall(cursor);
  if (cursor.accept("ARRAY", "[")) return parseList(cursor);
  if (next.key !== "." && cursor.acceptAny(dialect.constants))
    return { kind: "call", name: [token.text], args: [], modifiers: [] };
  if (token.key === "INTERVAL" && (next.kind === "string" || next.kind === "integer"))
    return cursor.next() && parseInterval(cursor);
  if (PREFIX_WORDS.has(token.key) && isName(next)) return cursor.next() && parseOperand(cursor);
  const isZoned =
    ZONED_TYPES.has(token.key) && /^WITH(OUT)?$/.test(next.key) && cursor.peek(2).key === "TIME";
  if (next.kind !== "string" && !isZoned && !cursor.at("DOUBLE", "PRECISION")) return undefined;
  const { name } = parseType(cursor);
  if (cursor.token.kind !== "string") cursor.fail("a string");
  return literal(name, cursor.next().text);
}

/** What looks like a call but has a grammar of its own. */
function parseSpecialCall(cursor: Cursor): Expression | undefined {
  const { key, start } = cursor.token;
  const { features } = cursor.dialect;
  if (cursor.accept("TRY_CAST")) return parseCast(cursor);
  if (cursor.accept("EXISTS")) return { kind: "subquery", use: "exists", query: parseBracketedQuery(cursor) };
  if (cursor.accept("INTERVAL")) return parseInterval(cursor, parseBracketed);
  if (key === "COLUMNS" && features.has("column-patterns"))
    throw new SqlError("COLUMNS() chooses columns at run time", start);
  if (key === "IDENTIFIER" && features.has("colon-paths"))
    throw new SqlError("IDENTIFIER() gives a name at run time", start);
  if (key === "CONVERT" && features.has("convert-casts")) {
    cursor.expect(key, "(");
    const type = parseType(cursor);
    cursor.expect(",");
    const operand = parseExpression(cursor);
    cursor.expect(")");
    return { kind: "cast", operand, type, modifiers: [] };
  }
  if (cursor.accept("ROW"))
    return {
      kind: "struct",
      fields: cursor.bracketedList(parseMember).map((expression) => ({ expression, alias: "" })),
    };
  const opensQuery = ["SELECT", "WITH", "FROM", "VALUES", "("].includes(cursor.peek(2).key);
  if (opensQuery && cursor.accept("ARRAY"))
    return { kind: "subquery", use: "array", query: parseBracketedQuery(cursor) };
  return undefined;
}

function parseInterval(
  cursor: Cursor,
  parseAmount = (at: Cursor): Expression => literal("STRING", at.next().text),
) {
  const amount = parseAmount(cursor);
  skipTimeUnits(cursor);
  return operation("arithmetic", [amount]);
}

/** After `[`: elements, or `price * 2 FOR price IN prices IF price > 0`. */
function parseList(cursor: Cursor): Expression {
  if (cursor.accept("]")) return { kind: "array", elements: [] };
  const first = parseExpression(cursor);
  if (!cursor.accept("FOR")) {
    if (!cursor.at("]")) cursor.expect(",");
    return { kind: "array", elements: [first, ...cursor.listUntil("]", parseExpression)] };
  }
  const parameters = cursor.list(parseName);
  cursor.expect("IN");
  const list = parseExpression(cursor);
  const body: Expression = cursor.accept("IF")
    ? { kind: "case", conditions: [parseExpression(cursor)], results: [first] }
    : first;
  cursor.expect("]");
  return {
    kind: "call",
    name: ["ARRAY_TRANSFORM"],
    args: [list, { kind: "lambda", parameters, body }],
    modifiers: [],
  };
}

/** After `{`: a struct, object or map. Its keys may be strings, so they do not become names. */
function parseBraces(cursor: Cursor): Expression {
  const values = cursor.listUntil("}", () => {
    if (cursor.at("*") || cursor.peek().key === ".") return parseMember(cursor);
    cursor.next();
    cursor.expect(":");
    return parseExpression(cursor);
  });
  return operation("arithmetic", values);
}

/** An expression, or a whole row as `*` or `t.*`. */
function parseMember(cursor: Cursor): Expression {
  if (cursor.accept("*")) return { kind: "path", parts: ["*"] };
  const expression = parseExpression(cursor);
  return cursor.accept(".", "*") ? wholeRow(expression) : expression;
}

const wholeRow = (base: Expression): Expression =>
  base.kind === "path" ? { kind: "path", parts: [...base.parts, "*"] } : base;

const AFTER_A_WHOLE_ROW = wordSet(":: AS IS = <>");

export function parseStandardPostfix(cursor: Cursor, base: Expression): Expression | undefined {
  if (cursor.accept("::")) return { kind: "cast", operand: base, type: parseType(cursor), modifiers: [] };
  if (cursor.accept("[")) return parseSlice(cursor, base);
  if (cursor.at(".", "*") && AFTER_A_WHOLE_ROW.has(cursor.peek(2).key)) {
    cursor.expect(".", "*");
    return wholeRow(base);
  }
  if (cursor.at(":") && cursor.dialect.features.has("colon-paths")) {
    cursor.next();
    parseLabel(cursor);
    return operation("arithmetic", [base]);
  }
  if (cursor.accept("AT", "TIME")) {
    cursor.expect("ZONE");
    return operation("arithmetic", [base, parseOperand(cursor)]);
  }
  if (cursor.accept("COLLATE")) {
    do cursor.next();
    while (cursor.accept("."));
    return base;
  }
  if (cursor.accept("ISNULL") || cursor.accept("NOTNULL")) return operation("test", [base]);
  if (startsOuterJoinMark(cursor)) cursor.skipBrackets();
  else if (!cursor.accept("AT", "LOCAL")) return undefined;
  return base;
}

/** `a.id = b.id(+)` */
export const startsOuterJoinMark = (cursor: Cursor): boolean =>
  cursor.at("(", "+") && cursor.peek(2).key === ")";

/** After `[`: an index, or bounds that may each be left out. */
function parseSlice(cursor: Cursor, base: Expression): Expression {
  const bounds: Expression[] = [];
  let isSlice = false;
  while (!cursor.accept("]")) {
    if (cursor.accept(":") || cursor.accept("::")) isSlice = true;
    else if (bounds.length > 0 && !isSlice) cursor.fail('"]"');
    else bounds.push(parseExpression(cursor));
  }
  const [index] = bounds;
  if (index && !isSlice) return { kind: "subscript", base, index, countsFrom: cursor.dialect.countsFrom };
  return { kind: "call", name: [SLICE], args: [base, ...bounds], modifiers: [] };
}

const TESTED_FORMS = wordSet("JSON DOCUMENT NORMALIZED NFC NFD NFKC NFKD");
const FORM_DETAILS = wordSet("NORMALIZED VALUE SCALAR ARRAY OBJECT WITH WITHOUT UNIQUE KEYS");

/** After IS: `JSON OBJECT`, `NFC NORMALIZED` and the like. */
export function acceptTestedForm(cursor: Cursor): boolean {
  if (!cursor.acceptAny(TESTED_FORMS)) return false;
  while (cursor.acceptAny(FORM_DETAILS));
  return true;
}

/** Words that stand for a comma: `substring(name FROM 2 FOR 3)`, `json_object('id' VALUE id)`. */
const SEPARATORS = wordSet(", : FROM FOR IN PLACING VALUE PASSING ESCAPE");
const BEFORE_ARGUMENTS = wordSet("DISTINCT ALL");
const TRIMMED_SIDES = wordSet("BOTH LEADING TRAILING");
const XML_LEADS = wordSet("NAME DOCUMENT CONTENT");
/** They begin the options of the JSON and XML functions. */
const OPTIONS = wordSet(
  "RETURNING FORMAT NULL ABSENT WITH WITHOUT DEFAULT ERROR EMPTY KEEP OMIT PRESERVE STRIP TRUE FALSE ON NO INDENT",
);
/** They give one of the values that WITHIN GROUP orders. */
const ORDERED_SET = /^(?:PERCENTILE_|MODE$)/;

/** From after the opening bracket of a call up to its OVER. */
export function parseStandardArguments(cursor: Cursor, call: Call): void {
  const name = keyOf(call.name.at(-1) ?? "");
  cursor.acceptAny(BEFORE_ARGUMENTS);
  if (name === "TRIM") cursor.acceptAny(TRIMMED_SIDES);
  if (name === "EXTRACT") cursor.next();
  if (name.startsWith("XML") && cursor.acceptAny(XML_LEADS) === "NAME") parseLabel(cursor);
  if (name === "TRIM" || name === "EXTRACT" || name.startsWith("XML")) cursor.acceptAny(SEPARATORS);
  if (!cursor.at(")") && !cursor.at("ORDER") && !cursor.at("RETURNING")) {
    do {
      call.args.push(parseStandardArgument(cursor, name));
      if (cursor.accept("AS")) parseType(cursor);
      if (cursor.accept("FORMAT")) cursor.name();
    } while (cursor.acceptAny(SEPARATORS) && !cursor.at(")"));
  }
  call.modifiers = parseModifiers(cursor);
  if (OPTIONS.has(cursor.token.key) && /^(?:JSON|XML)/.test(name)) skipOptions(cursor, call.args);
  cursor.expect(")");

  if (cursor.accept("WITHIN", "GROUP")) {
    cursor.expect("(");
    const keys = parseOrderBy(cursor);
    if (ORDERED_SET.test(name)) call.args = keys.concat(call.args);
    else call.modifiers = call.modifiers.concat(keys);
    cursor.expect(")");
  }
  if (cursor.accept("FILTER", "(")) {
    cursor.accept("WHERE");
    call.modifiers.push(parseExpression(cursor));
    cursor.expect(")");
  }
  const isFromAnEnd = /^(?:FIRST|LAST)$/.test(cursor.peek().key) && name === "NTH_VALUE";
  if (isFromAnEnd && cursor.accept("FROM")) cursor.next();
  if (!cursor.accept("IGNORE", "NULLS")) cursor.accept("RESPECT", "NULLS");
}

function skipOptions(cursor: Cursor, args: Expression[]): void {
  while (!cursor.at(")")) {
    if (cursor.accept("DEFAULT")) args.push(parseExpression(cursor));
    else if (cursor.accept("RETURNING")) parseType(cursor);
    else parseLabel(cursor);
  }
}

export function parseStandardArgument(cursor: Cursor, functionName = ""): Expression {
  cursor.accept("VARIADIC");
  if (cursor.peek().key === "=>" || cursor.peek().key === ":=") cursor.moveTo(cursor.index + 2);
  if (functionName === "COUNT" && cursor.accept("*")) return literal();
  if (startsQuery(cursor)) return { kind: "subquery", use: "scalar", query: parseQuery(cursor) };
  if (functionName === "POSITION") return parseOperand(cursor);
  const parameters = cursor.dialect.higherOrder.has(functionName) && parseLambdaParameters(cursor);
  return parameters ? { kind: "lambda", parameters, body: parseExpression(cursor) } : parseMember(cursor);
}

/** `x ->`, `(x, i) ->`, `x INT ->` or `lambda x, i:`. The list itself, which comes first, may hold JSON's arrow. */
function parseLambdaParameters(cursor: Cursor): string[] | undefined {
  if (cursor.at("LAMBDA") && isName(cursor.peek())) {
    cursor.next();
    const parameters = cursor.list(parseName);
    cursor.expect(":");
    return parameters;
  }
  const isTyped = isName(cursor.peek()) && cursor.peek(2).key === "->";
  const isOne = isName(cursor.token) && (isTyped || cursor.peek().key === "->");
  const isFirst = cursor.peek(-1).key === "(" && cursor.peek(-3).key !== ".";
  if (isFirst || !(isOne || (cursor.at("(") && startsLambda(cursor)))) return undefined;
  const parameters = isOne ? [cursor.name()] : parseNameList(cursor);
  if (isOne && isTyped) cursor.next();
  cursor.expect("->");
  return parameters;
}

/** The name that PostgreSQL gives a column without an alias, where GoogleSQL would give none. */
export function impliedName({ expression, alias }: Aliased): string | undefined {
  if (alias !== undefined) return alias;
  switch (expression.kind) {
    case "path":
      return expression.parts.at(-1);
    case "field":
      return expression.name;
    case "call":
      return expression.name[0] === SLICE && expression.args[0]
        ? impliedName({ expression: expression.args[0] })
        : expression.name.at(-1);
    case "cast":
      return impliedName({ expression: expression.operand }) ?? expression.type.name.toLowerCase();
    case "subscript":
      return impliedName({ expression: expression.base });
    case "case":
    case "array":
      return expression.kind;
    case "subquery": {
      const { body } = expression.query;
      const [item] = body.kind === "select" ? body.list.items : [];
      if (expression.use !== "scalar") return expression.use;
      return item && "expression" in item ? impliedName(item) : undefined;
    }
    default:
      return undefined;
  }
}
