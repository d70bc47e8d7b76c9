import { byWord, wordSet } from "../tokenise/keywords.ts";
import type { Aliased, Expression, Operator } from "./ast.ts";
import { parseCall } from "./calls.ts";
import type { Cursor } from "./cursor.ts";
import { parseAlias } from "./names.ts";
import { parseBracketed, parsePrimary } from "./primaries.ts";
import { acceptTestedForm, isOperator, parseStandardPostfix } from "./standard-expressions.ts";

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

const MATCHING: Infix = { precedence: COMPARISON, operator: "test" };
const OTHER_TEST: Infix = { precedence: ARITHMETIC, operator: "test" };
const OTHER_OPERATOR: Infix = { precedence: ARITHMETIC, operator: "arithmetic" };
/** Matches of patterns, containment and overlap. */
const TESTING_OPERATOR = /^(?:!?~|@>|<@|&&|\?|@@|\^@)/;

const NEGATABLE = wordSet("IN LIKE BETWEEN");
const PREFIXES = wordSet("@ |/ ||/ !! @@ @-@ #");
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
  const { depth, index } = cursor;
  cursor.descend();
  let left = parsePrefixed(cursor) ?? parsePostfixes(cursor, cursor.mark(parsePrimary(cursor), index));
  let chain: Expression[] | undefined;
  for (let infix = infixAt(cursor); infix && infix.precedence > floor; infix = infixAt(cursor)) {
    const { precedence, operator } = infix;
    if (precedence === COMPARISON) {
      if (left.kind === "operation") cursor.descend();
      left = parseComparison(cursor, left, operator);
      chain = undefined;
      continue;
    }
    const { key } = cursor.next();
    if (key === ">") cursor.next();
    else if (key === "OPERATOR") cursor.skipBrackets();
    if (!chain || left.kind !== "operation" || left.operator !== operator) {
      if (chain) cursor.descend();
      chain = [left];
      left = operation(operator, chain);
    }
    chain.push(parseExpression(cursor, precedence));
  }
  cursor.depth = depth;
  return cursor.mark(left, index);
}

/** For places that IN follows, such as PIVOT's FOR. */
export const parseOperand = (cursor: Cursor): Expression => parseExpression(cursor, COMPARISON);

export function parseAliased(cursor: Cursor): Aliased {
  return { expression: parseExpression(cursor), alias: parseAlias(cursor) };
}

function infixAt(cursor: Cursor): Infix | undefined {
  const { key } = cursor.token;
  if (cursor.dialect.isStandard) return standardInfixAt(cursor);
  if (key === "NOT" && !NEGATABLE.has(cursor.peek().key)) return undefined;
  return INFIX.get(key === ">" && cursor.peek().key === ">" ? "<<" : key);
}

/** As in `LIMIT 10%`. */
const endsOperand = (cursor: Cursor): boolean =>
  cursor.peek().kind === "end" || [")", ";", "OFFSET"].includes(cursor.peek().key);

/** Beside the usual operators, any run of signs is one. */
function standardInfixAt(cursor: Cursor): Infix | undefined {
  const { key } = cursor.at("NOT") ? cursor.peek() : cursor.token;
  if (cursor.dialect.matchers.has(key)) return MATCHING;
  if (key === "%" && endsOperand(cursor)) return undefined;
  if (cursor.at("NOT") && !NEGATABLE.has(key)) return undefined;
  const usual = INFIX.get(cursor.at("==") ? "=" : cursor.token.key);
  if (usual || !(isOperator(cursor) || cursor.at("OPERATOR", "("))) return usual;
  return TESTING_OPERATOR.test(key) ? OTHER_TEST : OTHER_OPERATOR;
}

function parsePrefixed(cursor: Cursor): Expression | undefined {
  const { key } = cursor.token;
  const isSign =
    key === "-" || key === "+" || key === "~" || (cursor.dialect.isStandard && PREFIXES.has(key));
  if (key !== "NOT" && !isSign) return undefined;
  cursor.next();
  if (key === "NOT") return operation("test", [parseExpression(cursor, NOT)]);
  return operation(key === "-" ? "negate" : "arithmetic", [parseExpression(cursor, SIGN)]);
}

function parseComparison(cursor: Cursor, left: Expression, operator: Operator): Expression {
  cursor.accept("NOT");
  const { key } = cursor.next();
  if (key === "IS") {
    cursor.accept("NOT");
    if (cursor.acceptAny(TRUTH_VALUES) || acceptTestedForm(cursor)) return operation(operator, [left]);
    cursor.expect("DISTINCT", "FROM");
  } else if (key === "IN" || cursor.acceptAny(QUANTIFIERS)) {
    const candidates = parseCandidates(cursor);
    if (cursor.accept("ESCAPE")) candidates.push(parseOperand(cursor));
    return operation(operator, [left, ...candidates]);
  }
  if (key === "SIMILAR") cursor.expect("TO");
  if (key === "BETWEEN" && cursor.dialect.isStandard) cursor.accept("SYMMETRIC");
  const operands = [left, parseOperand(cursor)];
  if (cursor.accept("ESCAPE")) operands.push(parseOperand(cursor));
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
  const inner = cursor.dialect.isStandard && !cursor.at("(") ? parseOperand(cursor) : parseBracketed(cursor);
  if (inner.kind === "subquery" && inner.use === "scalar") return [{ ...inner, use: "in" }];
  return inner.kind === "struct" ? inner.fields.map((field) => field.expression) : [inner];
}

export function parsePostfixes(cursor: Cursor, primary: Expression): Expression {
  for (let base = primary; ; cursor.descend()) {
    const standard = cursor.dialect.isStandard && parseStandardPostfix(cursor, base);
    if (standard) base = standard;
    else if (cursor.accept("[")) base = parseSubscript(cursor, base);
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
