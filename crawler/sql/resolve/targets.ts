import type { StatementKind } from "../analysis.ts";
import type { TablePath } from "../parse/ast.ts";
import { keyOf } from "../tokenise/keywords.ts";
import { counterpart, fieldAt } from "./fields.ts";
import { type NamedValue, RowBuilder } from "./rows.ts";
import type { Script, StatementEffect } from "./script.ts";
import { positionOf } from "./shapes.ts";
import { choice, constant, part, unresolved, type Value } from "./values.ts";

/** The row of the table that a statement changes. Naming it as the target is not reading it. */
export function targetRow(script: Script, path: TablePath): Value {
  const temporary = script.temporaryName(path);
  if (temporary === undefined) return script.tables.rowOf(script.tables.nameOf(path));
  return script.temporaryTables.get(temporary)?.value ?? unresolved();
}

/** DML. `row` has the assigned columns, by their dotted paths. */
export function change(
  script: Script,
  kind: StatementKind,
  path: TablePath,
  row: Value,
  isOfEveryRow: boolean,
): StatementEffect {
  const temporary = script.temporaryName(path);
  if (temporary === undefined) return { kind, target: script.tables.nameOf(path), row };
  const before = targetRow(script, path);
  const keepsOld = !isOfEveryRow || script.isConditional;
  const after =
    kind === "delete" && !keepsOld ? constant(before.shape) : withAssigned(script, before, row, keepsOld);
  script.temporaryTables.set(temporary, script.stored(after, script.temporaryTables.get(temporary)));
  return { kind, temporary: true, row };
}

/** Gives a temporary table new contents. In a branch or a loop, the old ones may also stay. */
export function replaceTemporary(script: Script, name: string, row: Value): void {
  const earlier = script.isConditional ? script.temporaryTables.get(name) : undefined;
  const value = earlier && !row.shape.open ? withAssigned(script, earlier.value, row, true) : row;
  script.temporaryTables.set(name, script.stored(value, earlier));
}

function withAssigned(script: Script, before: Value, assigned: Value, keepsOld: boolean): Value {
  const columns = new Map<string, NamedValue>();
  assigned.shape.fields.forEach(({ name: path, fromLiteral }, position) => {
    const [name = "", nested] = fromLiteral ? [path] : path.split(".");
    const key = keyOf(name);
    const exists = before.shape.open || positionOf(before.shape, key) >= 0;
    const old = columns.get(key)?.value ?? (exists ? counterpart(before, { name, fromLiteral }) : undefined);
    let value = fieldAt(assigned, position);
    if (old && nested) value = choice("copied", [old], [value]);
    else if (old && keepsOld) value = choice("copied", [old, value]);
    columns.set(key, { name, value, fromLiteral });
  });
  const edits = [...columns.values()].map((becomes) => ({ column: becomes.name, becomes }));
  return new RowBuilder(script.budget).addAll([part(before)], edits).build();
}
