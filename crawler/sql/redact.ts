// Query text can hold personal data. What comes from here is safe to store.

import { createHash } from "node:crypto";
import type { SqlDialect } from "#catalog/model/systems.ts";
import { DIALECTS } from "./dialects.ts";
import { LIMITS, SqlError } from "./limits.ts";
import { isLegacyMark } from "./parse/legacy.ts";
import { parseScript } from "./parse/script.ts";
import { wordSet } from "./tokenise/keywords.ts";
import { isLiteral, type Token, tokenise } from "./tokenise/tokenise.ts";

/**
 * The text with `?` for each string, bytes or number, and without its comments. Undefined unless all of it
 * parses: around a stray quote, there is no telling what was meant as a literal. `keepsLiterals` is for SQL that is
 * known to be code, and removes only the comments.
 */
export function redactSql(
  sql: string,
  dialect: SqlDialect = "bigquery",
  { keepsLiterals = false } = {},
): string | undefined {
  if (sql.length > LIMITS.textLength) return undefined;
  const { tokens, comments } = tokenise(sql, DIALECTS[dialect]);
  const { statements, numbersInNames } = parseScript(tokens, DIALECTS[dialect]);
  if (statements.some(({ syntax }) => syntax instanceof SqlError)) return undefined;
  if (comments.some((comment) => isLegacyMark(comment, tokens))) return undefined;

  let redacted = "";
  let previous: Token | undefined;
  for (const token of tokens.slice(0, -1)) {
    if (previous && suggestsStrayQuote(previous, token)) return undefined;
    if (previous) redacted += spacing(sql.slice(previous.end, token.start));
    const isRemoved = !keepsLiterals && isLiteral(token) && !numbersInNames.has(token);
    redacted += isRemoved ? "?" : sql.slice(token.start, token.end);
    previous = token;
  }
  return redacted;
}

/** As in `'it's Ann's'`, which would pass in a part that the parser skips, such as OPTIONS. */
function suggestsStrayQuote(first: Token, second: Token): boolean {
  if (first.end !== second.start) return false;
  return (
    (first.kind === "string" && second.kind === "word") || (first.kind === "word" && second.kind === "string")
  );
}

/** Keeps a line break and the indent after it, out of a gap that may hold comments. */
function spacing(gap: string): string {
  const lastBreak = gap.lastIndexOf("\n");
  if (lastBreak < 0) return gap && " ";
  const indent = gap.slice(lastBreak + 1);
  return `\n${indent.slice(0, indent.length - indent.trimStart().length)}`;
}

const NAME_PUNCTUATION = wordSet("- . : $ @ *");

/**
 * A short key that texts share when they differ only in spacing, comments and literals. They then have the
 * same analysis, but for the positions of errors. Literals that bear on the analysis stay part of the key.
 */
export function shapeOf(sql: string): string {
  const shape = sql.length > LIMITS.textLength ? "too long" : withoutLiterals(sql);
  return createHash("sha256").update(shape).digest("base64url").slice(0, 22);
}

function withoutLiterals(sql: string): string {
  const { tokens, comments } = tokenise(sql);
  let shape = comments.some((comment) => isLegacyMark(comment, tokens)) ? "legacy " : "";
  const keepsAll = sql.length > LIMITS.statementLength || tokens.some(takesTextFromStrings);
  let depth = 0;
  let pivotDepth = Number.POSITIVE_INFINITY;
  for (let index = 0; index < tokens.length - 1; index++) {
    const token = tokens[index] as Token;
    if (token.key === "(") depth++;
    else if (token.key === ")" && --depth <= pivotDepth) pivotDepth = Number.POSITIVE_INFINITY;
    else if (token.key === "PIVOT") pivotDepth = Math.min(pivotDepth, depth);

    if (index > 0 && token.start !== tokens[index - 1]?.end) shape += " ";
    if (!isLiteral(token) || keepsAll || depth > pivotDepth || isMeaningfulNumber(tokens, index))
      shape += sql.slice(token.start, token.end);
    else {
      shape += `'${token.kind}'`;
      if (tokens[index - 1]?.key === "(" && tokens[index - 2]?.key === "IN") index = endOfList(tokens, index);
    }
  }
  return shape;
}

/** EXECUTE IMMEDIATE and `SET @@dataset_id` may take their text from any string of the script. */
function takesTextFromStrings({ key }: Token, index: number, tokens: Token[]): boolean {
  return (
    key === "IMMEDIATE" ||
    (key === "@@" && tokens[index - 1]?.key === "SET" && /^dataset_/i.test(tokens[index + 1]?.text ?? ""))
  );
}

/** It may be part of a name (`my-project-7.shop`), or the position of a struct's field (`pair[OFFSET(1)]`). */
function isMeaningfulNumber(tokens: Token[], index: number): boolean {
  const [before, token, after] = [tokens[index - 1], tokens[index], tokens[index + 1]];
  if (!before || !after || (token?.kind !== "integer" && token?.kind !== "float")) return false;
  if (before.end === token.start && (before.kind !== "symbol" || NAME_PUNCTUATION.has(before.key)))
    return true;
  if (after.start === token.end && after.kind !== "symbol" && after.kind !== "end") return true;
  let closing = index + 1;
  while (tokens[closing]?.key === ")") closing++;
  return before.key === "[" || (before.key === "(" && tokens[closing]?.key === "]");
}

/** `IN (1, 2, 3)` has the shape of `IN (1)`. */
function endOfList(tokens: Token[], first: number): number {
  let last = first;
  while (tokens[last + 1]?.key === "," && tokens[last + 2]?.kind === tokens[first]?.kind) last += 2;
  return tokens[last + 1]?.key === ")" ? last : first;
}
