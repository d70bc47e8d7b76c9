// Calls of stored routines, and of the functions that a script defines. A function's body is resolved anew for each
// call, with the arguments as its parameters, so that each field of its result has its own sources.
import type { StoredRoutine } from "../analysis.ts";
import { LIMITS } from "../limits.ts";
import type { Argument } from "../parse/ast.ts";
import { parseRoutine } from "../parse/routines.ts";
import type { CreateFunction, FunctionSyntax } from "../parse/statement-ast.ts";
import { keyOf } from "../tokenise/keywords.ts";
import { resolveExpression } from "./expressions.ts";
import { resolveQuery } from "./queries.ts";
import { columnsOf, RowBuilder, structOf, table } from "./rows.ts";
import { Scope } from "./scope.ts";
import type { OwnFunction, Script } from "./script.ts";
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
export function inParameterOrder<Item>(
  { parameters }: { parameters: { name: string }[] },
  args: Argument[],
  items: Item[],
) {
  return parameters.map(({ name }, position): Item | undefined => {
    const named = args.findIndex(({ parameter }) => parameter && keyOf(parameter) === keyOf(name));
    return items[named < 0 && !args[position]?.parameter ? position : named];
  });
}

/** The result, or a table function's row, of a function that the script or the catalog defines. */
export function callDefined(
  caller: Scope,
  name: string[],
  key: string,
  args: Argument[],
  values: Value[],
): Value | undefined {
  const own = caller.script.functions.get(key);
  if (own) return callOwn(caller, own, args, values);
  const routine = name.length > 1 ? findRoutine(caller.script, name) : undefined;
  return routine && callStored(caller, routine, args, values);
}

/** Without a body in SQL, the result comes from all the arguments. */
function callStored(caller: Scope, routine: StoredRoutine, args: Argument[], values: Value[]): Value {
  const { script } = caller;
  const syntax = parseRoutine(routine);
  const isRecursive = script.calls.some(
    ({ name }) => script.tables.intern(name) === script.tables.intern(routine.name),
  );
  if (!isRecursive && canResolveBody(script, syntax))
    return script.inside(routine, () => resolveBody(caller, syntax, inParameterOrder(syntax, args, values)));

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
  const value = withParameters(new Scope(script), syntax, []);
  return routine.type === "table function" ? value : structOf([{ name: "result", value }]);
}

/** The body is resolved here too, so that its tables are read even if nothing calls it. */
export function defineFunction(script: Script, syntax: CreateFunction): void {
  const scope = new Scope(script);
  script.isDefining = true;
  const value = syntax.body ? withParameters(scope, syntax, []) : constant(shapeOfType(syntax.returns));
  script.usage.consumed.push(value);
  script.functions.set(keyOf(syntax.name.join(".")), { ...script.stored(value), syntax });
}

/** Where the body is not followed, the result comes from all that it reads and all the arguments. */
function callOwn(caller: Scope, own: OwnFunction, args: Argument[], values: Value[]): Value {
  const { script } = caller;
  const { syntax, value } = own;
  if (!script.isDefining && canResolveBody(script, syntax))
    return script.withoutNotes(() => resolveBody(caller, syntax, inParameterOrder(syntax, args, values)));
  script.recall(own);
  if (syntax.isTableFunction) for (const value of values) script.usage.consumed.push(value);
  return computed([value, ...values], value.shape);
}

const canResolveBody = ({ callDepth, tokensInBodies }: Script, { body, tokens }: FunctionSyntax) =>
  body !== undefined && callDepth < LIMITS.callDepth && tokensInBodies + tokens <= LIMITS.tokensInBodies;

function resolveBody(caller: Scope, syntax: FunctionSyntax, args: (Value | undefined)[]): Value {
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
  script.budget.spend(syntax.tokens);
  script.callDepth++;
  const value = withParameters(scope, syntax, args);
  script.callDepth--;
  if (syntax.isTableFunction) return value;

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
  { parameters, body, returns, isTableFunction }: FunctionSyntax,
  args: (Value | undefined)[],
): Value {
  parameters.forEach(({ name, type }, position) => {
    const argument = args[position];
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
