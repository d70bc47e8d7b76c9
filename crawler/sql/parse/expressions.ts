import { byWord, wordSet } from "../tokenise/keywords.ts";
import type { Aliased, Expression, Operator } from "./ast.ts";
import { parseCall } from "./calls.ts";
import type { Cursor } from "./cursor.ts";
import { parseAlias } from "./names.ts";
import { parseBracketed, parsePrimary } from "./primaries.ts";

const [OR, AND, NOT, COMPARISON, ARITHMETIC, SIGN] = [1, 2, 3, 4, 5, 6];

interface Infix {
  precedence: number;
  operator: Operator;
}

// Arithmetic and bit operators share one level: how they group changes no lineage.
const INFIX = byWord<Infix>([
  ["OR", { precedence: OR, operator: "or" }],
  ["AND", { precedence: AND, operator: "and" }],
  ["= IN", { precedence: COMPARISON, operator: "equality" }],
  ["< <= > >= BETWEEN", { precedence: COMPARISON, operator: "range" }],
  ["!= <> LIKE IS NOT", { precedence: COMPARISON, operator: "test" }],
  ["||", { precedence: ARITHMETIC, operator: "concat" }],
  ["+ - * / & | ^ <<", { precedence: ARITHMETIC, operator: "arithmetic" }],
]);

const NEGATABLE = wordSet("IN LIKE BETWEEN");
const QUANTIFIERS = wordSet("ANY SOME ALL");
const TRUTH_VALUES = wordSet("NULL TRUE FALSE UNKNOWN");
const POSITIONS = wordSet("OFFSET SAFE_OFFSET ORDINAL SAFE_ORDINAL");

export const operation = (operator: Operator, operands: Expression[]): Expression => ({
  kind: "operation",
  operator,
  operands,
});

/** Takes only operators that bind more tightly than `floor`. */
export function parseExpression(cursor: Cursor, floor = 0): Expression {
  const { depth } = cursor;
  cursor.descend();
  let left = parsePrefixed(cursor) ?? parsePostfixes(cursor, parsePrimary(cursor));
  let chain: Expression[] | undefined;
  for (let infix = infixAt(cursor); infix && infix.precedence > floor; infix = infixAt(cursor)) {
    const { precedence, operator } = infix;
    if (precedence === COMPARISON) {
      if (left.kind === "operation") cursor.descend();
      left = parseComparison(cursor, left, operator);
      chain = undefined;
      continue;
    }
    if (cursor.next().key === ">") cursor.next();
    if (!chain || left.kind !== "operation" || left.operator !== operator) {
      if (chain) cursor.descend();
      chain = [left];
      left = operation(operator, chain);
    }
    chain.push(parseExpression(cursor, precedence));
  }
  cursor.depth = depth;
  return left;
}

/** For places that IN follows, such as PIVOT's FOR. */
export const parseOperand = (cursor: Cursor): Expression => parseExpression(cursor, COMPARISON);

export function parseAliased(cursor: Cursor): Aliased {
  return { expression: parseExpression(cursor), alias: parseAlias(cursor) };
}

function infixAt(cursor: Cursor): Infix | undefined {
  const { key } = cursor.token;
  if (key === "NOT" && !NEGATABLE.has(cursor.peek().key)) return undefined;
  return INFIX.get(key === ">" && cursor.peek().key === ">" ? "<<" : key);
}

function parsePrefixed(cursor: Cursor): Expression | undefined {
  const { key } = cursor.token;
  if (key !== "NOT" && key !== "-" && key !== "+" && key !== "~") return undefined;
  cursor.next();
  if (key === "NOT") return operation("test", [parseExpression(cursor, NOT)]);
  return operation(key === "-" ? "negate" : "arithmetic", [parseExpression(cursor, SIGN)]);
}

function parseComparison(cursor: Cursor, left: Expression, operator: Operator): Expression {
  cursor.accept("NOT");
  const { key } = cursor.next();
  if (key === "IS") {
    cursor.accept("NOT");
    if (cursor.acceptAny(TRUTH_VALUES)) return operation(operator, [left]);
    cursor.expect("DISTINCT", "FROM");
  } else if (key === "IN" || cursor.acceptAny(QUANTIFIERS)) {
    return operation(operator, [left, ...parseCandidates(cursor)]);
  }
  const operands = [left, parseOperand(cursor)];
  if (key === "BETWEEN") {
    cursor.expect("AND");
    operands.push(parseOperand(cursor));
  }
  return operation(operator, operands);
}

/** What follows IN or LIKE ANY. */
function parseCandidates(cursor: Cursor): Expression[] {
  cursor.skipHint();
  if (cursor.accept("UNNEST")) return cursor.bracketedList(parseExpression);
  const inner = parseBracketed(cursor);
  if (inner.kind === "subquery" && inner.use === "scalar") return [{ ...inner, use: "in" }];
  return inner.kind === "struct" ? inner.fields.map((field) => field.expression) : [inner];
}

export function parsePostfixes(cursor: Cursor, primary: Expression): Expression {
  for (let base = primary; ; cursor.descend()) {
    if (cursor.accept("[")) base = parseSubscript(cursor, base);
    else if (cursor.at(".") && cursor.peek().key !== "*") base = parseMember(cursor, base);
    else return base;
  }
}

function parseSubscript(cursor: Cursor, base: Expression): Expression {
  const position = cursor.peek().key === "(" ? cursor.acceptAny(POSITIONS) : undefined;
  const index = parseExpression(cursor);
  cursor.expect("]");
  return { kind: "subscript", base, index, countsFrom: position?.endsWith("ORDINAL") ? 1 : 0 };
}

/** A field, or a chained call: `(name).UPPER()`, `(name).(SAFE.LEFT)(2)`. */
function parseMember(cursor: Cursor, base: Expression): Expression {
  cursor.expect(".");
  if (cursor.accept("(")) {
    const name = [cursor.name()];
    while (cursor.accept(".")) name.push(cursor.name());
    cursor.expect(")");
    return parseCall(cursor, name, base);
  }
  const name = cursor.name();
  return cursor.at("(") ? parseCall(cursor, [name], base) : { kind: "field", base, name };
}
