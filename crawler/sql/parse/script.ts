import { type Dialect, GOOGLE_SQL } from "../dialects.ts";
import { LIMITS, overLimit, SqlError } from "../limits.ts";
import type { Token } from "../tokenise/tokenise.ts";
import { Cursor, type Span } from "./cursor.ts";
import type { Statement } from "./statement-ast.ts";
import { parseStatement } from "./statements.ts";

interface ParsedStatement {
  syntax: Statement | SqlError;
  /** The span of its tokens, without the one at `to`. */
  from: number;
  to: number;
}

interface ParsedScript {
  statements: ParsedStatement[];
  numbersInNames: ReadonlySet<Token>;
}

/** A statement that does not parse becomes an error, and parsing goes on after its semicolon. */
export function parseScript(
  tokens: Token[],
  dialect: Dialect = GOOGLE_SQL,
  spans?: Map<object, Span>,
): ParsedScript {
  const cursor = new Cursor(tokens, dialect, spans);
  const statements: ParsedStatement[] = [];
  while (cursor.token.kind !== "end") {
    if (cursor.accept(";")) continue;
    const from = cursor.index;
    const syntax = statements.length < LIMITS.statements ? parseOrSkip(cursor) : skipRest(cursor);
    statements.push({ syntax, from, to: cursor.index });
  }
  return { statements, numbersInNames: cursor.numbersInNames };
}

function skipRest(cursor: Cursor): SqlError {
  cursor.moveTo(cursor.tokens.length);
  return new SqlError(overLimit("The text", LIMITS.statements, "statements"));
}

function parseOrSkip(cursor: Cursor): Statement | SqlError {
  const { start } = cursor.token;
  cursor.depth = 0;
  try {
    const statement = parseStatement(cursor);
    if (cursor.peek(-1).end - start <= LIMITS.statementLength) return statement;
    return new SqlError(overLimit("The statement", LIMITS.statementLength, "characters"));
  } catch (error) {
    while (!cursor.atStatementEnd()) cursor.next();
    return SqlError.from(error);
  }
}
