import type { Aliased, Pipe, SelectItem } from "./ast.ts";
import { parseOrderBy, skipSortOrder } from "./calls.ts";
import type { Cursor } from "./cursor.ts";
import { parseExpression } from "./expressions.ts";
import { parseJoin, parseTableCall, startsJoin } from "./from.ts";
import { parseAlias, parseName, parseTablePath } from "./names.ts";
import {
  parseBracketedQuery,
  parseLimits,
  parseSetOperator,
  parseWith,
  startsSetOperator,
} from "./queries.ts";
import { parseGroupBy, parseItems, parseSelectItem, parseSelectList, parseWindows } from "./select.ts";
import { parseTableOperator, skipTableSample } from "./table-operators.ts";

/** One operator, after its `|>`. */
export function parsePipe(cursor: Cursor): Pipe {
  if (cursor.at("SELECT"))
    return { kind: "select", list: { ...parseSelectList(cursor), windows: parseWindows(cursor) } };
  if (cursor.accept("EXTEND") || cursor.accept("WINDOW")) {
    const items = parseItems(cursor, parseSelectItem);
    return { kind: "extend", list: { items, distinct: false, windows: parseWindows(cursor) } };
  }
  if (cursor.accept("SET")) return { kind: "set", items: parseItems(cursor, parseSetItem) };
  if (cursor.accept("DROP")) return { kind: "drop", names: parseItems(cursor, parseName) };
  if (cursor.accept("RENAME")) return { kind: "rename", names: parseItems(cursor, parseRenaming) };
  if (cursor.accept("AS")) return { kind: "as", alias: cursor.name() };
  if (cursor.accept("WHERE")) return { kind: "where", condition: parseExpression(cursor) };
  if (cursor.accept("DISTINCT")) return { kind: "distinct" };
  if (cursor.accept("AGGREGATE")) {
    const items = cursor.at("GROUP") ? [] : parseItems(cursor, parseAggregate);
    return { kind: "aggregate", items, groupBy: parseGroupBy(cursor) };
  }
  if (cursor.accept("CALL")) {
    return {
      kind: "call",
      call: parseTableCall(cursor, parseTablePath(cursor).parts),
      alias: parseAlias(cursor),
    };
  }
  if (cursor.at("WITH")) return { kind: "with", with: parseWith(cursor) };
  if (startsJoin(cursor)) return { kind: "join", join: parseJoin(cursor) };
  if (startsSetOperator(cursor)) {
    return {
      kind: "set-operation",
      operator: parseSetOperator(cursor),
      operands: parseItems(cursor, parseBracketedQuery),
    };
  }
  return parseTableOperator(cursor) ?? parseRowOperator(cursor);
}

function parseRowOperator(cursor: Cursor): Pipe {
  if (cursor.at("ORDER")) return { kind: "rows", keys: parseOrderBy(cursor) };
  if (cursor.at("LIMIT"))
    return { kind: "rows", keys: parseLimits(cursor).filter((limit) => limit.kind !== "literal") };
  if (cursor.accept("ASSERT"))
    return {
      kind: "rows",
      keys: parseItems(cursor, parseExpression).filter((key) => key.kind !== "literal"),
    };
  if (!cursor.at("TABLESAMPLE")) cursor.fail("a pipe operator");
  skipTableSample(cursor);
  return { kind: "rows", keys: [] };
}

function parseSetItem(cursor: Cursor): Aliased {
  const alias = cursor.name();
  cursor.expect("=");
  return { alias, expression: parseExpression(cursor) };
}

function parseRenaming(cursor: Cursor): [string, string] {
  const from = cursor.name();
  cursor.accept("AS");
  return [from, cursor.name()];
}

function parseAggregate(cursor: Cursor): SelectItem {
  const item = parseSelectItem(cursor);
  skipSortOrder(cursor);
  return item;
}
