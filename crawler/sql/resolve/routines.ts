// Calls of stored routines. A function's body is resolved anew for each call, with the arguments as its parameters, so
// that each field of its result has its own sources.
import type { StoredRoutine } from "../analysis.ts";
import { LIMITS } from "../limits.ts";
import type { Argument } from "../parse/ast.ts";
import { parseRoutine, type RoutineSyntax } from "../parse/routines.ts";
import { keyOf } from "../tokenise/keywords.ts";
import { resolveExpression } from "./expressions.ts";
import { resolveQuery } from "./queries.ts";
import { columnsOf, RowBuilder, structOf, table } from "./rows.ts";
import { Scope } from "./scope.ts";
import type { Script } from "./script.ts";
import { positionOf, shapeOfType, UNKNOWN } from "./shapes.ts";
import {
  choice,
  computed,
  constant,
  masked,
  NULL,
  part,
  reshaped,
  unresolved,
  type Value,
} from "./values.ts";

/** Records the call, if the name is that of a stored routine. */
export function findRoutine(script: Script, name: string[]): StoredRoutine | undefined {
  const routine = script.tables.routineNamed(name);
  // What a routine calls in turn belongs to that routine's own lineage.
  if (routine && script.calls.length === 0) script.noteUse(script.tables.intern(routine.name));
  return routine;
}

/** Puts the arguments in the order of the parameters, as some may be named: `f(1, days => 7)`. */
export function inParameterOrder<Item>({ parameters }: StoredRoutine, args: Argument[], items: Item[]) {
  return parameters.map(({ name }, position): Item | undefined => {
    const named = args.findIndex(({ parameter }) => parameter && keyOf(parameter) === keyOf(name));
    return items[named < 0 && !args[position]?.parameter ? position : named];
  });
}

/** A function's result, or a table function's row. Without a body in SQL, it comes from all the arguments. */
export function callFunction(
  caller: Scope,
  routine: StoredRoutine,
  args: Argument[],
  values: Value[],
): Value {
  const { script } = caller;
  const syntax = parseRoutine(routine);
  const isRecursive = script.calls.some(
    ({ name }) => script.tables.intern(name) === script.tables.intern(routine.name),
  );
  const isAffordable =
    script.calls.length < LIMITS.callDepth && script.tokensInBodies + syntax.tokens <= LIMITS.tokensInBodies;
  if (syntax.body && !isRecursive && isAffordable)
    return resolveBody(caller, routine, syntax, inParameterOrder(routine, args, values));

  if (routine.type === "aggregate function") caller.aggregateCalls++;
  const isTable = routine.type === "table function";
  // Code in another language cannot run a query.
  if (routine.language === "SQL" && !isRecursive) {
    const { project, dataset, table } = routine.name;
    script.noteGap(isTable ? "table-function" : "function", `${project}.${dataset}.${table}`);
  }
  if (isTable) for (const value of values) script.usage.consumed.push(value);
  return computed(values, shapeOfType(syntax.returns));
}

/** A function by itself, with constants for its parameters. A scalar result is the one column, `result`. */
export function resolveUncalled(script: Script, routine: StoredRoutine): Value {
  const syntax = parseRoutine(routine);
  if (syntax.error) throw syntax.error;
  const value = withParameters(new Scope(script), routine, syntax, []);
  return routine.type === "table function" ? value : structOf([{ name: "result", value }]);
}

function resolveBody(
  caller: Scope,
  routine: StoredRoutine,
  syntax: RoutineSyntax,
  args: (Value | undefined)[],
): Value {
  const { script } = caller;
  const { consumed, joins, filters, named } = script.usage;
  const before = {
    consumed: consumed.length,
    joins: joins.length,
    filters: filters.length,
    named: named.length,
  };
  const scope = new Scope(script);
  script.tokensInBodies += syntax.tokens;
  const value = script.inside(routine, () => withParameters(scope, routine, syntax, args));
  if (routine.type === "table function") return value;

  caller.aggregateCalls += scope.aggregateCalls;
  // The conditions in a scalar function decide its value, and not which rows its caller has.
  joins.length = before.joins;
  filters.length = before.filters;
  const conditions = consumed.splice(before.consumed);
  // `(SELECT COUNT(*) FROM UNNEST(list))` takes no value from the list, yet depends on it.
  if (value.kind === "computed" && value.inputs.length === 0)
    return masked(conditions.length > 0 ? conditions : named.slice(before.named), value.shape);
  return conditions.length > 0 ? choice("copied", [value], [masked(conditions)], value.shape) : value;
}

function withParameters(
  scope: Scope,
  routine: StoredRoutine,
  { body, types, returns }: RoutineSyntax,
  args: (Value | undefined)[],
): Value {
  const isTableFunction = routine.type === "table function";
  routine.parameters.forEach(({ name }, position) => {
    const [type, argument] = [types[position], args[position]];
    if (isTableFunction && (type?.name ?? "TABLE") === "TABLE") {
      scope.ctes ??= new Map();
      scope.ctes.set(keyOf(name), () => table(argument ?? unresolved()));
    }
    // A struct's fields go by position, so the body may know them by other names than the caller does.
    const value = argument ?? constant(UNKNOWN);
    if (type?.name !== "TABLE") scope.bind(name, type ? reshaped(value, shapeOfType(type)) : value);
  });
  if (!body) return NULL;
  if (isTableFunction && body.kind === "subquery") return columnsOf(resolveQuery(scope, body.query));
  const value = resolveExpression(scope, body);
  return returns ? reshaped(value, shapeOfType(returns)) : value;
}

/**
 * `f(x).*` has no known names where the function's result has no known type. The table that receives the row has them:
 * its other columns are those fields.
 */
export function withFieldsOfFunctions(script: Script, row: Value, names: () => string[]): Value {
  if (row.kind !== "struct" || row.rest.length === 0) return row;
  const results = row.rest.map((rest) => rest.row);
  if (!results.every((result) => result.kind === "computed")) return row;
  const whole = new RowBuilder(script.budget).addAll([part(row)]);
  for (const name of names())
    if (positionOf(row.shape, keyOf(name)) < 0) whole.add({ name, value: computed(results, UNKNOWN) });
  return whole.build();
}
