// Spells out how a statement computes a column, in terms of the columns of the tables that it reads.

import type { Explanation } from "#catalog/model/derivation.ts";
import { quoteIdentifier } from "#catalog/model/quoting.ts";
import { type NotedStatement, resolveWithNotes } from "./analyse.ts";
import type { AnalysisOptions } from "./analysis.ts";
import { Budget, SqlError } from "./limits.ts";
import type { Span } from "./parse/cursor.ts";
import { fieldAt, fieldNamed, optionsOf } from "./resolve/fields.ts";
import { Notes } from "./resolve/notes.ts";
import { positionOfName } from "./resolve/shapes.ts";
import type { Choice, Value } from "./resolve/values.ts";
import type { Token } from "./tokenise/tokenise.ts";

/** Past either, a name stays as it is written. A chain of CTEs could otherwise double the text at each step. */
const LONGEST = 4_000;
const DEEPEST = 300;

/** A table's name before a column is held between these until it is known whether it is needed. */
const QUALIFIER = /\uE000([^\uE001]*)\uE001/g;
const unqualified = (text: string) => text.replace(QUALIFIER, "");

interface Formula {
  text: string;
  /** It needs brackets inside another. */
  isOperation?: boolean;
}

/** `table` is the one whose columns are asked for, as a script may write several. */
export function explainSql(sql: string, table: string, options: AnalysisOptions = {}): Explanation {
  const notes = new Notes();
  const all = resolveWithNotes(sql, options, notes);
  const writing = all.filter(({ target }) => target?.table.toLowerCase() === table.toLowerCase());
  const statements = writing.length > 0 ? writing : all.slice(-1);
  const declared = (options.resultColumns ?? [])
    .map(({ path }) => path)
    .filter((path) => !path.includes("."));
  const writer = new FormulaWriter(sql, notes);
  return {
    expressionOf: (path) =>
      writer.expressionOf(statements.flatMap(({ row }) => valueAt(row, path, declared) ?? [])),
    filters: () => writer.filtersOf(statements),
  };
}

/** A column's name may itself hold dots. `CREATE VIEW v (a, b)` names columns by position. */
function valueAt(row: Value, path: string, declared: string[]): Value | undefined {
  const parts = path.split(".");
  for (let length = parts.length; length > 0; length--) {
    const position = positionOfName(row.shape, parts.slice(0, length).join("."));
    if (position >= 0) return parts.slice(length).reduce(fieldNamed, fieldAt(row, position));
  }
  if (row.shape.open) return parts.reduce(fieldNamed, row);
  const position = declared.length === row.shape.fields.length ? declared.indexOf(parts[0] ?? "") : -1;
  return position < 0 ? undefined : parts.slice(1).reduce(fieldNamed, fieldAt(row, position));
}

class FormulaWriter {
  private readonly known = new Map<Value, Formula | undefined>();
  private readonly budget = new Budget();
  private depth = 0;

  constructor(
    private readonly sql: string,
    private readonly notes: Notes,
  ) {}

  expressionOf(values: Value[]): string | undefined {
    return this.finished(() => this.anyOf(values)?.text);
  }

  filtersOf(statements: NotedStatement[]): string[] {
    const usages = new Set(statements.map(({ usage }) => usage));
    for (const { inherited } of usages) for (const earlier of inherited) usages.add(earlier);
    const filters = [...usages]
      .flatMap((usage) => [...this.notes.conditionsOf(usage)])
      .sort(([a], [b]) => a - b)
      .flatMap(
        ([keyword, span]) =>
          this.finished(() => `${this.notes.tokens[keyword]?.key} ${this.spelled(span)}`) ?? [],
      );
    return [...new Set(filters)];
  }

