import type { Expression, FromItem, GeneratorCall, TableCall } from "../parse/ast.ts";
import { literal } from "../parse/primaries.ts";
import { keyOf } from "../tokenise/keywords.ts";
import { resolveAll, resolveExpression } from "./expressions.ts";
import { PSEUDO_COLUMNS } from "./fields.ts";
import { EXTENDING, isBuiltIn } from "./functions.ts";
import { resolveQuery } from "./queries.ts";
import { callDefined } from "./routines.ts";
import { type Relation, RowBuilder, structOf, table } from "./rows.ts";
import type { Scope } from "./scope.ts";
import { SCALAR, UNKNOWN } from "./shapes.ts";
import { computed, constant, elementOf, masked, NULL, part, unresolved, type Value } from "./values.ts";

/** `piped` is the table before `|> CALL`. */
export function resolveTableCall(scope: Scope, { name, args }: TableCall, piped?: Value): Relation {
  const { script } = scope;
  const key = keyOf(name.join("."));
  const values = args.map((argument) => resolveArgument(scope, argument));
  const inputs = piped ? [piped] : [];
  const all = [...inputs, ...values];
  const row = callDefined(scope, name, key, piped ? [literal(), ...args] : args, all);
  if (row) return table(row);

  for (const [position, argument] of args.entries()) {
    const value = values[position] ?? NULL;
    if (argument.kind === "table" || argument.kind === "subquery") inputs.push(value);
    else script.usage.consumed.push(value);
  }
  // The others name the columns that they use in strings or in a model, so any may be used.
  if (key !== "APPENDS" && key !== "CHANGES") for (const input of inputs) script.usage.consumed.push(input);

  if (isBuiltIn(name) && (name.length > 1 || inputs.length > 0 || key === "EXTERNAL_QUERY"))
    return table(builtInRow(scope, key, inputs));
  script.noteGap("table-function", name.join("."));
  return table(computed([...all, unresolved()], UNKNOWN));
}

function resolveArgument(scope: Scope, argument: Expression): Value {
  return argument.kind === "subquery"
    ? resolveQuery(scope, argument.query).row
    : resolveExpression(scope, argument);
}

function builtInRow(scope: Scope, key: string, inputs: Value[]): Value {
  const [first = NULL, second = NULL] = inputs;
  if (key === "VECTOR_SEARCH") {
    return structOf([
      { name: "query", value: second },
      { name: "base", value: first },
      { name: "distance", value: computed(inputs) },
    ]);
  }
  const generated = computed(inputs, UNKNOWN);
  const added = EXTENDING.get(key);
  if (!added) return generated;
  const row = new RowBuilder(scope.script.budget).addAll([part(first)]);
  if (added === "unknown") return row.addAll([part(generated)]).build();
  for (const name of added)
    row.add({ name, value: PSEUDO_COLUMNS.has(name) ? constant(SCALAR) : computed(inputs) });
  return row.build();
}

/** Functions whose rows stand side by side. Their arguments decide how many rows there are. */
export function resolveGenerators(scope: Scope, calls: GeneratorCall[], item: FromItem): Relation {
  const inputs: Value[] = [];
  const columns = calls.flatMap(({ name, args, columns, unnests }) => {
    const values = resolveAll(scope, args);
    for (const value of values) inputs.push(value);
    const value = unnests ? elementOf(values[0] ?? NULL) : computed(values);
    return columns.map((column) => ({ name: column || (calls.length === 1 && item.alias) || name, value }));
  });
  const names = item.columns ?? [];
  // A list of names may also spell out the fields of a record, as for `jsonb_to_record`.
  const width = names.length - (item.offsetAlias ? 1 : 0);
  while (columns.length < width) columns.push({ name: "", value: computed(inputs) });
  if (item.offsetAlias) columns.push({ name: item.offsetAlias, value: masked(inputs) });
  scope.script.usage.consumed.push(masked(inputs));
  return table(
    structOf(columns.map(({ name, value }, position) => ({ name: names[position] ?? name, value }))),
  );
}
