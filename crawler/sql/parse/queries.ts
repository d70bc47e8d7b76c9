import { QUERY_NESTING } from "../limits.ts";
import { wordSet } from "../tokenise/keywords.ts";
import type { Expression, Query, QueryBody, SetOperation, SetOperator, TableSource, With } from "./ast.ts";
import { parseOrderBy } from "./calls.ts";
import type { Cursor } from "./cursor.ts";
import { isName } from "./cursor.ts";
import { parseExpression } from "./expressions.ts";
import { parseFrom } from "./from.ts";
import { parseNameList } from "./names.ts";
import { parsePipe } from "./pipes.ts";
import { parseSelect } from "./select.ts";
import { parseStandardLimits, parseStandardPath, parseTraversal, parseValues } from "./standard-queries.ts";

const SET_OPERATORS = new Map<string, SetOperator["name"]>([
  ["UNION", "union"],
  ["INTERSECT", "intersect"],
  ["EXCEPT", "except"],
  ["MINUS", "except"],
]);
const SET_MODES = wordSet("INNER LEFT FULL OUTER");

export function startsQuery(cursor: Cursor): boolean {
  const { key } = cursor.token;
  if (cursor.dialect.isStandard && (cursor.at("VALUES", "(") || (key === "TABLE" && isName(cursor.peek()))))
    return true;
  return key === "SELECT" || key === "FROM" || (key === "WITH" && cursor.peek().key !== "(");
}

/** Whether what follows a bracketed query makes it part of a larger one. */
export function continuesQuery(cursor: Cursor): boolean {
  return (
    startsSetOperator(cursor) ||
    cursor.at("ORDER") ||
    cursor.at("LIMIT") ||
    cursor.at("OFFSET") ||
    cursor.at("FETCH") ||
    cursor.at("|>")
  );
}

/** `first` is the query's first operand, where the caller has already read it. */
export function parseQuery(cursor: Cursor, first?: Query): Query {
  cursor.descend(QUERY_NESTING - 1);
  const tables = !first && cursor.at("WITH") ? parseWith(cursor) : undefined;
  const body = parseSetOperation(cursor, withAlias(cursor, first ?? parseQueryOperand(cursor)));
  const orderBy = parseOrderBy(cursor);
  const endsDescending = cursor.peek(cursor.peek(-2).key === "NULLS" ? -3 : -1).key === "DESC";
  const limits = parseLimits(cursor);
  const query: Query = { kind: "query", with: tables, body, orderBy, endsDescending, limits, pipes: [] };
  while (cursor.accept("|>")) query.pipes.push(parsePipe(cursor));
  cursor.depth -= QUERY_NESTING - 1;
  return query;
}

export function parseBracketedQuery(cursor: Cursor): Query {
  cursor.expect("(");
  cursor.descend();
  const query = parseQuery(cursor);
  cursor.depth--;
  cursor.expect(")");
  return query;
}

export function parseWith(cursor: Cursor): With {
  cursor.expect("WITH");
  const recursive = cursor.accept("RECURSIVE");
  const tables: With["tables"] = [];
  do {
    const name = cursor.name();
    const columns = cursor.at("(") ? parseNameList(cursor) : undefined;
    cursor.expect("AS");
    if (!cursor.accept("NOT", "MATERIALIZED")) cursor.accept("MATERIALIZED");
    const query = parseBracketedQuery(cursor);
    tables.push({ name, columns, query, added: recursive ? parseTraversal(cursor) : undefined });
  } while (cursor.accept(",") && !startsQuery(cursor) && !cursor.at("|>"));
  return { recursive, tables };
}

export function parseLimits(cursor: Cursor): Expression[] {
  if (cursor.dialect.isStandard) return parseStandardLimits(cursor);
  if (!cursor.accept("LIMIT")) return [];
  const count = cursor.accept("ALL") ? [] : [parseExpression(cursor)];
  return cursor.accept("OFFSET") ? [...count, parseExpression(cursor)] : count;
}

function parseQueryOperand(cursor: Cursor): QueryBody {
  if (cursor.at("SELECT")) return parseSelect(cursor);
  if (cursor.dialect.isStandard) {
    if (cursor.at("VALUES")) return parseValues(cursor);
    if (cursor.accept("TABLE")) return fromOnly({ kind: "table", name: parseStandardPath(cursor) });
    if (cursor.accept("FROM")) return parseSelect(cursor, parseFrom(cursor));
  }
  if (cursor.accept("FROM")) return { kind: "from", from: parseFrom(cursor) };
  return cursor.at("(") ? parseBracketedQuery(cursor) : cursor.fail("a query");
}

/** `(SELECT …) AS t |> …` is short for `FROM (SELECT …) AS t |> …`. */
function withAlias(cursor: Cursor, body: QueryBody): QueryBody {
  if (body.kind !== "query" || !cursor.accept("AS")) return body;
  return fromOnly({ kind: "subquery", query: body }, cursor.name());
}

export function fromOnly(source: TableSource, alias?: string): QueryBody {
  return { kind: "from", from: { first: { source, alias, operators: [] }, joins: [] } };
}

function parseSetOperation(cursor: Cursor, first: QueryBody): QueryBody {
  let body = first;
  let current: SetOperation | undefined;
  const { depth } = cursor;
  while (startsSetOperator(cursor)) {
    const operator = parseSetOperator(cursor);
    if (operator.name !== current?.operator.name || operator.byName?.keep !== current.operator.byName?.keep) {
      if (current) cursor.descend(QUERY_NESTING);
      current = { kind: "set-operation", operator, operands: [body] };
      body = current;
    }
    current.operator.distinct ||= operator.distinct;
    current.operands.push(parseQueryOperand(cursor));
  }
  cursor.depth = depth;
  return body;
}

export function startsSetOperator(cursor: Cursor): boolean {
  let ahead = 0;
  while (ahead < 2 && SET_MODES.has(cursor.peek(ahead).key)) ahead++;
  const { key } = cursor.peek(ahead);
  return SET_OPERATORS.has(key) && (key !== "MINUS" || cursor.dialect.clauseWords.has(key));
}

export function parseSetOperator(cursor: Cursor): SetOperator {
  const mode = cursor.acceptAny(SET_MODES);
  cursor.accept("OUTER");
  const name = SET_OPERATORS.get(cursor.token.key) ?? cursor.fail("UNION, INTERSECT or EXCEPT");
  cursor.next();
  cursor.skipHint();
  if (cursor.dialect.isStandard) {
    const distinct = cursor.accept("DISTINCT") || !cursor.accept("ALL");
    return cursor.accept("BY", "NAME") ? { name, distinct, byName: { keep: "all" } } : { name, distinct };
  }
  const distinct = cursor.accept("DISTINCT");
  if (!distinct && !cursor.accept("ALL")) cursor.fail("ALL or DISTINCT");

  const isStrict = cursor.accept("BY", "NAME") || cursor.accept("STRICT", "CORRESPONDING");
  if (!isStrict && !cursor.accept("CORRESPONDING")) return { name, distinct };
  const columns = cursor.accept("ON") || cursor.accept("BY") ? parseNameList(cursor) : undefined;
  if (mode === "FULL" || mode === "OUTER") return { name, distinct, byName: { keep: "all", columns } };
  return {
    name,
    distinct,
    byName: {
      keep: mode === "LEFT" || (isStrict && !mode) ? "left" : "common",
      columns,
      isStrict: isStrict && !mode,
    },
  };
}
