// The clauses of PostgreSQL and its relatives that GoogleSQL lacks.
import { keyOf, wordSet } from "../tokenise/keywords.ts";
import type {
  Aliased,
  Expression,
  FromItem,
  Query,
  QueryBody,
  Select,
  SelectItem,
  Star,
  TablePath,
  TableSource,
} from "./ast.ts";
import { type Cursor, isName } from "./cursor.ts";
import { parseAliased, parseExpression } from "./expressions.ts";
import { parseAlias, parseName } from "./names.ts";
import { parseLabel, parseStandardArgument } from "./standard-expressions.ts";
import { parseDefinitions } from "./types.ts";

export const selectOf = (items: SelectItem[]): Select => ({
  kind: "select",
  list: { items, distinct: false, windows: [] },
  groupBy: [],
  afterGrouping: [],
});

const queryOf = (body: QueryBody): Query => ({ kind: "query", body, orderBy: [], limits: [], pipes: [] });

/** `VALUES (1, 'a'), (2, 'b')` is a union of its rows. */
export function parseValues(cursor: Cursor): QueryBody {
  cursor.expect("VALUES");
  const operands: QueryBody[] = [];
  do {
    const row = cursor.bracketedList(parseExpression);
    operands.push(
      selectOf(row.map((expression, at) => ({ expression, alias: cursor.dialect.valuesColumn(at) }))),
    );
  } while (cursor.at(",", "(") && cursor.accept(","));
  return { kind: "set-operation", operator: { name: "union", distinct: false }, operands };
}

/** Snowflake's `shop..orders` is in the schema PUBLIC. */
export function parseStandardPath(cursor: Cursor): TablePath {
  // Redshift's temporary tables begin with this sign.
  if (cursor.accept("#")) return { parts: [`#${cursor.name()}`], isDotted: false };
  if (!isName(cursor.token)) cursor.fail("a table's name");
  const parts = [cursor.name()];
  while (cursor.accept(".")) parts.push(cursor.at(".") ? "PUBLIC" : cursor.name());
  return { parts, isDotted: parts.length > 1 && cursor.dialect.features.has("array-paths") };
}

const ROW_WORDS = wordSet("ROW ROWS");
const LOCK_WORDS = wordSet("UPDATE SHARE NO KEY NOWAIT SKIP LOCKED");

/** LIMIT, OFFSET, FETCH and FOR UPDATE, in any order. */
export function parseStandardLimits(cursor: Cursor): Expression[] {
  const limits: Expression[] = [];
  for (;;) {
    if (cursor.accept("LIMIT") || cursor.accept("OFFSET")) {
      if (!cursor.accept("ALL")) limits.push(parseExpression(cursor));
      if (!cursor.accept("%") && !cursor.accept("PERCENT")) cursor.acceptAny(ROW_WORDS);
    } else if (cursor.accept("FETCH")) {
      if (!cursor.accept("FIRST")) cursor.accept("NEXT");
      if (!ROW_WORDS.has(cursor.token.key)) limits.push(parseExpression(cursor));
      cursor.acceptAny(ROW_WORDS);
      if (!cursor.accept("ONLY")) cursor.accept("WITH", "TIES");
    } else if (LOCK_WORDS.has(cursor.peek().key) && cursor.accept("FOR")) {
      while (cursor.acceptAny(LOCK_WORDS) || (cursor.accept("OF") && cursor.list(parseName)));
    } else return limits;
  }
}

/** The columns that SEARCH and CYCLE add to a recursive CTE, each made from the columns that the clause lists. */
export function parseTraversal(cursor: Cursor): Aliased[] {
  const added: Aliased[] = [];
  while (cursor.at("SEARCH") || cursor.at("CYCLE")) {
    if (cursor.next().key === "SEARCH" && cursor.name()) cursor.expect("FIRST", "BY");
    const expression: Expression = {
      kind: "operation",
      operator: "arithmetic",
      operands: cursor.list(parseExpression),
    };
    cursor.expect("SET");
    added.push({ expression, alias: cursor.name() });
    while (cursor.accept("TO") || cursor.accept("DEFAULT")) parseExpression(cursor);
    if (cursor.accept("USING")) added.push({ expression, alias: cursor.name() });
  }
  return added;
}

/** `START WITH … CONNECT BY …`, in either order. */
export function parseHierarchy(cursor: Cursor): Expression[] {
  const conditions: Expression[] = [];
  while (cursor.accept("START", "WITH") || cursor.accept("CONNECT", "BY"))
    conditions.push(parseExpression(cursor));
  return conditions;
}

/** DuckDB's `total: price * count`, and `FROM o: orders`. */
export function parsePrefixAlias(cursor: Cursor): string | undefined {
  if (!cursor.dialect.features.has("prefix-aliases") || cursor.peek().key !== ":") return undefined;
  const alias = cursor.name();
  cursor.next();
  return alias;
}

const oneOrList = <Item>(cursor: Cursor, parseItem: (cursor: Cursor) => Item): Item[] =>
  cursor.at("(") ? cursor.bracketedList(parseItem) : [parseItem(cursor)];

/** `* EXCLUDE a REPLACE (b + 1 AS b) RENAME (c AS d)` */
export function parseStandardStar(cursor: Cursor, base?: Expression): Star {
  const star: Star = { base, except: [], replace: [] };
  if (cursor.accept("EXCLUDE"))
    star.except = oneOrList(cursor, () => parseStandardPath(cursor).parts.at(-1) ?? "");
  if (cursor.accept("REPLACE")) star.replace = oneOrList(cursor, parseAliased);
  if (cursor.accept("RENAME"))
    star.rename = oneOrList(cursor, () => [cursor.name(), parseAlias(cursor) ?? cursor.fail("AS")]);
  return star;
}

