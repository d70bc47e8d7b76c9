import type { ColumnSource, OutputColumn } from "../analysis.ts";
import type { Dialect } from "../dialects.ts";
import { LIMITS, overLimit, SqlError } from "../limits.ts";
import { fieldAt } from "../resolve/fields.ts";
import { itemShape, type Shape, UNKNOWN } from "../resolve/shapes.ts";
import type { TableColumn, Value } from "../resolve/values.ts";
import type { Tracer } from "./tracer.ts";

interface Outputs {
  columns: OutputColumn[];
  /** Every column that feeds one of them. */
  sources: Set<TableColumn>;
  isComplete: boolean;
  dialect: Dialect;
}

export function traceOutputs(tracer: Tracer, row: Value | undefined, dialect: Dialect): Outputs {
  const outputs: Outputs = { columns: [], sources: new Set(), isComplete: !row?.shape.open, dialect };
  if (row) addFields(tracer, outputs, row, undefined, 0);
  return outputs;
}

function addFields(
  tracer: Tracer,
  outputs: Outputs,
  struct: Value,
  parent: OutputColumn | undefined,
  depth: number,
): void {
  const shape = itemShape(struct.shape);
  const names = outputNames(shape, parent !== undefined, outputs.dialect);
  shape.fields.forEach(({ fromLiteral }, position) => {
    const value = fieldAt(struct, position);
    const path = parent ? `${parent.path}.${names[position]}` : (names[position] ?? "");
    const column: OutputColumn = { path, sources: sourcesOf(tracer, outputs, value) };
    // Types are inferred by GoogleSQL's rules, and only its tables have nested columns.
    const { type, fields } = outputs.dialect.isStandard ? UNKNOWN : itemShape(value.shape);
    if (type) column.type = type;
    if (value.shape.element) column.mode = "repeated";
    if (fromLiteral || parent?.fromLiteral) column.fromLiteral = true;
    if (outputs.columns.push(column) > LIMITS.columns)
      throw new SqlError(overLimit("The result", LIMITS.columns, "columns"));
    if (fields.length > 0 && depth < LIMITS.fieldDepth) addFields(tracer, outputs, value, column, depth + 1);
  });
}

function sourcesOf(tracer: Tracer, outputs: Outputs, value: Value): ColumnSource[] {
  const { columns, isCertain } = tracer.trace(value);
  const sources: ColumnSource[] = [];
  if (!isCertain) outputs.isComplete = false;
  for (const [column, flow] of columns) {
    outputs.sources.add(column);
    if (column.depth === 0) outputs.isComplete = false;
    else sources.push({ table: column.table, path: column.path, flow });
  }
  return sources;
}

/** As BigQuery names them: `f0_` or `_field_1` where there is no name, and `id_1` for a second `id`. */
function outputNames({ fields }: Shape, isNested: boolean, dialect: Dialect): string[] {
  const mindsCase = dialect.features.has("case-sensitive-columns");
  const uses = new Map<string, number>();
  return fields.map(({ name, key }, position) => {
    const earlier = uses.get(mindsCase ? name : key) ?? 0;
    uses.set(mindsCase ? name : key, earlier + 1);
    if (!name) return isNested ? `_field_${position + 1}` : dialect.unnamedColumn(earlier);
    return earlier > 0 ? `${name}_${earlier}` : name;
  });
}
