import { type Dialect, GOOGLE_SQL } from "../dialects.ts";
import { LIMITS } from "../limits.ts";
import { keyOf, RESERVED } from "./keywords.ts";
import { readStandardToken } from "./standard.ts";

const ESCAPE = /\\(?:([0-7]{3})|[xX](\p{AHex}{2})|u(\p{AHex}{4})|U(00(?:0\p{AHex}|10)\p{AHex}{4})|(.))/gsu;
const CONTROLS: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

function unescaped(text: string): string {
  if (!text.includes("\\")) return text;
  return text.replace(ESCAPE, (_, octal, byte, short, long, other) => {
    if (other) return CONTROLS[other] ?? other;
    return String.fromCodePoint(
      octal ? Number.parseInt(octal, 8) : Number.parseInt(byte ?? short ?? long, 16),
    );
  });
}

/** What a string literal holds, given its text with prefix and quotes. */
export function stringValueOf(literal: string): string {
  const opening = literal.search(/['"]/);
  const quotes = literal.startsWith(literal.charAt(opening).repeat(3), opening) ? 3 : 1;
  const content = literal.slice(opening + quotes, -quotes);
  return /r/i.test(literal.slice(0, opening)) ? content : unescaped(content);
}

export type TokenKind =
  | "keyword"
  /** An unquoted name, or a keyword that is not reserved. */
  | "word"
  | "quoted"
  | "string"
  | "bytes"
  | "integer"
  | "float"
  | "symbol"
  | "comment"
  /** An unclosed quote or comment. */
  | "unclosed"
  | "end";

export interface Token {
  kind: TokenKind;
  /** As written, but a quoted name is without its quotes, and a name is in the case that its dialect gives it. */
  text: string;
  /** What the parser matches on: a word in upper case, or a symbol. Empty for the rest. */
  key: string;
  start: number;
  end: number;
}

interface Tokenised {
  /** The last is of kind `end`. */
  tokens: Token[];
  comments: Token[];
  /** The text has too many tokens, and its rest is one of kind `unclosed`. */
  isCut: boolean;
}

const SPACE = /\s/;
const ASCII_WORD = /\w+/y;
const WORD = /[\w\p{L}\p{M}\p{N}]+/uy;
const NUMBER =
  /0[xX][\da-fA-F]+|(?:\d+(?:\.(?![a-df-zA-DF-Z_`]|[eE](?![+-]?\d))\d*)?|\.\d+)(?:[eE][+-]?\d+)?/y;
export const REST_OF_LINE = /[^\r\n]*/y;
// `>>` is left as two symbols, since it also closes nested types.
const TWO_CHARACTER_SYMBOL = /<[=><]|[>!]=|\|[|>]|[=-]>|@@/y;
const STRING_PREFIX = /^(?:r|b|rb|br)$/i;

const code = (character: string): number => character.charCodeAt(0);
const [LINE_FEED, RETURN, BLANK] = [code("\n"), code("\r"), code(" ")];
const [QUOTE, DOUBLE_QUOTE, BACKTICK, BACKSLASH] = [code("'"), code('"'), code("`"), code("\\")];
const [HASH, DASH, SLASH, STAR, DOT] = [code("#"), code("-"), code("/"), code("*"), code(".")];
const [COMMA, OPEN, CLOSE] = [code(","), code("("), code(")")];

const isDigit = (char: number): boolean => char >= 48 && char <= 57;
const isLetter = (char: number): boolean =>
  (char >= 97 && char <= 122) || (char >= 65 && char <= 90) || char === 95;
const isQuote = (char: number): boolean => char === QUOTE || char === DOUBLE_QUOTE;

export const isLiteral = ({ kind }: Token): boolean =>
  kind === "string" || kind === "bytes" || kind === "integer" || kind === "float";

/** Never fails: what the dialect lacks becomes a symbol or an `unclosed` token, which the parser refuses. */
export function tokenise(sql: string, dialect: Dialect = GOOGLE_SQL): Tokenised {
  const read = dialect.isStandard ? readStandardToken : readToken;
  const tokens: Token[] = [];
  const comments: Token[] = [];
  let previous = slice("end", sql, 0, 0);
  let isCut = false;
  for (let at = 0; at < sql.length; ) {
    const char = sql.charCodeAt(at);
    if (
      char === BLANK ||
      char === LINE_FEED ||
      ((char < BLANK || char > 127) && SPACE.test(sql.charAt(at)))
    ) {
      at++;
      continue;
    }
    isCut = tokens.length + comments.length === LIMITS.tokens;
    const token = isCut ? slice("unclosed", sql, at, sql.length) : read(sql, at, previous, dialect);
    at = token.end;
    if (token.kind === "comment") comments.push(token);
    else {
      tokens.push(token);
      previous = token;
    }
  }
  tokens.push(slice("end", sql, sql.length, sql.length));
  return { tokens, comments, isCut };
}

function readToken(sql: string, start: number, previous: Token): Token {
  const char = sql.charCodeAt(start);
  if (isLetter(char) || char > 127) return readWord(sql, start, previous);
  // The commonest symbols, which begin no longer one.
  if (char === COMMA || char === OPEN || char === CLOSE) return symbol(sql, start, start + 1);
  if (isDigit(char)) return previous.key === "." ? readWord(sql, start, previous) : readNumber(sql, start);
  if (isQuote(char)) return readQuoted("string", sql, start, start);
  if (char === BACKTICK) return readQuoted("quoted", sql, start, start);

  const next = start + 1 < sql.length ? sql.charCodeAt(start + 1) : BLANK;
  if (char === HASH || (char === DASH && next === DASH)) {
    return slice("comment", sql, start, matchEnd(REST_OF_LINE, sql, start));
  }
  if (char === SLASH && next === STAR) {
    const close = sql.indexOf("*/", start + 2);
    return close < 0 ? slice("unclosed", sql, start, sql.length) : slice("comment", sql, start, close + 2);
  }
  if (char === DOT && isDigit(next) && !continuesPath(previous, start)) return readNumber(sql, start);
  return readSymbol(sql, start);
}

/** In `dataset.2024_sales` the dot does not begin a number. */
function continuesPath(previous: Token, at: number): boolean {
  if (previous.end !== at) return false;
  return (
    previous.kind === "word" || previous.kind === "quoted" || previous.key === ")" || previous.key === "]"
  );
}

function readWord(sql: string, start: number, previous: Token): Token {
  let end = matchEnd(ASCII_WORD, sql, start);
  if (end < sql.length && sql.charCodeAt(end) > 127) end = matchEnd(WORD, sql, start);
  if (end === start) return readSymbol(sql, start);
  const text = sql.slice(start, end);
  if (end < sql.length && isQuote(sql.charCodeAt(end)) && STRING_PREFIX.test(text)) {
    return readQuoted(/b/i.test(text) ? "bytes" : "string", sql, start, end);
  }
  const key = keyOf(text);
  const isReserved = RESERVED.has(key) && previous.key !== ".";
  return { kind: isReserved ? "keyword" : "word", text, key, start, end };
}

function readNumber(sql: string, start: number): Token {
  const end = matchEnd(NUMBER, sql, start);
  const text = sql.slice(start, end);
  return { kind: /^(?:\d+$|0x)/i.test(text) ? "integer" : "float", text, key: "", start, end };
}

function readSymbol(sql: string, start: number): Token {
  return symbol(sql, start, Math.max(matchEnd(TWO_CHARACTER_SYMBOL, sql, start), start + 1));
}

function symbol(sql: string, start: number, end: number): Token {
  const text = sql.slice(start, end);
  return { kind: "symbol", text, key: text, start, end };
}

/** A backslash keeps the next character from closing the literal, even in a raw one. */
function readQuoted(kind: "string" | "bytes" | "quoted", sql: string, start: number, opening: number): Token {
  const quote = sql.charCodeAt(opening);
  const triple = sql.charAt(opening).repeat(3);
  const width = kind !== "quoted" && sql.startsWith(triple, opening) ? 3 : 1;
  for (let at = opening + width; at < sql.length; at++) {
    const char = sql.charCodeAt(at);
    if (char === BACKSLASH) at++;
    else if (char === quote && (width === 1 || sql.startsWith(triple, at))) {
      const token = slice(kind, sql, start, at + width);
      if (kind === "quoted") token.text = unescaped(token.text.slice(1, -1));
      return token;
    } else if (width === 1 && (char === LINE_FEED || char === RETURN))
      return slice("unclosed", sql, start, at);
  }
  return slice("unclosed", sql, start, sql.length);
}

export function slice(kind: TokenKind, sql: string, start: number, end: number): Token {
  return { kind, text: sql.slice(start, end), key: "", start, end };
}

export function matchEnd(pattern: RegExp, sql: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(sql) ? pattern.lastIndex : start;
}
