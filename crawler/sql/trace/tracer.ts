import type { Flow } from "../analysis.ts";
import type { Budget } from "../limits.ts";
import { fieldAt, fieldNamed, optionsOf, UNLISTED } from "../resolve/fields.ts";
import type { TableColumn, Value } from "../resolve/values.ts";

/** The table columns behind a value. The row of a table stands for those that no schema lists. */
interface Trace {
  columns: Map<TableColumn, Flow>;
  /** No name on the way was left unsettled. */
  isCertain: boolean;
}

/**
 * - `sources`: whatever the value is made from.
 * - `keys`: only the columns whose own values it holds.
 * - `references`: like `sources`, but with every candidate for an unsettled name.
 */
type Goal = "sources" | "keys" | "references";

const LONG_WALK = 200;
const FEW_SOURCES = 32;

/** The less direct of the two. */
function looser(first: Flow, second: Flow): Flow {
  if (first === "masked" || second === "copied") return first;
  return first === "computed" && second === "picked" ? first : second;
}

/** Walks the graph of values down to table columns, without recursion. */
export class Tracer {
  private readonly traced = new Map<Value, Trace>();
  private readonly examined = new Set<Value>();

  constructor(
    private readonly goal: Goal,
    private readonly budget: Budget,
  ) {}

  trace(value: Value): Trace {
    if (value.kind === "column" && value.depth > 0)
      return { columns: new Map<TableColumn, Flow>().set(value, "copied"), isCertain: true };
    const trace = this.traced.get(value) ?? this.traceAll([value]);
    this.traced.set(value, trace);
    return trace;
  }

  traceAll(roots: Value[]): Trace {
    const { trace, length } = this.walk(roots);
    if (length - roots.length - trace.columns.size > LONG_WALK) this.rememberBelow(roots);
    return trace;
  }

  /** Traces every value with few sources from the bottom up, so that a long chain is walked only once. */
  private rememberBelow(roots: Value[]): void {
    const stack = [...roots];
    for (let value = stack.at(-1); value; value = stack.at(-1)) {
      const inputs = this.traced.has(value) ? [] : this.inputsOf(value);
      if (this.examined.has(value)) {
        stack.pop();
        const isCheap = inputs.every(
          (input) =>
            input.kind === "column" ||
            (this.traced.get(input)?.columns.size ?? Number.POSITIVE_INFINITY) <= FEW_SOURCES,
        );
        if (isCheap && !this.traced.has(value)) this.traced.set(value, this.walk([value]).trace);
      } else {
        this.examined.add(value);
        for (const input of inputs)
          if (input.kind !== "column" && !this.examined.has(input)) stack.push(input);
      }
    }
  }

  private inputsOf(value: Value): Value[] {
    const inputs: Value[] = [];
    this.visitInputs(value, "copied", (input, flow) => {
      if (this.follows(flow)) inputs.push(input);
    });
    this.budget.spend(inputs.length);
    return inputs;
  }

  private follows(flow: Flow): boolean {
    return this.goal !== "keys" || flow === "copied" || flow === "picked";
  }

  /** A column that is reached in several ways gets the most direct flow. */
  private walk(roots: Value[]): { trace: Trace; length: number } {
    const trace: Trace = { columns: new Map(), isCertain: true };
    const reached = new Map<Value, Flow>();
    const pending: Value[] = [];
    const visit = (value: Value, flow: Flow): void => {
      this.budget.spend(1);
      const best = reached.get(value);
      if ((best && looser(best, flow) === flow) || !this.follows(flow)) return;
      reached.set(value, flow);
      pending.push(value);
    };

    for (const root of roots) visit(root, "copied");
    for (let value = pending.pop(); value; value = pending.pop()) {
      const flow = reached.get(value) ?? "computed";
      if (value.kind === "column" && (value.depth > 0 || value.shape.open)) trace.columns.set(value, flow);
      const earlier = value.kind === "column" ? undefined : this.traced.get(value);
      if (earlier) for (const [column, onward] of earlier.columns) visit(column, looser(flow, onward));
      else this.visitInputs(value, flow, visit);
      if (value.kind === "unsettled" || earlier?.isCertain === false) trace.isCertain = false;
    }
    return { trace, length: reached.size };
  }

  private visitInputs(value: Value, flow: Flow, visit: (input: Value, flow: Flow) => void): void {
    const computed = looser(flow, "computed");
    switch (value.kind) {
      case "column":
        if (value.depth === 0)
          for (const position of value.shape.fields.keys()) visit(fieldAt(value, position), computed);
        break;
      case "computed":
        for (const input of value.inputs) visit(input, value.masks ? "masked" : computed);
        break;
      case "struct":
        for (const member of value.values) visit(member, computed);
        for (const { row } of value.rest) visit(fieldNamed(row, UNLISTED), computed);
        break;
      case "choice":
        for (const option of optionsOf(value, this.budget)) visit(option, looser(flow, value.flow));
        for (const influence of value.influences) visit(influence, computed);
        break;
      case "unsettled":
        if (this.goal === "references") for (const candidate of value.candidates) visit(candidate, flow);
    }
  }
}
