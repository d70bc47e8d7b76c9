import { type MappedColumn, type SourceField, valueFault } from "#catalog/model/onboarding/mapping.ts";
import { widens } from "#catalog/model/onboarding/warehouse-types.ts";
import type { Catalog } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { type Definition, endsOf, type SourceShape, sourceShapeOf } from "../store.ts";
import { avroFaults } from "./avro.ts";
import type { SchemaChange } from "./change.ts";

/** Whether a field of a new type still fills the column, and loses nothing that it kept before. */
function stillFills(before: SourceField, now: SourceField, column: MappedColumn): boolean {
  if (valueFault(now, column)) return false;
  if (widens(now.arrivesAs, before.arrivesAs)) return true;
  return !column.reformat && (widens(now.arrivesAs, column.type) || column.type === "STRING");
}

function changeOf(before: SourceField, now: SourceField | undefined, takers: MappedColumn[]) {
  if (!now) return { message: "is gone from the source.", breaks: takers.length > 0 };
  if (now.type !== before.type) {
    const unfit = takers.find((column) => !stillFills(before, now, column));
    const effect = unfit ? `, which does not fit ${unfit.name} (${unfit.type})` : "";
    return { message: `changed from ${before.type} to ${now.type}${effect}.`, breaks: unfit !== undefined };
  }
  return before.required && !now.required ? { message: "may now be null.", breaks: false } : undefined;
}

/** How a source differs from the one that the definition was written for. */
export function sourceChanges({ content, baseline }: Definition, now: SourceShape): SchemaChange[] {
  const takersOf = groupBy(content.columns.map((column) => [column.source, column]));
  const columnsOf = (path: string) => takersOf.get(path)?.map(({ name }) => name) ?? [];
  const left = new Map(now.fields.map((field) => [field.path, field]));
  const changes = new Map<string, Omit<SchemaChange, "field" | "columns">>();

  for (const field of baseline.fields) {
    const change = changeOf(field, left.get(field.path), takersOf.get(field.path) ?? []);
    if (change) changes.set(field.path, change);
    left.delete(field.path);
  }
  for (const path of left.keys()) changes.set(path, { message: "is new, and not taken.", breaks: false });

  const [was, is] = [baseline.eventSchema, now.eventSchema];
  if (was?.format === "avro" && is?.format === "avro") {
    for (const { field, message } of avroFaults(was.text, is.text))
      changes.set(field, { message, breaks: true });
  }
  return [...changes].map(([field, change]) => ({ field, ...change, columns: columnsOf(field) }));
}

/** As the last crawl found the source. One that could not be read keeps the shape that it had. */
export function crawledChanges(catalog: Catalog, definition: Definition): SchemaChange[] {
  const { source } = endsOf(catalog, definition);
  if (source.status !== "missing") return sourceChanges(definition, sourceShapeOf(catalog, source));
  const columns = definition.content.columns.map(({ name }) => name);
  return [{ field: "", message: "The source no longer exists.", breaks: true, columns }];
}
