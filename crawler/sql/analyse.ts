// Runs the stages: tokenise → parse → resolve names into a graph of values → trace that to table columns.

import type {
  AnalysisError,
  AnalysisOptions,
  SqlAnalysis,
  StatementAnalysis,
  StatementKind,
  StoredRoutine,
} from "./analysis.ts";
import { LIMITS, overLimit, SqlError } from "./limits.ts";
import { isLegacyMark, LEGACY_SQL } from "./parse/legacy.ts";
import { parseScript } from "./parse/script.ts";
import type { Statement } from "./parse/statement-ast.ts";
import { scanTables } from "./parse/table-scan.ts";
import type { Notes } from "./resolve/notes.ts";
import { resolveUncalled, withFieldsOfFunctions } from "./resolve/routines.ts";
import { type PartialText, Script, type StatementEffect, type StatementUsage } from "./resolve/script.ts";
import { UNKNOWN } from "./resolve/shapes.ts";
import { resolveScan, resolveStatement } from "./resolve/statements.ts";
import { constant, unresolved, type Value } from "./resolve/values.ts";
import { declareVariable, setVariables, textOf } from "./resolve/variables.ts";
import { type Token, tokenise } from "./tokenise/tokenise.ts";
import { Reporter, tableLevelReport } from "./trace/report.ts";

/** Turns offsets, asked for in rising order, into lines and columns that count from 1. */
class LineCounter {
  private line = 1;
  private lineStart = 0;
  private scanned = 0;

  constructor(private readonly text: string) {}

  positionOf(offset: number): { line: number; column: number } {
    for (; this.scanned < offset; this.scanned++) {
      if (this.text[this.scanned] !== "\n") continue;
      this.line++;
      this.lineStart = this.scanned + 1;
    }
    return { line: this.line, column: offset - this.lineStart + 1 };
  }
}

export type * from "./analysis.ts";

const LEAVE_ROWS_ALONE: StatementKind[] = ["alter", "drop"];
const STAR_AT_MOST_AT_THE_END = /^[^*]*[^*.]\*?$/;

/** The tables and columns that a statement or script reads and writes. Never throws. */
export function analyseSql(sql: string, options: AnalysisOptions = {}): SqlAnalysis {
  return new Analyser(sql, options).run();
}

/** The same for a routine's body, by itself. A function is one query. Never throws. */
export function analyseRoutine(routine: StoredRoutine, options: AnalysisOptions = {}): SqlAnalysis {
  return new Analyser(routine.body ?? "", { ...options, defaultProject: routine.name.project }).run(routine);
}

export interface NotedStatement extends Pick<StatementEffect, "target"> {
  row: Value;
  usage: StatementUsage;
}

/** Resolves names and traces nothing. Gives the statements that have a result. Never throws. */
export function resolveWithNotes(sql: string, options: AnalysisOptions, notes: Notes): NotedStatement[] {
  const analyser = new Analyser(sql, { ...options, lineageOnly: true }, notes);
  return analyser.run().errors.length === 0 ? analyser.noted : [];
}

class Analyser {
  readonly noted: NotedStatement[] = [];
  private readonly script: Script;
  private reporter: Reporter;
  private readonly lines: LineCounter;
  private readonly statements: StatementAnalysis[] = [];
  private readonly errors: AnalysisError[] = [];
  /** Where the current statement of the outermost text begins. */
  private offset = 0;
  private lastRow: Value | undefined;
  private dynamicTextLength = 0;

  constructor(
    private readonly sql: string,
    private readonly options: AnalysisOptions,
    notes?: Notes,
  ) {
    this.script = new Script(options, notes);
    this.reporter = new Reporter(this.script.budget);
    this.lines = new LineCounter(sql);
  }

  run(routine?: StoredRoutine): SqlAnalysis {
    if (this.sql.length > LIMITS.textLength)
      this.noteError(new SqlError(overLimit("The text", LIMITS.textLength, "characters")));
    else if (routine) this.analyseBody(routine);
    else this.analyseText(this.sql);
    const { statements, errors, script } = this;
    const writes = statements.flatMap(({ kind, target }) =>
      target && !LEAVE_ROWS_ALONE.includes(kind) ? [target] : [],
    );
    return {
      reads: [...script.reads],
      writes: [...new Set(writes)],
      statements,
      temporaryTables: [...script.temporaryTables.keys()].map((name) => name.toLowerCase()),
      gaps: [...script.gaps.values()],
      errors,
    };
  }

  private analyseBody(routine: StoredRoutine): void {
    const { script } = this;
    if (routine.type === "procedure") {
      for (const { name } of routine.parameters) declareVariable(script, name, constant(UNKNOWN));
      this.analyseText(this.sql);
      return;
    }
    script.startStatement();
    try {
      this.add(this.reporter.report({ kind: "query", row: resolveUncalled(script, routine) }, script));
    } catch (error) {
      this.fallBack(tokenise(this.sql).tokens.slice(0, -1), SqlError.from(error));
    }
  }