  /** Columns are named with their tables only where there are several. */
  private finished(write: () => string | undefined): string | undefined {
    this.depth = 0;
    try {
      this.budget.startStatement();
      const marked = write();
      if (marked === undefined) return undefined;
      const tables = new Set(marked.match(QUALIFIER));
      const text = marked.replace(QUALIFIER, tables.size > 1 ? "$1." : "");
      return text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text;
    } catch (error) {
      if (error instanceof SqlError) return undefined;
      throw error;
    }
  }

  /** Undefined for what no expression of the text gives, such as a PIVOT's column. */
  private formulaOf(value: Value): Formula | undefined {
    if (this.known.has(value) || this.depth > DEEPEST) return this.known.get(value);
    // A recursive CTE leads back here.
    this.known.set(value, undefined);
    this.depth++;
    const formula = this.write(value);
    this.depth--;
    this.known.set(value, formula);
    return formula;
  }

  private write(value: Value): Formula | undefined {
    const written = this.notes.written.get(value);
    if (written) return { text: this.spelled(written), isOperation: written.kind === "operation" };
    if (value.kind === "column" && value.depth > 0) {
      const path = value.path.split(".").map(quoteIdentifier).join(".");
      return { text: `\uE000${value.table.table}\uE001${path}` };
    }
    if (value.kind !== "choice" || value.flow !== "copied") return undefined;
    const array = this.notes.arrays.get(value);
    if (array) {
      const formula = this.formulaOf(array);
      return formula && { text: `UNNEST(${formula.text})` };
    }
    if ("name" in value.options && this.isPartOfResult(value)) {
      const whole = this.formulaOf(value.options.of);
      return whole && { text: `${bracketed(whole)}.${quoteIdentifier(value.options.name)}` };
    }
    return this.anyOf(optionsOf(value, this.budget));
  }

  /** A field of `f(x)` has no text of its own, as one of `STRUCT(x AS a)` has. */
  private isPartOfResult(field: Choice): boolean {
    let whole = field;
    while ("of" in whole.options) whole = whole.options.of;
    const written = this.notes.written.get(this.notes.arrays.get(whole) ?? whole);
    return written !== undefined && written.kind !== "struct";
  }

  /** The branches of a union, or the clauses of a MERGE. Those that differ only in their tables count as one. */
  private anyOf(values: Value[]): Formula | undefined {
    const formulas = values.map((value) => this.formulaOf(value));
    if (!formulas.some(Boolean)) return undefined;
    const distinct = new Map<string, Formula>();
    for (const formula of formulas.map((each) => each ?? { text: "…" })) {
      const text = unqualified(formula.text);
      const isShared = (distinct.get(text) ?? formula).text !== formula.text;
      distinct.set(text, isShared ? { ...formula, text } : formula);
    }
    const options = [...distinct.values()];
    if (options.length === 1) return options[0];
    // A list that stops early is too long to be shown whole, or to stand in another formula.
    const list = options
      .map(({ text }) => text)
      .reduce((all, text) => (all.length > LONGEST ? all : `${all}, ${text}`));
    return { text: `ANY_OF(${list})` };
  }

  /** The text on one line and without comments, with each name replaced by what it stands for. */
  private spelled({ from, to }: Span): string {
    const { tokens, names } = this.notes;
    let text = "";
    for (let index = from; index < to; ) {
      const [before, token] = [tokens[index - 1], tokens[index] as Token];
      const isTight = before?.end === token.start || before?.key === "(" || token.key === ")";
      if (index > from && !isTight) text += " ";
      const name = names.get(index);
      const formula = name && this.formulaOf(name.value);
      if (name && formula && text.length + formula.text.length <= LONGEST) {
        const standsAlone =
          (index === from || before?.key === "(" || before?.key === ",") &&
          (name.to === to || tokens[name.to]?.key === ")" || tokens[name.to]?.key === ",");
        text += standsAlone ? formula.text : bracketed(formula);
        index = name.to;
      } else {
        text += this.sql.slice(token.start, token.end);
        index++;
      }
    }
    return text;
  }
}

const bracketed = ({ text, isOperation }: Formula) => (isOperation ? `(${text})` : text);
