export const LIMITS = {
  /** BigQuery takes 1,024,000 characters in all. */
  textLength: 5_000_000,
  statementLength: 2_000_000,
  statements: 100_000,
  /** Words, symbols, literals and comments in a text. Each takes a few hundred bytes once it is parsed. */
  tokens: 1_100_000,
  /** Levels of brackets, calls and operators. A subquery or window counts as `QUERY_NESTING` levels. */
  nesting: 1_000,
  /** Under WITH RECURSIVE, CTEs in a chain that each read a later one. */
  forwardReferences: 200,
  /** BigQuery allows 50 levels of IF, LOOP, BEGIN and the like. */
  blockNesting: 200,
  /** Functions that call one another. Past either limit, a result comes from all the arguments. */
  callDepth: 32,
  tokensInBodies: 500_000,
  /** Nested ones included. BigQuery allows 10,000. */
  columns: 50_000,
  /** Past this depth a field is traced as its parent. BigQuery nests 15 deep. */
  fieldDepth: 32,
  stepsPerStatement: 5_000_000,
  stepsPerText: 20_000_000,
  /** Columns, their sources and the columns read, over all statements, since these stay in memory. */
  findingsPerText: 1_000_000,
};

export const QUERY_NESTING = 3;

/** What it costs to follow a field into a union or the like, which takes memory as well as time. */
export const STEPS_PER_CHOICE = 12;

/** Ends the analysis of one statement. The message must not quote a name or a literal from the text. */
export class SqlError extends Error {
  constructor(
    message: string,
    readonly offset?: number,
  ) {
    super(message);
  }

  /** Any other error, such as a stack overflow, also fails only this statement. */
  static from(error: unknown): SqlError {
    if (error instanceof SqlError) return error;
    return new SqlError(
      `The statement could not be analysed (${error instanceof Error ? error.name : "error"})`,
    );
  }
}

export const overLimit = (what: string, limit: number, unit: string): string =>
  `${what} is past the limit of ${limit.toLocaleString("en-US")} ${unit}`;

/** Bounds the work that can outgrow the text, such as `*` over wide tables in a long chain of CTEs. */
export class Budget {
  private spent = 0;
  private allowed = 0;
  private kept = 0;

  startStatement(): void {
    this.allowed = Math.min(this.spent + LIMITS.stepsPerStatement, LIMITS.stepsPerText);
  }

  /** Spends without failing, and says whether the text is still within its limit. */
  affords(steps: number): boolean {
    this.spent += steps;
    return this.spent <= LIMITS.stepsPerText;
  }

  /** Past the limit, every later statement is refused at its first step. */
  keep(findings: number): void {
    this.kept += findings;
    this.spend(0);
  }

  spend(steps: number): void {
    if (this.kept > LIMITS.findingsPerText)
      throw new SqlError(overLimit("The script", LIMITS.findingsPerText, "traced columns"));
    this.spent += steps;
    if (this.spent <= this.allowed) return;
    throw new SqlError(
      this.allowed === LIMITS.stepsPerText
        ? overLimit("Tracing the script", LIMITS.stepsPerText, "steps")
        : overLimit("Tracing the statement", LIMITS.stepsPerStatement, "steps"),
    );
  }
}
