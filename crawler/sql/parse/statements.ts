import { wordSet } from "../tokenise/keywords.ts";
import { parseArgument } from "./calls.ts";
import { parseBlockEnd, parseBlockHeader } from "./control-flow.ts";
import { type Cursor, isName } from "./cursor.ts";
import { parseAlterOrDrop, parseCreate, parseExport, parseLoad, parseRemainder } from "./ddl.ts";
import { parseDelete, parseInsert, parseMerge, parseUpdate } from "./dml.ts";
import { parseAliased, parseExpression } from "./expressions.ts";
import { parseName, parseNameList, parseTablePath } from "./names.ts";
import { parseQuery, startsQuery } from "./queries.ts";
import type { Statement } from "./statement-ast.ts";
import { parseType } from "./types.ts";

const JUMPS = wordSet("BREAK LEAVE CONTINUE ITERATE RETURN");
const TRANSACTIONS = wordSet("BEGIN START COMMIT ROLLBACK");

/** What follows each statement's first word. */
const PARSERS = new Map<string, (cursor: Cursor) => Statement>([
  ["INSERT", parseInsert],
  ["UPDATE", parseUpdate],
  ["DELETE", parseDelete],
  ["MERGE", parseMerge],
  ["TRUNCATE", parseTruncate],
  ["CREATE", parseCreate],
  ["ALTER", (cursor) => parseAlterOrDrop(cursor, "alter")],
  ["DROP", (cursor) => parseAlterOrDrop(cursor, "drop")],
  ["UNDROP", parseRemainder],
  ["GRANT", parseRemainder],
  ["REVOKE", parseRemainder],
  ["LOAD", parseLoad],
  ["EXPORT", parseExport],
  ["DECLARE", parseDeclare],
  ["SET", parseSet],
  ["EXECUTE", parseExecute],
  ["CALL", parseProcedureCall],
  ["ASSERT", parseAssert],
  ["RAISE", parseRaise],
  ["GRAPH", parseGraphQuery],
]);

/** Reads one statement up to its semicolon, or the header of a block. */
export function parseStatement(cursor: Cursor): Statement {
  cursor.skipHint();
  const header = parseBlockHeader(cursor);
  if (header) return header;
  const statement = parseSimpleStatement(cursor);
  if (statement.kind !== "open" && !cursor.atStatementEnd()) cursor.fail("the end of the statement");
  return statement;
}

function parseSimpleStatement(cursor: Cursor): Statement {
  if (startsQuery(cursor) || cursor.at("(")) return { kind: "query", query: parseQuery(cursor) };
  if (cursor.at("END") || cursor.at("UNTIL")) return parseBlockEnd(cursor);
  if (cursor.acceptAny(JUMPS) || cursor.acceptAny(TRANSACTIONS)) {
    if (isName(cursor.token)) cursor.next();
    return { kind: "evaluate", expressions: [] };
  }
  const parseRest = PARSERS.get(cursor.token.key) ?? cursor.fail("a statement");
  cursor.next();
  return parseRest(cursor);
}

function parseTruncate(cursor: Cursor): Statement {
  if (cursor.dialect.isStandard) cursor.accept("TABLE");
  else cursor.expect("TABLE");
  return { kind: "truncate", name: parseTablePath(cursor) };
}

function parseDeclare(cursor: Cursor): Statement {
  const names = cursor.list(parseName);
  const type = cursor.at("DEFAULT") ? undefined : parseType(cursor);
  return {
    kind: "declare",
    names,
    type,
    value: cursor.accept("DEFAULT") ? parseExpression(cursor) : undefined,
  };
}

function parseSet(cursor: Cursor): Statement {
  if (cursor.accept("@@")) {
    const name = parseTablePath(cursor).parts.join(".");
    cursor.expect("=");
    return { kind: "set-system", name, value: parseExpression(cursor) };
  }
  const names = cursor.at("(") ? parseNameList(cursor) : [cursor.name()];
  cursor.expect("=");
  return { kind: "set", names, value: parseExpression(cursor) };
}

function parseExecute(cursor: Cursor): Statement {
  cursor.expect("IMMEDIATE");
  const text = parseExpression(cursor);
  const into = cursor.accept("INTO") ? cursor.list(parseName) : [];
  const using = cursor.accept("USING") ? cursor.list(parseAliased) : [];
  return { kind: "execute", text, into, using: using.map((parameter) => parameter.expression) };
}

function parseProcedureCall(cursor: Cursor): Statement {
  return { kind: "call", name: parseTablePath(cursor).parts, args: cursor.bracketedList(parseArgument) };
}

function parseAssert(cursor: Cursor): Statement {
  const condition = parseExpression(cursor);
  if (cursor.accept("AS")) parseExpression(cursor);
  return { kind: "evaluate", expressions: [condition] };
}

function parseRaise(cursor: Cursor): Statement {
  if (!cursor.accept("USING", "MESSAGE")) return { kind: "evaluate", expressions: [] };
  cursor.expect("=");
  return { kind: "evaluate", expressions: [parseExpression(cursor)] };
}

function parseGraphQuery(cursor: Cursor): Statement {
  const name = parseTablePath(cursor).parts;
  parseRemainder(cursor);
  return { kind: "graph", name };
}
