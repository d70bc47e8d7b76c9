// Tells whether a query only shows one table: all its rows, with much the same columns.

import type { SqlDialect } from "#catalog/model/systems.ts";
import { DIALECTS } from "./dialects.ts";
import { LIMITS } from "./limits.ts";
import type { Expression, From, QueryBody, SelectItem, SelectList } from "./parse/ast.ts";
import { parseScript } from "./parse/script.ts";
import { tokenise } from "./tokenise/tokenise.ts";

/** A table's rows on their way through a query. Names are in lower case. */
interface Rows {
  /** The table's own columns that are still there. */
  kept: Set<string>;
  added: Set<string>;
  /** Some list on the way has no `*`. */
  isListed: boolean;
}

/** The CTEs in reach. One that changes the rows is undefined. */
type Scope = ReadonlyMap<string, Rows | undefined>;

const FEW_COLUMNS = 5;
/** Stands in for the columns of a table that has no schema, so that a `*` has something to keep. */
const SOME_COLUMNS = Array.from({ length: 2 * FEW_COLUMNS }, (_, index) => `?${index}`);
/** In a select list, these make several rows of one. */
const MULTIPLIES_ROWS =
  /^(unnest|generate_series|generate_subscripts|jsonb?_(array_elements|each|object_keys))/i;
/** The parser skips these, as they bear on no column. */
const SAMPLES = new Set(["TABLESAMPLE", "SAMPLE", "TOP"]);

const lower = (name: string) => name.toLowerCase();

/** `table` is a dotted full name, and `columns` are its top-level ones. */
export function passesThrough(
  sql: string,
  table: { name: string; columns: string[] | undefined },
  dialect: SqlDialect = "bigquery",
): boolean {
  if (sql.length > LIMITS.textLength) return false;
  const { tokens } = tokenise(sql, DIALECTS[dialect]);
  const [statement, ...others] = parseScript(tokens, DIALECTS[dialect]).statements;
  const syntax = statement?.syntax;
  if (!syntax || syntax instanceof Error || syntax.kind !== "query" || others.length > 0) return false;
  const isSampled = tokens.some(
    ({ key }, index) =>
      SAMPLES.has(key) && !["FROM", ",", ".", "AS", ")"].includes(tokens[index + 1]?.key ?? ""),
  );
  if (isSampled) return false;

  const columns = new Set((table.columns ?? SOME_COLUMNS).map(lower));
  const rows = new Passage(lower(table.name), columns).through(syntax.query, new Map());
  if (!rows) return false;
  // A server spells a `*` out, so a list of nearly all columns counts too.
  const leastKept = columns.size * (rows.isListed ? 0.8 : 0.5);
  return rows.kept.size >= leastKept && rows.added.size <= Math.max(FEW_COLUMNS, rows.kept.size / 2);
}

class Passage {
  constructor(
    private readonly table: string,
    private readonly columns: Set<string>,
  ) {}

  through(body: QueryBody, scope: Scope): Rows | undefined {
    if (body.kind === "set-operation") return undefined;
    if (body.kind === "from") return this.from(body.from, scope);
    if (body.kind === "select") {
      const { from, where, groupBy, afterGrouping, list } = body;
      if (!from || where || groupBy.length + afterGrouping.length > 0) return undefined;
      return select(this.from(from, scope), list, aliasOf(from));
    }
    if (body.limits.length > 0 || body.with?.recursive) return undefined;
    const inner = new Map(scope);
    for (const { name, columns, query } of body.with?.tables ?? [])
      inner.set(lower(name), columns ? undefined : this.through(query, inner));
    let rows = this.through(body.body, inner);
    for (const pipe of body.pipes) {
      const star = { except: pipe.kind === "drop" ? pipe.names : [], replace: [] };
      if (pipe.kind === "select") rows = select(rows, pipe.list);
      else if (pipe.kind === "extend") rows = select(rows, { items: [star, ...pipe.list.items] });
      else if (pipe.kind === "drop" || pipe.kind === "set") rows = select(rows, { items: [star] });
      else return undefined;
    }
    return rows;
  }

  private from({ first, joins }: From, scope: Scope): Rows | undefined {
    const { source, operators, asOf, columns } = first;
    if (joins.length + operators.length > 0 || asOf || columns) return undefined;
    if (source.kind === "subquery") return this.through(source.query, scope);
    if (source.kind !== "table") return undefined;
    const name = lower(source.name.parts.join("."));
    if (scope.has(name)) return scope.get(name);
    const isTable = `.${this.table}`.endsWith(`.${name}`);
    return isTable ? { kept: this.columns, added: new Set(), isListed: false } : undefined;
  }
}

const aliasOf = ({ first: { alias, source } }: From) =>
  lower(alias ?? (source.kind === "table" ? (source.name.parts.at(-1) ?? "") : ""));

/** What a path names within the row: nothing for the row itself, and undefined if it is no path. */
function pathIn(alias: string | undefined, expression: Expression): string[] | undefined {
  if (expression.kind !== "path") return undefined;
  const parts = expression.parts.map(lower).filter((part) => part !== "*");
  return parts[0] === alias ? parts.slice(1) : parts;
}

const multipliesRows = (item: SelectItem) =>
  "expression" in item &&
  item.expression.kind === "call" &&
  MULTIPLIES_ROWS.test(item.expression.name.join("."));

function select(
  rows: Rows | undefined,
  { items, distinct, distinctOn }: Pick<SelectList, "items"> & Partial<SelectList>,
  alias?: string,
): Rows | undefined {
  if (!rows || distinct || distinctOn || items.some(multipliesRows)) return undefined;
  const [kept, added] = [new Set<string>(), new Set<string>()];
  let hasStar = false;
  for (const [position, item] of items.entries()) {
    if ("expression" in item) {
      // A column may have its table's name.
      const path = pathIn(alias, item.expression)?.join(".") || pathIn(undefined, item.expression)?.join(".");
      const name = lower(item.alias ?? path ?? `?${position}`);
      (name === path && rows.kept.has(name) ? kept : added).add(name);
    } else if (item.base && pathIn(alias, item.base)?.length !== 0) added.add(`?${position}`);
    else {
      hasStar = true;
      const except = new Set(item.except.map(lower));
      for (const name of rows.kept) if (!except.has(name)) kept.add(name);
      for (const name of rows.added) if (!except.has(name)) added.add(name);
    }
  }
  return { kept, added, isListed: rows.isListed || !hasStar };
}
