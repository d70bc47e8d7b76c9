// The tokens of the dialects that quote as the SQL standard does.
import type { Dialect } from "../dialects.ts";
import { keyOf } from "./keywords.ts";
import { matchEnd, REST_OF_LINE, slice, type Token, type TokenKind } from "./tokenise.ts";

const WORD = /[\p{L}_][\p{L}\p{M}\p{N}_$]*/uy;
const NUMBER =
  /0[xX][\da-fA-F_]+|0[oObB][\d_]+|(?:\d[\d_]*(?:\.(?:\d[\d_]*)?)?|\.\d[\d_]*)(?:[eE][+-]?\d+)?/y;
const OPENING_QUOTE = /(?:[EeNnBbXx]|[Uu]&)?'|(?:[Uu]&)?"/y;
const DOLLAR_QUOTE = /\$(?:[\p{L}_][\p{L}\p{N}_]*)?\$/uy;
const PARAMETER = /\$\w+/y;
const COMMENT_MARK = /\/\*|\*\//g;
const OPERATOR = /::|:=|(?:(?!--|\/\*)[-+*/<>=~!@#%^&|?]){1,63}/y;
const UNICODE_ESCAPE = /\\(?:(\p{AHex}{4})|\+(0\p{AHex}{5}|10\p{AHex}{4})|\\)/gu;

export function readStandardToken(sql: string, start: number, previous: Token, dialect: Dialect): Token {
  const { features } = dialect;
  if (sql.startsWith("--", start) || (sql.startsWith("//", start) && features.has("slash-comments")))
    return slice("comment", sql, start, matchEnd(REST_OF_LINE, sql, start));
  if (sql.startsWith("/*", start)) return readComment(sql, start, features.has("nested-comments"));

  let end = matchEnd(OPENING_QUOTE, sql, start);
  if (end > start) return readQuoted(sql, start, end, previous, dialect);
  end = matchEnd(WORD, sql, start);
  if (end > start) {
    const word = sql.slice(start, end);
    const key = keyOf(word);
    const isReserved = dialect.reserved.has(key) && previous.key !== ".";
    return { kind: isReserved ? "keyword" : "word", text: dialect.fold(word, false), key, start, end };
  }
  end = matchEnd(NUMBER, sql, start);
  if (end > start) return slice(/^\d+$/.test(sql.slice(start, end)) ? "integer" : "float", sql, start, end);
  end = matchEnd(DOLLAR_QUOTE, sql, start);
  if (end > start) {
    const close = sql.indexOf(sql.slice(start, end), end);
    return close < 0
      ? slice("unclosed", sql, start, sql.length)
      : slice("string", sql, start, close + end - start);
  }
  end = matchEnd(PARAMETER, sql, start);
  return end > start ? { ...slice("symbol", sql, start, end), key: "$" } : readOperator(sql, start);
}

function readComment(sql: string, start: number, nests: boolean): Token {
  COMMENT_MARK.lastIndex = start + 2;
  let depth = 1;
  for (let mark = COMMENT_MARK.exec(sql); mark; mark = COMMENT_MARK.exec(sql)) {
    if (mark[0] === "*/") depth--;
    else if (nests) depth++;
    else COMMENT_MARK.lastIndex--;
    if (depth === 0) return slice("comment", sql, start, COMMENT_MARK.lastIndex);
  }
  return slice("unclosed", sql, start, sql.length);
}

/** `content` is where the text after the opening quote begins. */
function readQuoted(sql: string, start: number, content: number, previous: Token, dialect: Dialect): Token {
  const quote = sql.charAt(content - 1);
  const kind: TokenKind = quote === '"' ? "quoted" : "string";
  // A string that continues `E'…'` on the next line has its escapes too.
  const isEscaped = (at: number) => /e/i.test(sql.charAt(at));
  const continuesEscaped = previous.kind === "string" && previous.key === ESCAPED;
  const escapes =
    kind === "string" && (dialect.features.has("backslash-escapes") || isEscaped(start) || continuesEscaped);
  for (let at = content; at < sql.length; at++) {
    const char = sql.charAt(at);
    if (char === "\\" && escapes) at++;
    else if (char === quote && sql.charAt(++at) !== quote) {
      const token = slice(kind, sql, start, at);
      if (escapes) token.key = ESCAPED;
      if (kind === "quoted")
        token.text = dialect.fold(nameIn(sql.slice(content, at - 1), content > start + 1), true);
      return token;
    }
  }
  return slice("unclosed", sql, start, sql.length);
}

/** The key of a string in which a backslash escapes. */
const ESCAPED = "E'";

function nameIn(quoted: string, hasUnicodeEscapes: boolean): string {
  const name = quoted.replaceAll('""', '"');
  if (!hasUnicodeEscapes) return name;
  return name.replace(UNICODE_ESCAPE, (_, short, long) =>
    (short ?? long) ? String.fromCodePoint(Number.parseInt(short ?? long, 16)) : "\\",
  );
}

/** Any run of signs is one operator, but `a<-1` compares with a negative number. */
function readOperator(sql: string, start: number): Token {
  const run = sql.slice(start, Math.max(matchEnd(OPERATOR, sql, start), start + 1));
  const text = /[~!@#%^&|?]/.test(run) ? run : run.replace(/(?<=.)[-+]+$/, "");
  return { kind: "symbol", text, key: text, start, end: start + text.length };
}
