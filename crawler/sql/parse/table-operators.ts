import type { Expression, MatchRecognize, Pivot, TableOperator, Unpivot } from "./ast.ts";
import { parseOrderBy, parsePartitionBy } from "./calls.ts";
import type { Cursor } from "./cursor.ts";
import { parseAliased, parseExpression, parseOperand } from "./expressions.ts";
import { parseAlias, parseNameList } from "./names.ts";

export function parseTableOperator(cursor: Cursor): TableOperator | undefined {
  if (cursor.accept("PIVOT")) return parsePivot(cursor);
  if (cursor.accept("UNPIVOT")) return parseUnpivot(cursor);
  return cursor.accept("MATCH_RECOGNIZE") ? parseMatchRecognize(cursor) : undefined;
}

function parsePivot(cursor: Cursor): Pivot {
  cursor.expect("(");
  const aggregates = cursor.listUntil("FOR", parseAliased);
  const key = parseOperand(cursor);
  cursor.expect("IN");
  const isChosenLater = cursor.at("(", "ANY") || cursor.at("(", "SELECT");
  const chosenBy = isChosenLater ? parseValueChoice(cursor) : undefined;
  const values = isChosenLater ? [] : cursor.bracketedList(parseAliased);
  if (cursor.accept("DEFAULT", "ON") && cursor.accept("NULL")) cursor.skipBrackets();
  cursor.expect(")");
  return { kind: "pivot", aggregates, key, values, chosenBy, alias: parseAlias(cursor) };
}

function parseValueChoice(cursor: Cursor): Expression[] {
  if (!cursor.accept("(", "ANY")) return [parseExpression(cursor)];
  const keys = parseOrderBy(cursor);
  cursor.expect(")");
  return keys;
}

function parseUnpivot(cursor: Cursor): Unpivot {
  if (cursor.accept("INCLUDE") || cursor.accept("EXCLUDE")) cursor.expect("NULLS");
  cursor.expect("(");
  const valueNames = cursor.at("(") ? parseNameList(cursor) : [cursor.name()];
  cursor.expect("FOR");
  const labelName = cursor.name();
  cursor.expect("IN");
  const groups = cursor.bracketedList(parseUnpivotGroup);
  cursor.expect(")");
  return { kind: "unpivot", valueNames, labelName, groups, alias: parseAlias(cursor) };
}

function parseUnpivotGroup(cursor: Cursor): Expression[] {
  const columns = cursor.at("(") ? cursor.bracketedList(parseExpression) : [parseExpression(cursor)];
  const hasLabel = cursor.accept("AS") || !(cursor.at(",") || cursor.at(")"));
  if (hasLabel) parseExpression(cursor);
  return columns;
}

function parseMatchRecognize(cursor: Cursor): MatchRecognize {
  cursor.expect("(");
  const partitionBy = parsePartitionBy(cursor);
  const orderBy = parseOrderBy(cursor);
  cursor.expect("MEASURES");
  const measures = cursor.list(parseAliased);
  // ONE ROW PER MATCH and AFTER MATCH SKIP … are only words.
  while (!cursor.accept("PATTERN")) {
    if (!cursor.accept("TO")) cursor.name();
  }
  cursor.skipBrackets();
  cursor.expect("DEFINE");
  const definitions = cursor.list(() => {
    const alias = cursor.name();
    cursor.expect("AS");
    return { alias, expression: parseExpression(cursor) };
  });
  if (cursor.accept("OPTIONS")) cursor.skipBrackets();
  cursor.expect(")");
  return { kind: "match-recognize", partitionBy, orderBy, measures, definitions, alias: parseAlias(cursor) };
}

export function skipTableSample(cursor: Cursor): void {
  cursor.expect("TABLESAMPLE");
  cursor.name();
  cursor.skipBrackets();
  if (cursor.accept("REPEATABLE")) cursor.skipBrackets();
}
