import { LIMITS, overLimit, SqlError } from "../limits.ts";
import type { Argument, Expression } from "../parse/ast.ts";
import type { OpenBlock, Statement, TableScan } from "../parse/statement-ast.ts";
import { keyOf } from "../tokenise/keywords.ts";
import { resolveCreateTable, resolveRename, resolveTableCommand } from "./ddl.ts";
import { resolveChange, resolveInsert, resolveMerge } from "./dml.ts";
import { consumeAll, resolveExpression } from "./expressions.ts";
import { isBuiltIn } from "./functions.ts";
import { resolveQuery } from "./queries.ts";
import { defineFunction, findRoutine, inParameterOrder } from "./routines.ts";
import { columnsOf } from "./rows.ts";
import { Scope } from "./scope.ts";
import type { Block, Script, StatementEffect } from "./script.ts";
import { shapeOfType } from "./shapes.ts";
import { computed, constant, NULL, reshaped, unresolved, type Value } from "./values.ts";
import { declareVariable, setVariable, setVariables, textOf } from "./variables.ts";

/** Binds a statement's names, and leaves in `script` what later statements will see of it. */
export function resolveStatement(script: Script, statement: Statement): StatementEffect {
  const scope = new Scope(script);
  switch (statement.kind) {
    case "query":
    case "export":
      return { kind: statement.kind, row: columnsOf(resolveQuery(scope, statement.query)) };
    case "create-table":
    case "create-view":
      return resolveCreateTable(scope, statement);
    case "insert":
      return resolveInsert(scope, statement.target, statement.insertion);
    case "update":
    case "delete":
      return resolveChange(scope, statement);
    case "merge":
      return resolveMerge(scope, statement);
    case "truncate":
    case "load":
    case "alter":
    case "drop":
      return resolveTableCommand(script, statement);
    case "rename":
      return resolveRename(script, statement.name, statement.to);
    default:
      resolveProcedural(scope, statement);
      return { kind: "other" };
  }
}

function resolveProcedural(scope: Scope, statement: Statement): void {
  const { script } = scope;
  switch (statement.kind) {
    case "create-function":
      defineFunction(script, statement);
      break;
    case "declare": {
      const initial = statement.value ? evaluate(scope, statement.value) : NULL;
      const value = statement.type ? reshaped(initial, shapeOfType(statement.type)) : initial;
      const text = statement.value && textOf(script, statement.value);
      for (const name of statement.names) declareVariable(script, name, value, text);
      break;
    }
    case "set": {
      const [name = "", second] = statement.names;
      const value = evaluate(scope, statement.value);
      if (second) setVariables(script, statement.names, value);
      else setVariable(script, name, value, textOf(script, statement.value));
      break;
    }
    case "set-system":
      evaluate(scope, statement.value);
      setSystemVariable(script, statement.name, statement.value);
      break;
    case "execute":
      consumeAll(scope, [statement.text, ...statement.using]);
      break;
    case "call":
      callProcedure(scope, statement.name, statement.args);
      break;
    case "graph":
      script.noteGap("graph", statement.name.join("."));
      break;
    case "open":
      openBlock(scope, statement);
      break;
    case "handler":
      script.blocks.push({ ...script.blocks.pop(), isConditional: true });
      break;
    case "close":
      consumeAll(scope, statement.conditions);
      script.blocks.pop()?.restore?.();
      break;
    case "evaluate":
      consumeAll(scope, statement.expressions);
  }
}

function evaluate(scope: Scope, expression: Expression): Value {
  const value = resolveExpression(scope, expression);
  scope.script.usage.consumed.push(value);
  return value;
}

/** A default that is only known at run time leaves later short names unresolved. */
function setSystemVariable(script: Script, name: string, value: Expression): void {
  const { text, isWhole } = textOf(script, value);
  const isCertain = isWhole && !script.isConditional;
  if (keyOf(name) === "DATASET_ID") script.tables.defaultDataset = isCertain ? text : "";
  if (keyOf(name) !== "DATASET_PROJECT_ID") return;
  script.tables.defaultProject = isCertain ? text : "";
  if (!isCertain) script.noteGap("dynamic-sql");
}

function callProcedure(scope: Scope, name: string[], args: Argument[]): void {
  const { script } = scope;
  const values = args.map((argument) => evaluate(scope, argument));
  // Its statements are logged as jobs of their own, and the procedure's own lineage says what they touch.
  const routine = findRoutine(script, name);
  if (routine) {
    inParameterOrder(routine, args, args).forEach((argument, position) => {
      if (!routine.parameters[position]?.mode || argument?.kind !== "path") return;
      const variable = argument.parts.join(".");
      setVariable(script, variable, computed(values, script.variables.get(keyOf(variable))?.value.shape));
    });
  } else if (name.length === 1 || !isBuiltIn(name)) script.noteGap("procedure", name.join("."));
  // Any variable may be an OUT argument.
  for (const argument of args) {
    const variable =
      argument.kind === "path" ? script.variables.get(keyOf(argument.parts.join("."))) : undefined;
    if (variable?.text) variable.text = { ...variable.text, isWhole: false };
  }
}

function openBlock(scope: Scope, { block: kind, conditions, each, parameters }: OpenBlock): void {
  const { script } = scope;
  if (script.blocks.length >= LIMITS.blockNesting)
    throw new SqlError(overLimit("Nesting", LIMITS.blockNesting, "blocks"));
  const block: Block = { kind, isConditional: kind === "branch" || kind === "loop" };
  script.blocks.push(block);
  consumeAll(scope, conditions);
  if (each) {
    const row = columnsOf(resolveQuery(scope, each.query));
    script.usage.consumed.push(row);
    declareVariable(script, each.name, row);
  }
  if (!parameters) return;
  const { variables, temporaryTables } = script;
  script.variables = new Map();
  script.temporaryTables = new Map();
  block.restore = () => Object.assign(script, { variables, temporaryTables });
  for (const { name, type } of parameters) declareVariable(script, name, constant(shapeOfType(type)));
}

/** The table-level reading of a statement that could not be analysed. */
export function resolveScan(
  script: Script,
  { kind, target, isTemporary, reads }: TableScan,
): StatementEffect {
  for (const path of reads) script.noteRead(path);
  if (!target) return { kind };
  const temporary = script.temporaryName(target, isTemporary);
  if (temporary === undefined) return { kind, target: script.tables.nameOf(target) };
  script.temporaryTables.set(temporary, script.stored(unresolved(), script.temporaryTables.get(temporary)));
  return { kind, temporary: true };
}
