import type { TablePath } from "../parse/ast.ts";
import type { ColumnChange, CreateTable, TableCommand } from "../parse/statement-ast.ts";
import { keyOf } from "../tokenise/keywords.ts";
import { fieldNamed } from "./fields.ts";
import { resolveQuery } from "./queries.ts";
import { columnsOf, RowBuilder, renamed, type StarModifier } from "./rows.ts";
import type { Scope } from "./scope.ts";
import type { Script, StatementEffect } from "./script.ts";
import { positionOf, shapeOfDefinitions, shapeOfType, structShape, UNKNOWN } from "./shapes.ts";
import { replaceTemporary, targetRow } from "./targets.ts";
import { constant, part, reshaped, type Value } from "./values.ts";

export function resolveCreateTable(scope: Scope, statement: CreateTable): StatementEffect {
  const { script } = scope;
  const { row, isGuessed } = createdRow(scope, statement);
  const kind = statement.copyOf ? "copy" : statement.kind;
  // Without TEMP, CREATE makes a real table even where a temporary one has the name.
  const mayBeTemporary = statement.isTemporary || statement.name.parts.length > 1;
  const temporary = mayBeTemporary ? script.temporaryName(statement.name, statement.isTemporary) : undefined;
  if (temporary !== undefined) {
    if (statement.ifNotExists && script.temporaryTables.has(temporary)) return { kind, temporary: true };
    replaceTemporary(script, temporary, row);
    return { kind, temporary: true, row, isGuessed };
  }
  const target = script.tables.nameOf(statement.name);
  const mayStayAsItIs = statement.ifNotExists || script.isConditional;
  if (!mayStayAsItIs || script.tables.rowOf(target).shape === UNKNOWN)
    script.tables.redefine(target, row.shape);
  return { kind, target, row, isGuessed };
}

function createdRow(
  scope: Scope,
  { columns, like, copyOf, query }: CreateTable,
): { row: Value; isGuessed?: boolean } {
  if (copyOf) return { row: scope.script.read(copyOf) };
  const declared = like ? scope.script.read(like).shape : columns ? shapeOfDefinitions(columns) : UNKNOWN;
  if (!query) return { row: constant(declared) };
  const result = columnsOf(resolveQuery(scope, query));
  if (declared.open) return { row: result };
  if (result.shape.open) scope.script.usage.consumed.push(result);
  const row = renamed(result, declared.fields);
  const isTyped = declared.fields.every(({ shape }) => shape !== UNKNOWN);
  return { row: isTyped ? reshaped(row, declared) : row, isGuessed: result.shape.open };
}

export function resolveTableCommand(
  script: Script,
  { kind, name, isTemporary, changes = [] }: TableCommand,
): StatementEffect {
  const temporary = script.temporaryName(name, isTemporary);
  if (temporary === undefined) {
    const target = script.tables.nameOf(name);
    // ALTER and LOAD may add columns.
    if (kind === "alter" || kind === "load") {
      const row = targetRow(script, name);
      const { shape } = script.isConditional ? row : altered(script, row, changes);
      script.tables.redefine(target, structShape(shape.fields, true));
    }
    return { kind, target };
  }
  if (kind === "truncate") replaceTemporary(script, temporary, constant(targetRow(script, name).shape));
  else if (changes.length > 0)
    replaceTemporary(script, temporary, altered(script, script.read(name), changes));
  else if (kind === "load" && !script.temporaryTables.has(temporary))
    replaceTemporary(script, temporary, constant(UNKNOWN));
  else if (kind === "drop" && !script.isConditional) script.temporaryTables.delete(temporary);
  return { kind, temporary: true };
}

/** The renames of one statement happen at once, so that two columns can swap names. */
function altered(script: Script, row: Value, changes: ColumnChange[]): Value {
  const edits: StarModifier[] = [];
  const isListed = (name: string) => positionOf(row.shape, keyOf(name)) >= 0;
  for (const change of changes) {
    if (change.action === "drop") edits.push({ column: change.name });
    else if (change.action === "rename") {
      // A crawled schema may show the new name already.
      if (isListed(change.name) || (row.shape.open && !isListed(change.to)))
        edits.push({
          column: change.name,
          becomes: { name: change.to, value: fieldNamed(row, change.name) },
        });
    } else if (!isListed(change.column.name)) {
      const { name, type } = change.column;
      edits.push({ column: name, becomes: { name, value: constant(shapeOfType(type)) } });
    }
  }
  return new RowBuilder(script.budget).addAll([part(row)], edits).build();
}

/** The new name is in the table's own dataset. */
export function resolveRename(script: Script, name: TablePath, to: TablePath): StatementEffect {
  const row = script.read(name);
  const newName = to.parts.at(-1) ?? "";
  const temporary = script.temporaryName(name);
  if (temporary !== undefined) {
    if (!script.isConditional) script.temporaryTables.delete(temporary);
    replaceTemporary(script, newName, row);
    return { kind: "rename", temporary: true, row };
  }
  const target = script.tables.nameOf({ ...name, parts: name.parts.with(-1, newName) });
  script.tables.redefine(target, row.shape);
  return { kind: "rename", target, row };
}
