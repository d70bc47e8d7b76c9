import { wordSet } from "../tokenise/keywords.ts";
import type { Expression } from "./ast.ts";
import { type Cursor, isName } from "./cursor.ts";
import { parseExpression } from "./expressions.ts";
import { parseBracketedQuery } from "./queries.ts";
import type { BlockKind, Statement } from "./statement-ast.ts";

const BLOCK_NAMES = wordSet("IF LOOP WHILE REPEAT FOR CASE");

const open = (block: BlockKind, conditions: Expression[] = []): Statement => ({
  kind: "open",
  block,
  conditions,
});

/** What opens a block or one of its branches. A statement follows with no semicolon between. */
export function parseBlockHeader(cursor: Cursor): Statement | undefined {
  if (isName(cursor.token) && cursor.peek().key === ":") cursor.moveTo(cursor.index + 2);
  if (cursor.at("BEGIN") && cursor.peek().key !== "TRANSACTION" && cursor.peek().key !== ";") {
    cursor.next();
    return open("plain");
  }
  if (cursor.accept("IF")) return open("branch", [parseCondition(cursor, "THEN")]);
  if (cursor.accept("CASE")) return open("branch", cursor.at("WHEN") ? [] : [parseExpression(cursor)]);
  if (cursor.accept("LOOP") || cursor.accept("REPEAT")) return open("loop");
  if (cursor.accept("WHILE")) return open("loop", [parseCondition(cursor, "DO")]);
  if (cursor.accept("FOR")) {
    const name = cursor.name();
    cursor.expect("IN");
    const query = parseBracketedQuery(cursor);
    cursor.expect("DO");
    return { kind: "open", block: "loop", conditions: [], each: { name, query } };
  }
  if (cursor.accept("ELSEIF") || cursor.accept("WHEN"))
    return { kind: "evaluate", expressions: [parseCondition(cursor, "THEN")] };
  if (cursor.accept("EXCEPTION", "WHEN")) {
    cursor.expect("ERROR", "THEN");
    return { kind: "handler" };
  }
  return cursor.accept("ELSE") ? { kind: "evaluate", expressions: [] } : undefined;
}

export function parseBlockEnd(cursor: Cursor): Statement {
  const conditions = cursor.accept("UNTIL") ? [parseExpression(cursor)] : [];
  cursor.expect("END");
  cursor.acceptAny(BLOCK_NAMES);
  if (isName(cursor.token)) cursor.next();
  return { kind: "close", conditions };
}

function parseCondition(cursor: Cursor, closingWord: string): Expression {
  const condition = parseExpression(cursor);
  cursor.expect(closingWord);
  return condition;
}