/** The sources that GoogleSQL spells otherwise or lacks. Undefined at a bracket. */
export function parseStandardSource(cursor: Cursor): TableSource | undefined {
  if (cursor.at("(")) return undefined;
  if (cursor.at("VALUES", "(")) return { kind: "subquery", query: queryOf(parseValues(cursor)) };
  // DuckDB reads a file that is named by a string.
  if (cursor.token.kind === "string")
    return cursor.next() && { kind: "table-function", name: ["read_file"], args: [] };
  if (cursor.accept("ROWS", "FROM")) {
    const calls = cursor.bracketedList(() => {
      const call = parseTableOrCall(cursor);
      if (cursor.accept("AS")) parseDefinitions(cursor);
      return call.kind === "generator" ? call.calls : cursor.fail("a built-in function");
    });
    return { kind: "generator", calls: calls.flat() };
  }
  if (!cursor.accept("TABLE", "(")) return parseTableOrCall(cursor);
  const source = parseTableOrCall(cursor);
  cursor.expect(")");
  return source;
}

const TIME_TRAVEL = wordSet("AT BEFORE CHANGES");

function parseTableOrCall(cursor: Cursor): TableSource {
  if (isName(cursor.peek())) cursor.accept("ONLY");
  const name = parseStandardPath(cursor);
  if (!cursor.at("(")) {
    cursor.accept("*");
    while (cursor.peek().key === "(" && cursor.peek(3).key === "=>" && cursor.acceptAny(TIME_TRAVEL))
      cursor.skipBrackets();
    return { kind: "table", name };
  }
  const { generators, builtInSchemas } = cursor.dialect;
  const [last = "", schema] = name.parts.toReversed();
  const isBuiltIn = schema === undefined || builtInSchemas.has(keyOf(schema));
  const columns = isBuiltIn ? generators.get(keyOf(last)) : undefined;
  if (isBuiltIn && /^(?:JSON_|XML)TABLE$/i.test(last)) return parseDocumentTable(cursor);
  const args = cursor.bracketedList((at) => parseStandardArgument(at));
  if (!columns) return { kind: "table-function", name: name.parts, args };
  const unnests = keyOf(last) === "UNNEST";
  // `unnest(a, b)` gives a column for each array.
  const calls = (unnests ? args.map((array) => [array]) : [args]).map((args) => ({
    name: last,
    args,
    columns,
    unnests,
  }));
  return { kind: "generator", calls };
}

/** `JSON_TABLE(document, path … COLUMNS (…))` and `XMLTABLE(path PASSING document COLUMNS …)` */
function parseDocumentTable(cursor: Cursor): TableSource {
  const args: Expression[] = [];
  const columns: string[] = [];
  cursor.expect("(");
  while (!cursor.at("COLUMNS")) {
    args.push(parseStandardArgument(cursor));
    if (cursor.accept("AS")) parseLabel(cursor);
    if (!cursor.accept(",")) cursor.accept("PASSING");
  }
  for (let depth = 1, startsColumn = false; depth > 0; ) {
    if (cursor.atStatementEnd() || cursor.token.kind === "unclosed") cursor.fail('")"');
    const token = cursor.next();
    if (startsColumn && isName(token) && token.key !== "NESTED") columns.push(token.text);
    if (token.key === ")") depth--;
    else if (token.key === "(") depth++;
    startsColumn = token.key === "," || token.key === "COLUMNS" || (startsColumn && token.key === "(");
  }
  return { kind: "generator", calls: [{ name: "", args, columns, unnests: false }] };
}

/** `WITH ORDINALITY AS t (a, b)`, and Redshift's `AS item AT position`. */
export function parseStandardAlias(cursor: Cursor, source: TableSource): FromItem {
  const item: FromItem = { source, operators: [] };
  if (cursor.accept("WITH", "ORDINALITY")) item.offsetAlias = "ordinality";
  if (!cursor.accept("AS") || !cursor.at("("))
    item.alias = cursor.peek(-1).key === "AS" ? cursor.name() : parseAlias(cursor);
  if (cursor.at("(")) item.columns = parseDefinitions(cursor).map(({ name }) => name);
  if (cursor.dialect.features.has("array-paths") && cursor.accept("AT")) item.offsetAlias = cursor.name();
  return item;
}

/** `TABLESAMPLE bernoulli (10) REPEATABLE (1)`, `SAMPLE (10 ROWS)`, `USING SAMPLE 10% (system)` */
export function acceptSample(cursor: Cursor): boolean {
  if (!cursor.accept("TABLESAMPLE") && !cursor.accept("SAMPLE") && !cursor.accept("USING", "SAMPLE"))
    return false;
  if (!cursor.at("(")) cursor.next();
  if (!cursor.accept("%") && !cursor.accept("PERCENT")) cursor.accept("ROWS");
  if (cursor.at("(")) cursor.skipBrackets();
  if (cursor.accept("REPEATABLE") || cursor.accept("SEED")) cursor.skipBrackets();
  return true;
}

const ENDINGS = wordSet("NO DATA SCHEMA BINDING LOCAL CASCADED CHECK OPTION");

/** The rest of CREATE TABLE or VIEW. Its options are many, and none reads a table. */
export function skipToDefinition(cursor: Cursor): void {
  while (!cursor.at("AS") && !cursor.atStatementEnd() && cursor.token.kind !== "unclosed") {
    if (cursor.at("(")) cursor.skipBrackets();
    else if (cursor.at("SELECT")) cursor.fail("AS");
    else cursor.next();
  }
}

/** `WITH NO DATA`, `WITH CHECK OPTION` and the like. */
export function skipEnding(cursor: Cursor): void {
  if (cursor.accept("WITH")) while (cursor.acceptAny(ENDINGS));
}
