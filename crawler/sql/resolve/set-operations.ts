import { STEPS_PER_CHOICE } from "../limits.ts";
import type { SetOperator } from "../parse/ast.ts";
import { counterpart, fieldNamed } from "./fields.ts";
import { type Relation, RowBuilder } from "./rows.ts";
import type { Script } from "./script.ts";
import { commonShape, type Field, field, positionOf, type Shape, structShape, UNKNOWN } from "./shapes.ts";
import { choice, part, type Value } from "./values.ts";

/** A name in `required`, or in the operator's list, names that column of every operand. */
export function combineRelations(
  script: Script,
  { name, distinct, byName }: SetOperator,
  relations: Relation[],
  required: string[] = [],
): Relation {
  const operands = relations.map(({ row }) => row);
  const combine = byName ? uniterByName(script, operands, byName) : (rows: Value[]) => unite(script, rows);
  const all = combine(operands);
  for (const column of new Set(byName?.columns ?? required)) script.usage.named.push(fieldNamed(all, column));
  if (!byName) for (const row of operands) script.usage.matched.push(row);
  if (distinct || name !== "union")
    for (const row of byName ? [all] : operands) script.usage.consumed.push(row);
  const isValueTable = !byName && relations[0]?.isValueTable === true;
  return { row: name === "except" ? combine(operands.slice(0, 1)) : all, isValueTable };
}

/** Rows matched by position, under the names of the first. */
export function unite(script: Script, operands: Value[]): Value {
  const rows = [...new Set(operands)];
  const shape = rows.map((row) => row.shape).reduce((first, other) => commonRowShape(script, first, other));
  return choice("copied", rows, [], shape);
}

function commonRowShape(script: Script, first: Shape, other: Shape): Shape {
  if (first === other || first.fields.length === 0 || first.fields.length !== other.fields.length)
    return commonShape(first, other);
  script.budget.spend(first.fields.length);
  const fields = first.fields.map((column, position) => {
    const shape = commonShape(column.shape, other.fields[position]?.shape ?? UNKNOWN);
    return shape === column.shape ? column : { ...column, shape };
  });
  return structShape(fields, first.open);
}

/** Each column is a choice among the rows that have it, so a row costs its own columns and not the result's. */
function uniterByName(script: Script, operands: Value[], byName: NonNullable<SetOperator["byName"]>) {
  const columns =
    byName.columns?.map((name) => field(name, UNKNOWN)) ?? keptColumns(script, operands, byName.keep);
  const naming = byName.keep === "all" ? operands : operands.slice(0, 1);
  const staysOpen = !byName.columns && naming.some(({ shape }) => shape.open);
  return (rows: Value[]): Value => {
    const options = new Map<string, Value[]>(columns.map(({ key }) => [key, []]));
    for (const row of new Set(rows)) {
      const held = row.shape.open ? columns : row.shape.fields;
      script.budget.spend(held.length * (row.kind === "choice" ? STEPS_PER_CHOICE : 1));
      for (const column of held) options.get(column.key)?.push(counterpart(row, column));
    }
    const united = new RowBuilder(script.budget);
    for (const column of columns)
      united.add({ ...column, value: choice("copied", options.get(column.key) ?? []) });
    if (staysOpen)
      united.addAll([{ ...part(choice("copied", rows, [], UNKNOWN)), hidden: new Set(options.keys()) }]);
    return united.build();
  };
}

function keptColumns(script: Script, rows: Value[], keep: "left" | "common" | "all"): Field[] {
  const columns = new Map<string, Field>();
  for (const { shape } of keep === "all" ? rows : rows.slice(0, 1)) {
    script.budget.spend(shape.fields.length);
    for (const column of shape.fields) if (!columns.has(column.key)) columns.set(column.key, column);
  }
  return [...columns.values()].filter(
    (column) => keep !== "common" || rows.every((row) => mayHold(row, column)),
  );
}

const mayHold = ({ shape }: Value, { key }: Field): boolean => shape.open || positionOf(shape, key) >= 0;
