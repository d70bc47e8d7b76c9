import type { Routine } from "#catalog/model/facts.ts";
import { GOOGLE_SQL } from "../dialects.ts";
import { LIMITS, overLimit, SqlError } from "../limits.ts";
import { tokenise } from "../tokenise/tokenise.ts";
import type { Expression, TypeSyntax } from "./ast.ts";
import { Cursor } from "./cursor.ts";
import { parseExpression } from "./expressions.ts";
import { parseQuery } from "./queries.ts";
import type { FunctionSyntax } from "./statement-ast.ts";
import { parseType } from "./types.ts";

export interface RoutineSyntax extends FunctionSyntax {
  /** Why the body could not be parsed. */
  error?: SqlError;
}

const parsed = new WeakMap<Routine, RoutineSyntax>();

/** Never throws, and parses each routine once. */
export function parseRoutine(routine: Routine): RoutineSyntax {
  const syntax = parsed.get(routine) ?? {
    parameters: routine.parameters.map(({ name, type }) => ({ name, type: typeIn(type) })),
    isTableFunction: routine.type === "table function",
    returns: typeIn(routine.returns),
    ...bodyOf(routine),
  };
  parsed.set(routine, syntax);
  return syntax;
}

function bodyOf({ type, language, body }: Routine): Pick<RoutineSyntax, "body" | "error" | "tokens"> {
  if (!body || language !== "SQL" || type === "procedure") return { tokens: 0 };
  const found = parseAll(
    body,
    (cursor): Expression =>
      type === "table function"
        ? { kind: "subquery", use: "exists", query: parseQuery(cursor) }
        : parseExpression(cursor),
  );
  return found instanceof SqlError
    ? { error: found, tokens: 0 }
    : { body: found.syntax, tokens: found.tokens };
}

/** Undefined also for `ANY TYPE`, which leaves the argument its own. */
function typeIn(text: string | undefined): TypeSyntax | undefined {
  const found = text === undefined ? undefined : parseAll(text, parseType);
  return found instanceof SqlError ? undefined : found?.syntax;
}

function parseAll<Syntax>(text: string, parse: (cursor: Cursor) => Syntax) {
  if (text.length > LIMITS.statementLength)
    return new SqlError(overLimit("The routine", LIMITS.statementLength, "characters"));
  try {
    const cursor = new Cursor(tokenise(text).tokens, GOOGLE_SQL);
    const syntax = parse(cursor);
    if (!cursor.atStatementEnd()) cursor.fail("the end of the text");
    return { syntax, tokens: cursor.tokens.length };
  } catch (error) {
    return SqlError.from(error);
  }
}
