// Which text each value came from, and which conditions each result passed. Kept only for `explainSql`.
import type { Expression } from "../parse/ast.ts";
import type { Span } from "../parse/cursor.ts";
import type { Token } from "../tokenise/tokenise.ts";
import type { Relation } from "./rows.ts";
import type { Scope } from "./scope.ts";
import type { StatementUsage } from "./script.ts";
import { elementOf, reshaped, type Value } from "./values.ts";

const CLAUSES = new Set(["WHERE", "ON", "HAVING", "QUALIFY"]);

/** By the position of the keyword that leads each. */
type Conditions = Map<number, Span>;

export class Notes {
  tokens: Token[] = [];
  /** Only of the outermost text, so nothing is ever quoted from a routine's body or from a string. */
  readonly spans = new Map<Expression, Span>();
  readonly written = new Map<Value, Span & Pick<Expression, "kind">>();
  /** What each column's name stands for, by the position of its first token. */
  readonly names = new Map<number, Span & { value: Value }>();
  /** The array that each unnested element is from. */
  readonly arrays = new Map<Value, Value>();
  private readonly conditions = new Map<Relation | StatementUsage, Conditions>();
  private inCte: Conditions | undefined;
  /** The scope around the subquery, lambda or WITH expression that is being resolved. */
  private around: Scope | undefined;

  /** Gives the value an identity of its own, as two expressions may resolve to the same one. */
  expression(scope: Scope, expression: Expression, resolve: () => Value): Value {
    const { around } = this;
    const { kind } = expression;
    if (kind === "subquery" || kind === "with" || kind === "lambda") this.around ??= scope;
    let value: Value;
    try {
      value = resolve();
    } finally {
      this.around = around;
    }
    const span = this.spans.get(expression);
    if (!span) return value;
    if (expression.kind === "path" && value.kind !== "computed" && value.kind !== "unsettled") {
      // A name that a subquery defines for itself stays as it is written.
      const [first = ""] = expression.parts;
      const outer = around?.findListed(first)?.value;
      if (!around || (outer && outer === scope.findListed(first)?.value))
        this.names.set(span.from, { ...span, value });
      return value;
    }
    if (around) return value;
    const own = reshaped(value, value.shape);
    this.written.set(own, { ...span, kind });
    return own;
  }

  element(array: Value): Value {
    const element = elementOf(array);
    const own = reshaped(element, element.shape);
    this.arrays.set(own, array);
    return own;
  }

  /** Call for a whole condition before its parts. Anything else is ignored. */
  condition({ script }: Scope, condition: Expression): void {
    const span = this.spans.get(condition);
    if (!span || this.around) return;
    let keyword = span.from - 1;
    while (this.tokens[keyword]?.key === "(") keyword--;
    const noted = this.inCte ?? this.conditionsOf(script.usage);
    if (CLAUSES.has(this.tokens[keyword]?.key ?? "") && !noted.has(keyword)) noted.set(keyword, span);
  }

  /** A CTE's conditions count only where it is read. */
  defineCte(resolve: () => Relation): Relation {
    const { inCte } = this;
    const own: Conditions = new Map();
    this.inCte = own;
    try {
      const relation = resolve();
      this.conditions.set(relation, own);
      return relation;
    } finally {
      this.inCte = inCte;
    }
  }

  readCte({ script }: Scope, cte: Relation): void {
    if (this.around) return;
    const noted = this.inCte ?? this.conditionsOf(script.usage);
    for (const [keyword, span] of this.conditionsOf(cte)) noted.set(keyword, span);
  }

  conditionsOf(owner: Relation | StatementUsage): Conditions {
    const conditions = this.conditions.get(owner) ?? new Map();
    this.conditions.set(owner, conditions);
    return conditions;
  }
}
