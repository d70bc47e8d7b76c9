import type { SetOperator } from "../parse/ast.ts";
import { counterpart } from "./fields.ts";
import { type Relation, RowBuilder } from "./rows.ts";
import type { Script } from "./script.ts";
import { commonShape, type Field, field, positionOf, type Shape, structShape, UNKNOWN } from "./shapes.ts";
import { choice, NULL, part, type Value } from "./values.ts";

export function combineRelations(
  script: Script,
  { name, distinct, byName }: SetOperator,
  relations: Relation[],
): Relation {
  const operands = relations.map(({ row }) => row);
  const rows = byName ? alignByName(script, operands, byName) : operands;
  if (distinct || name !== "union") for (const row of rows) script.usage.consumed.push(row);
  const isValueTable = !byName && relations[0]?.isValueTable === true;
  return { row: unite(script, name === "except" ? rows.slice(0, 1) : rows), isValueTable };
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

/** Gives every row the same columns in the same order, with NULL for those it lacks. */
function alignByName(script: Script, rows: Value[], byName: NonNullable<SetOperator["byName"]>): Value[] {
  const columns =
    byName.columns?.map((name) => field(name, UNKNOWN)) ?? keptColumns(script, rows, byName.keep);
  const staysOpen = !byName.columns && rows[0]?.shape.open;
  return rows.map((row) => {
    script.budget.spend(columns.length);
    const aligned = new RowBuilder(script.budget);
    for (const column of columns)
      aligned.add({ ...column, value: mayHold(row, column) ? counterpart(row, column) : NULL });
    if (staysOpen)
      aligned.addAll([{ ...part(row), hidden: new Set(row.shape.fields.map(({ key }) => key)) }]);
    return aligned.build();
  });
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
