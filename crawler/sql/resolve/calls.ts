import type { Call, Window } from "../parse/ast.ts";
import { keyOf } from "../tokenise/keywords.ts";
import { resolveAll, resolveExpression, resolveLambda } from "./expressions.ts";
import { AGGREGATES, isBuiltIn, MASKING, PICKING, type Picking, RESULT_SHAPES } from "./functions.ts";
import { callDefined } from "./routines.ts";
import type { Scope } from "./scope.ts";
import { arrayShape, itemShape, SCALAR, UNKNOWN } from "./shapes.ts";
import { choice, computed, masked, NULL, oneOf, sharedShape, tested, type Value } from "./values.ts";

export function resolveCall(scope: Scope, written: Call): Value {
  const { dialect } = scope.script;
  const call = dialect.isStandard ? withoutQualifier(scope, written) : written;
  const name = call.name.length > 1 && keyOf(call.name[0] ?? "") === "SAFE" ? call.name.slice(1) : call.name;
  const key = keyOf(name.length > 1 ? name.join(".") : (name[0] ?? ""));
  const wordAt = dialect.wordArguments.get(key);
  const args: Value[] = [];
  for (const argument of call.args) {
    if (args.length === wordAt) args.push(NULL);
    else if (argument.kind === "lambda") args.push(resolveLambda(scope, argument, args[0] ?? NULL));
    else args.push(resolveExpression(scope, argument));
  }
  if (call.window || AGGREGATES.has(key)) scope.aggregateCalls++;
  const influences = resolveAll(scope, call.modifiers).map((key) => masked([key]));
  if (call.window) influences.push(resolveWindow(scope, call.window));
  const result = callDefined(scope, name, key, call.args, args);
  if (!result) return applyFunction(scope, name, key, args, influences);
  return influences.length > 0 ? choice("copied", [result], influences, result.shape) : result;
}

/** A call of a built-in function, under the name that GoogleSQL has for it. */
function withoutQualifier(scope: Scope, call: Call): Call {
  const { builtInSchemas, synonyms, features } = scope.script.dialect;
  const [name = "", qualifier] = [call.name.at(-1), call.name.length > 1 ? call.name[0] : undefined];
  const plain = [synonyms.get(keyOf(name)) ?? name];
  if (qualifier === undefined || builtInSchemas.has(keyOf(qualifier))) return { ...call, name: plain };
  if (!features.has("chained-calls") || !scope.findListed(qualifier)) return call;
  return { ...call, name: plain, args: [{ kind: "path", parts: call.name.slice(0, -1) }, ...call.args] };
}

function applyFunction(
  { script }: Scope,
  name: string[],
  key: string,
  args: Value[],
  influences: Value[],
): Value {
  const picking = PICKING.get(key);
  if (picking) return pick(picking, args, influences);
  if (!isBuiltIn(name)) script.noteGap("function", name.join("."));
  const shape = RESULT_SHAPES.get(key) ?? (name.length > 1 ? UNKNOWN : SCALAR);
  return computed(args.concat(influences), shape, MASKING.has(key));
}

function pick({ takes, gives }: Picking, args: Value[], influences: Value[]): Value {
  const options: Value[] = [];
  args.forEach((argument, position) => {
    if (takes(position)) options.push(argument);
    else influences.push(tested([argument]));
  });
  if (gives === "entire") return oneOf(options, influences);
  const shape = sharedShape(options);
  return choice(
    "picked",
    options,
    influences,
    gives === "array" ? arrayShape(shape) : gives ? itemShape(shape) : shape,
  );
}

export function resolveWindow(scope: Scope, { base, keys }: Window): Value {
  const inherited = base === undefined ? NULL : (namedWindow(scope, keyOf(base)) ?? NULL);
  return masked([inherited, ...resolveAll(scope, keys)]);
}

function namedWindow(scope: Scope | undefined, key: string): Value | undefined {
  return scope && (scope.windows?.get(key) ?? namedWindow(scope.parent, key));
}