  private analyseText(text: string): void {
    const { tokens, comments, isCut } = tokenise(text, this.script.dialect);
    const isLegacy = this.options.legacy || comments.some((comment) => isLegacyMark(comment, tokens));
    const notes = this.script.isDynamic ? undefined : this.script.notes;
    if (notes) notes.tokens = tokens;
    for (const { syntax, from, to } of parseScript(tokens, this.script.dialect, notes?.spans).statements) {
      if (!this.script.isDynamic) this.offset = tokens[from]?.start ?? 0;
      this.script.startStatement();
      const reachesCut = isCut && to >= tokens.length - 1;
      const refusal = reachesCut ? overLimit("The text", LIMITS.tokens, "tokens") : isLegacy && LEGACY_SQL;
      const error = refusal ? new SqlError(refusal) : this.analyse(syntax);
      if (error) this.fallBack(tokens.slice(from, to), error);
    }
  }

  private analyse(statement: Statement | SqlError): SqlError | undefined {
    if (statement instanceof SqlError) return statement;
    const { script } = this;
    try {
      // A text that is past its limits stops here, before any work on a wide row.
      script.budget.spend(1);
      const effect = resolveStatement(script, statement);
      effect.row &&= withFieldsOfFunctions(script, effect.row, () => this.receivingColumns(effect));
      this.lastRow = effect.row;
      if (script.notes) {
        // What comes out of a string has no notes, so its values would pass for plain copies.
        if (effect.row && !script.isDynamic)
          this.noted.push({ ...effect, row: effect.row, usage: script.usage });
      } else if (this.isWorthReporting(effect)) this.add(this.reporter.report(effect, script));
      if (statement.kind === "execute") this.execute(textOf(script, statement.text), statement.into);
      return undefined;
    } catch (error) {
      // What it remembers of a statement that ran out of steps may be large.
      this.reporter = new Reporter(script.budget);
      return SqlError.from(error);
    }
  }

  private receivingColumns({ kind, target }: StatementEffect): string[] {
    const { resultColumns, columnsOf } = this.options;
    const columns = target ? columnsOf?.(target) : kind === "query" ? resultColumns : undefined;
    return (columns ?? []).map(({ path }) => path).filter((path) => !path.includes("."));
  }

  private isWorthReporting({ kind }: StatementEffect): boolean {
    return kind !== "other" || this.script.usage.tables.size > 0;
  }

  /** EXECUTE IMMEDIATE. Of a text with unknown parts, the tables that can still be told count as read. */
  private execute({ text, isWhole }: PartialText, into: string[]): void {
    const { script } = this;
    this.lastRow = undefined;
    this.dynamicTextLength += text.length;
    const isReadable = !script.isDynamic && this.dynamicTextLength <= LIMITS.textLength;
    if (!isWhole || !isReadable) script.noteGap("dynamic-sql");
    if (isReadable && isWhole) {
      script.isDynamic = true;
      this.analyseText(text);
      script.isDynamic = false;
    } else if (isReadable) this.scanPartialText(text);
    setVariables(script, into, this.lastRow ?? unresolved());
  }

  private scanPartialText(text: string): void {
    const { script } = this;
    const scan = scanTables(tokenise(text, script.dialect).tokens.slice(0, -1), script.dialect);
    // An unknown suffix of a table's name becomes a wildcard: `events_` plus a variable is `events_*`. An unknown part
    // anywhere else gives no name.
    const reads = scan.reads.filter(({ parts }) => STAR_AT_MOST_AT_THE_END.test(parts.join(".")));
    const target = scan.target?.parts.some((part) => part.includes("*")) ? undefined : scan.target;
    script.startStatement();
    const effect = resolveScan(script, { ...scan, reads, target });
    if (reads.length > 0 || target) this.add(tableLevelReport(effect, script.usage));
  }

  private fallBack(tokens: Token[], error: SqlError): void {
    const { script } = this;
    const effect = resolveScan(script, scanTables(tokens, script.dialect));
    this.lastRow = undefined;
    this.add({ ...tableLevelReport(effect, script.usage), error: this.noteError(error) });
  }

  private add(statement: StatementAnalysis): void {
    if (this.script.isInside("procedure")) statement.inProcedure = true;
    this.statements.push(statement);
  }

  private noteError({ message, offset }: SqlError): AnalysisError {
    const error = {
      message,
      ...this.lines.positionOf(this.script.isDynamic ? this.offset : (offset ?? this.offset)),
    };
    this.errors.push(error);
    this.script.noteGap("unparsed");
    return error;
  }
}
