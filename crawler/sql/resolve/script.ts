import type { AnalysisOptions, Filter, Gap, StatementKind, StoredRoutine, TableName } from "../analysis.ts";
import { DIALECTS, type Dialect } from "../dialects.ts";
import { Budget } from "../limits.ts";
import type { TablePath } from "../parse/ast.ts";
import type { BlockKind, FunctionSyntax } from "../parse/statement-ast.ts";
import type { Notes } from "./notes.ts";
import { UNKNOWN } from "./shapes.ts";
import { isMetadataView, Tables } from "./tables.ts";
import { constant, unresolved, type Value } from "./values.ts";

/** What one statement touches, apart from its output. */
export class StatementUsage {
  readonly tables = new Set<TableName>();
  /** Values that it names, though it may go on to take only a field of them. */
  readonly named: Value[] = [];
  /** Values that it uses whole, such as conditions and keys. */
  readonly consumed: Value[] = [];
  /** Values that must keep all their columns without being named: USING keys, and rows matched by position. */
  readonly matched: Value[] = [];
  /** Arrays whose elements become rows. */
  readonly unnested: Value[] = [];
  readonly joins: [Value, Value][] = [];
  readonly filters: { value: Value; comparison: Filter["comparison"] }[] = [];
  /** The usage of the statements that filled the temporary tables, variables and functions which this one reads. */
  readonly inherited = new Set<StatementUsage>();
}

/** What a statement leaves for later ones: a temporary table's row, a variable or a function's result. */
interface Stored {
  value: Value;
  usage: StatementUsage;
  /** A variable's text, as far as it is known. */
  text?: PartialText;
}

/** A function that the script defines. Its value is its result for constant arguments. */
export interface OwnFunction extends Stored {
  syntax: FunctionSyntax;
}

export interface PartialText {
  /** With `*` in the place of whatever is only known at run time. */
  text: string;
  isWhole: boolean;
}

export interface StatementEffect {
  kind: StatementKind;
  target?: TableName;
  temporary?: true;
  row?: Value;
  /** The row's names may not be the target's. */
  isGuessed?: boolean;
}

export interface Block {
  kind?: BlockKind;
  isConditional: boolean;
  /** Puts back what a procedure's body changed. */
  restore?: () => void;
}

/** The state that runs from one statement of a text to the next. */
export class Script {
  readonly budget = new Budget();
  readonly dialect: Dialect;
  readonly tables: Tables;
  readonly isLineageOnly: boolean;
  readonly reads = new Set<TableName>();
  readonly gaps = new Map<string, Gap>();
  readonly functions = new Map<string, OwnFunction>();
  /** The keys of the projects and datasets in the paths of tables so far, with which a column may be prefixed. */
  readonly qualifiers = new Set<string>();
  readonly blocks: Block[] = [];
  temporaryTables = new Map<string, Stored>();
  variables = new Map<string, Stored>();
  /** What the current statement touches. */
  usage = new StatementUsage();
  /** The current statement came out of a string. */
  isDynamic = false;
  /** How many CTEs are being resolved ahead of their turn, one within another. */
  forwardReferences = 0;
  /** The stored functions whose bodies are being resolved, one within another. */
  readonly calls: StoredRoutine[] = [];
  /** How many bodies are being resolved, those of the script's own functions included. */
  callDepth = 0;
  /** The current statement defines a function, whose calls of the script's others need not be followed yet. */
  isDefining = false;
  /** The length of all the bodies that the current statement has resolved. */
  tokensInBodies = 0;

  constructor(
    options: AnalysisOptions,
    public notes?: Notes,
  ) {
    this.dialect = DIALECTS[options.dialect ?? "bigquery"];
    this.tables = new Tables(options, this.dialect);
    this.isLineageOnly = options.lineageOnly === true;
  }

  startStatement(): void {
    this.usage = new StatementUsage();
    this.forwardReferences = 0;
    this.callDepth = 0;
    this.isDefining = false;
    this.tokensInBodies = 0;
    this.budget.startStatement();
  }

  /** The current statement may run any number of times, so what it stores adds to what was there. */
  get isConditional(): boolean {
    return this.blocks.some((block) => block.isConditional);
  }

  isInside(kind: BlockKind): boolean {
    return this.blocks.some((block) => block.kind === kind);
  }

  noteGap(reason: Gap["reason"], name?: string): void {
    this.gaps.set(`${reason} ${name}`, name === undefined ? { reason } : { reason, name });
  }

  /** The name under which `temporaryTables` holds this table, if it is a temporary one. */
  temporaryName({ parts }: TablePath, isDeclared = false): string | undefined {
    const name = parts.at(-1) ?? "";
    if (isDeclared || (parts.length === 2 && parts[0]?.toUpperCase() === "_SESSION")) return name;
    return parts.length === 1 && this.temporaryTables.has(name) ? name : undefined;
  }

  /** Records a read, and gives the table's row. */
  read(path: TablePath): Value {
    const found = this.noteRead(path);
    return "kind" in found ? found : this.tables.rowOf(found);
  }

  /** Gives a real table's name without asking for its schema, and otherwise the row. */
  noteRead(path: TablePath): TableName | Value {
    if (isMetadataView(path, this.dialect)) return constant(UNKNOWN);
    const temporary = this.temporaryName(path);
    if (temporary !== undefined) return this.recall(this.temporaryTables.get(temporary)) ?? unresolved();
    const name = this.tables.nameOf(path);
    if (!name.dataset) this.noteGap("unresolved-table", name.table);
    this.noteUse(name);
    return name;
  }

  noteUse(name: TableName): void {
    this.reads.add(name);
    this.usage.tables.add(name);
  }

  /** A function's body sees nothing of its caller's, and its short names are in its own project. */
  inside<Result>(routine: StoredRoutine, resolve: () => Result): Result {
    const { variables, temporaryTables, tables } = this;
    const { defaultProject, defaultDataset } = tables;
    Object.assign(this, { variables: new Map(), temporaryTables: new Map() });
    Object.assign(tables, { defaultProject: routine.name.project, defaultDataset: "" });
    this.calls.push(routine);
    try {
      return resolve();
    } finally {
      this.calls.pop();
      Object.assign(this, { variables, temporaryTables });
      Object.assign(tables, { defaultProject, defaultDataset });
    }
  }

  /** Notes go by a token's position, and a body's names stand for something else at each call. */
  withoutNotes<Result>(resolve: () => Result): Result {
    const { notes } = this;
    this.notes = undefined;
    try {
      return resolve();
    } finally {
      this.notes = notes;
    }
  }

  /** Makes the current statement inherit the source tables of a temporary table, variable or function. */
  recall(stored: Stored | undefined): Value | undefined {
    if (stored) this.inherit(this.usage, stored.usage);
    return stored?.value;
  }

  /** Stores a value that comes from the current statement and, if given, from an earlier one. */
  stored(value: Value, earlier?: Stored): Stored {
    if (!earlier) return { value, usage: this.usage };
    const usage = new StatementUsage();
    this.inherit(usage, earlier.usage);
    this.inherit(usage, this.usage);
    return { value, usage };
  }

  private inherit(target: StatementUsage, usage: StatementUsage): void {
    if (target === usage || target.inherited.has(usage)) return;
    target.inherited.add(usage);
    // This must not throw, since the fallback passes here too. `reads` is whole either way.
    if (!this.budget.affords(usage.tables.size)) return;
    for (const table of usage.tables) target.tables.add(table);
  }
}
