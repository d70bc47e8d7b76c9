import type { Expression } from "./ast.ts";
import { type Cursor, isName } from "./cursor.ts";
import { parseExpression, parseOperand } from "./expressions.ts";
import { parseFrom, parseFromItem } from "./from.ts";
import { parseAlias, parseNameList, parseTablePath } from "./names.ts";
import { literal } from "./primaries.ts";
import { parseQuery } from "./queries.ts";
import type { Assignment, Insertion, MergeClause, Statement, Target } from "./statement-ast.ts";

export function parseInsert(cursor: Cursor): Statement {
  cursor.accept("INTO");
  const name = parseTablePath(cursor);
  const hasAlias = cursor.at("AS") || (isName(cursor.token) && !cursor.at("VALUES"));
  return {
    kind: "insert",
    target: { name, alias: hasAlias ? parseAlias(cursor) : undefined },
    insertion: parseInsertion(cursor),
  };
}

function parseInsertion(cursor: Cursor): Insertion {
  const columns = cursor.at("(") && isName(cursor.peek()) ? parseNameList(cursor) : undefined;
  if (cursor.accept("ROW")) return { columns, rows: "row" };
  if (!cursor.accept("VALUES")) return { columns, rows: parseQuery(cursor) };
  return { columns, rows: cursor.list(() => cursor.bracketedList(parseValue)) };
}

export function parseUpdate(cursor: Cursor): Statement {
  const target = parseTarget(cursor);
  const assignments = parseAssignments(cursor);
  const from = cursor.accept("FROM") ? parseFrom(cursor) : undefined;
  return { kind: "update", target, assignments, from, where: parseWhere(cursor) };
}

export function parseDelete(cursor: Cursor): Statement {
  cursor.accept("FROM");
  const target = parseTarget(cursor);
  const from = cursor.accept("USING") ? parseFrom(cursor) : undefined;
  return { kind: "delete", target, assignments: [], from, where: parseWhere(cursor) };
}

export function parseMerge(cursor: Cursor): Statement {
  cursor.accept("INTO");
  const target = parseTarget(cursor);
  cursor.expect("USING");
  const source = { first: parseFromItem(cursor), joins: [] };
  cursor.expect("ON");
  const on = parseExpression(cursor);
  const clauses: MergeClause[] = [];
  do clauses.push(parseMergeClause(cursor));
  while (cursor.at("WHEN"));
  return { kind: "merge", target, source, on, clauses };
}

function parseMergeClause(cursor: Cursor): MergeClause {
  cursor.expect("WHEN");
  const isMatched = !cursor.accept("NOT");
  cursor.expect("MATCHED");
  const isBySource = !cursor.accept("BY", "TARGET") && cursor.accept("BY", "SOURCE");
  const sees = isMatched ? "both" : isBySource ? "target" : "source";
  const condition = cursor.accept("AND") ? parseExpression(cursor) : undefined;
  cursor.expect("THEN");
  if (cursor.accept("UPDATE")) return { sees, condition, assignments: parseAssignments(cursor) };
  if (cursor.accept("INSERT")) return { sees, condition, assignments: [], insertion: parseInsertion(cursor) };
  if (!cursor.accept("DELETE")) cursor.fail("UPDATE, INSERT or DELETE");
  return { sees, condition, assignments: [] };
}

function parseTarget(cursor: Cursor): Target {
  return { name: parseTablePath(cursor), alias: parseAlias(cursor) };
}

function parseAssignments(cursor: Cursor): Assignment[] {
  cursor.expect("SET");
  return cursor.list(() => {
    const column = parseOperand(cursor);
    cursor.expect("=");
    return { column, value: parseValue(cursor) };
  });
}

const parseValue = (cursor: Cursor): Expression =>
  cursor.accept("DEFAULT") ? literal() : parseExpression(cursor);

const parseWhere = (cursor: Cursor): Expression | undefined =>
  cursor.accept("WHERE") ? parseExpression(cursor) : undefined;
