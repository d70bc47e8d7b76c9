import { wordSet } from "../tokenise/keywords.ts";
import type { Expression, Query, TablePath } from "./ast.ts";
import { type Cursor, isName } from "./cursor.ts";
import { parseExpression } from "./expressions.ts";
import { parseSystemTime } from "./from.ts";
import { parseTablePath } from "./names.ts";
import { parseBracketed } from "./primaries.ts";
import { parseBracketedQuery, parseQuery } from "./queries.ts";
import { skipEnding, skipToDefinition } from "./standard-queries.ts";
import type { ColumnChange, CreateFunction, CreateTable, Statement } from "./statement-ast.ts";
import { parseDefinitions, parseType } from "./types.ts";

export const TEMPORARY = wordSet("TEMP TEMPORARY");
export const TABLE_QUALIFIERS = wordSet("EXTERNAL SNAPSHOT MATERIALIZED UNLOGGED TRANSIENT SECURE DYNAMIC");
const ROUTINE_QUALIFIERS = wordSet("PUBLIC PRIVATE AGGREGATE");
const COLUMN_ACTIONS = wordSet("ADD DROP RENAME");
/** First words of the other things that CREATE, ALTER and DROP take. */
const OTHER_OBJECTS = wordSet(`
  SCHEMA SEARCH VECTOR INDEX ROW ALL CAPACITY RESERVATION ASSIGNMENT ORGANIZATION PROJECT BI_CAPACITY
  CONNECTION DATA_POLICY PROPERTY MODEL FUNCTION PROCEDURE TABLE
`);

const subquery = (query: Query): Expression => ({ kind: "subquery", use: "exists", query });

export function parseCreate(cursor: Cursor): Statement {
  cursor.accept("OR", "REPLACE");
  const isTemporary = cursor.acceptAny(TEMPORARY) !== undefined;
  while (cursor.acceptAny(TABLE_QUALIFIERS) ?? cursor.acceptAny(ROUTINE_QUALIFIERS));
  if (cursor.accept("TABLE", "FUNCTION")) return parseFunction(cursor, true);
  if (cursor.accept("FUNCTION")) return parseFunction(cursor, false);
  if (cursor.accept("TABLE")) return parseTable(cursor, "create-table", isTemporary);
  if (cursor.accept("VIEW")) return parseTable(cursor, "create-view", isTemporary);
  if (cursor.accept("PROCEDURE")) return parseProcedure(cursor);
  if (cursor.accept("MODEL")) return parseModel(cursor);
  if (cursor.accept("PROPERTY", "GRAPH")) return parseGraph(cursor);
  return parseOtherObject(cursor);
}

function acceptIfExists(cursor: Cursor): boolean {
  if (!cursor.accept("IF")) return false;
  cursor.accept("NOT");
  cursor.expect("EXISTS");
  return true;
}

function parseObjectName(cursor: Cursor): TablePath {
  acceptIfExists(cursor);
  return parseTablePath(cursor);
}

function parseTable(cursor: Cursor, kind: CreateTable["kind"], isTemporary: boolean): CreateTable {
  const ifNotExists = acceptIfExists(cursor);
  const table: CreateTable = { kind, name: parseTablePath(cursor), isTemporary, ifNotExists };
  if (cursor.at("(")) table.columns = parseDefinitions(cursor);
  if (cursor.accept("LIKE")) table.like = parseTablePath(cursor);
  else if (cursor.accept("COPY") || cursor.accept("CLONE")) {
    table.copyOf = parseTablePath(cursor);
    parseSystemTime(cursor);
  }
  if (cursor.dialect.isStandard) skipToDefinition(cursor);
  while (skipClause(cursor));
  if (cursor.accept("AS", "REPLICA")) {
    cursor.expect("OF");
    table.copyOf = parseTablePath(cursor);
  } else if (cursor.accept("AS")) table.query = parseQuery(cursor);
  if (cursor.dialect.isStandard) skipEnding(cursor);
  return table;
}

/** One of the clauses between an object's name and its body. None of them can read a table. */
function skipClause(cursor: Cursor): boolean {
  if (cursor.accept("OPTIONS")) cursor.skipBrackets();
  else if (cursor.accept("PARTITION", "BY") || cursor.accept("CLUSTER", "BY")) cursor.list(parseExpression);
  else if (cursor.accept("DEFAULT", "COLLATE") || cursor.accept("LANGUAGE")) cursor.next();
  else if (cursor.accept("SQL", "SECURITY") || cursor.accept("EXTERNAL", "SECURITY")) cursor.name();
  else if (cursor.accept("WITH", "CONNECTION")) {
    if (!cursor.accept("DEFAULT")) parseTablePath(cursor);
  } else if (cursor.accept("WITH", "PARTITION")) {
    cursor.expect("COLUMNS");
    if (cursor.at("(")) cursor.skipBrackets();
  } else
    return cursor.accept("REMOTE") || cursor.accept("DETERMINISTIC") || cursor.accept("NOT", "DETERMINISTIC");
  return true;
}

function parseFunction(cursor: Cursor, isTableFunction: boolean): CreateFunction {
  const name = parseObjectName(cursor).parts;
  const parameters = parseDefinitions(cursor);
  const returns = cursor.accept("RETURNS") ? parseType(cursor) : undefined;
  while (skipClause(cursor));
  const start = cursor.index;
  let body: Expression | undefined;
  if (cursor.accept("AS")) {
    if (isTableFunction) body = subquery(parseQuery(cursor));
    else if (cursor.at("(")) body = parseBracketed(cursor);
    else parseExpression(cursor);
  }
  const tokens = cursor.index - start;
  while (skipClause(cursor));
  return { kind: "create-function", name, parameters, returns, body, isTableFunction, tokens };
}

function parseProcedure(cursor: Cursor): Statement {
  parseObjectName(cursor);
  const parameters = parseDefinitions(cursor);
  while (skipClause(cursor));
  if (cursor.accept("BEGIN")) return { kind: "open", block: "procedure", conditions: [], parameters };
  // A Spark procedure, with its code in a string or a file.
  return { kind: "evaluate", expressions: cursor.accept("AS") ? [parseExpression(cursor)] : [] };
}

function parseModel(cursor: Cursor): Statement {
  parseObjectName(cursor);
  while (cursor.accept("TRANSFORM") || cursor.accept("INPUT") || cursor.accept("OUTPUT"))
    cursor.skipBrackets();
  while (skipClause(cursor));
  const inputs = cursor.accept("AS") ? parseModelInputs(cursor) : [];
  return {
    kind: "evaluate",
    expressions: inputs.map((query) => ({ kind: "subquery", use: "array", query })),
  };
}

/** One query, or `(training_data AS (…), custom_holiday AS (…))`. */
function parseModelInputs(cursor: Cursor): Query[] {
  if (!cursor.at("(") || !isName(cursor.peek())) return [parseQuery(cursor)];
  return cursor.bracketedList(() => {
    cursor.name();
    cursor.expect("AS");
    return parseBracketedQuery(cursor);
  });
}

/** A property graph stands on its node and edge tables. */
function parseGraph(cursor: Cursor): Statement {
  parseObjectName(cursor);
  const expressions: Expression[] = [];
  while (skipClause(cursor));
  while (cursor.accept("NODE", "TABLES") || cursor.accept("EDGE", "TABLES")) {
    cursor.bracketedList(() => {
      expressions.push({ kind: "table", name: parseTablePath(cursor) });
      while (!cursor.at(",") && !cursor.at(")") && !cursor.atStatementEnd()) {
        if (cursor.at("(")) cursor.skipBrackets();
        else cursor.next();
      }
    });
  }
  while (skipClause(cursor));
  return { kind: "evaluate", expressions };
}

export function parseAlterOrDrop(cursor: Cursor, kind: "alter" | "drop"): Statement {
  cursor.acceptAny(TABLE_QUALIFIERS);
  if (cursor.at("TABLE", "FUNCTION") || !(cursor.accept("TABLE") || cursor.accept("VIEW")))
    return parseOtherObject(cursor);
  const name = parseObjectName(cursor);
  if (kind === "alter" && cursor.accept("RENAME", "TO"))
    return { kind: "rename", name, to: parseTablePath(cursor) };
  return kind === "alter" ? { kind, name, changes: parseColumnChanges(cursor) } : { kind, name };
}

/** Passes over every other action of an ALTER. */
function parseColumnChanges(cursor: Cursor): ColumnChange[] {
  const changes: ColumnChange[] = [];
  while (!cursor.atStatementEnd() && cursor.token.kind !== "unclosed") {
    const action = cursor.peek().key === "COLUMN" ? cursor.acceptAny(COLUMN_ACTIONS) : undefined;
    cursor.next();
    if (!action) continue;
    acceptIfExists(cursor);
    const name = cursor.name();
    if (action === "DROP") changes.push({ action: "drop", name });
    else if (action === "RENAME") {
      cursor.expect("TO");
      changes.push({ action: "rename", name, to: cursor.name() });
    }
    // `ADD COLUMN port.code STRING` adds a field, and no column.
    else if (!cursor.at(".")) changes.push({ action: "add", column: { name, type: parseType(cursor) } });
  }
  return changes;
}

export function parseLoad(cursor: Cursor): Statement {
  cursor.expect("DATA");
  if (cursor.accept("OVERWRITE")) cursor.accept("INTO");
  else cursor.expect("INTO");
  const isTemporary = cursor.peek().key === "TABLE" && cursor.acceptAny(TEMPORARY) !== undefined;
  if (isTemporary) cursor.next();
  const name = parseTablePath(cursor);
  parseRemainder(cursor);
  return { kind: "load", name, isTemporary };
}

export function parseExport(cursor: Cursor): Statement {
  if (cursor.accept("TABLE", "METADATA")) {
    cursor.expect("FROM");
    const name = parseTablePath(cursor);
    while (skipClause(cursor));
    return { kind: "evaluate", expressions: [{ kind: "table", name }] };
  }
  if (cursor.accept("MODEL")) return parseRemainder(cursor);
  cursor.expect("DATA");
  while (skipClause(cursor));
  cursor.expect("AS");
  return { kind: "export", query: parseQuery(cursor) };
}

function parseOtherObject(cursor: Cursor): Statement {
  if (!cursor.acceptAny(OTHER_OBJECTS)) cursor.fail("a kind of object, such as TABLE");
  return parseRemainder(cursor);
}

/** Passes over the rest of a statement, but for subqueries such as that of a row access policy. */
export function parseRemainder(cursor: Cursor): Statement {
  const expressions: Expression[] = [];
  while (!cursor.atStatementEnd() && cursor.token.kind !== "unclosed") {
    const isQuery =
      cursor.at("SELECT") || (cursor.peek(-1).key === "(" && (cursor.at("WITH") || cursor.at("FROM")));
    if (isQuery) expressions.push(subquery(parseQuery(cursor)));
    else cursor.next();
  }
  return { kind: "evaluate", expressions };
}
