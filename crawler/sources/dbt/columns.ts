import { parseType } from "#catalog/model/column-types.ts";
import type { Declaration, DeclaredColumn } from "#catalog/model/declared.ts";
import type { TableKind } from "#catalog/model/facts.ts";
import { count, type JsonObject, nonEmpty, object, text } from "../shared/json.ts";
import { entriesOf, prose, tagsOf } from "./manifest.ts";

export const unquoted = (name: string): string => name.replace(/^["`](.*)["`]$/, "$1").replaceAll("`", "");

export function declaredColumnsOf(entry: JsonObject): DeclaredColumn[] {
  return entriesOf(entry.columns).map((column) => ({
    path: unquoted(text(column.name) ?? column.key),
    type: text(column.data_type),
    description: prose(column.description),
    tags: nonEmpty(tagsOf(column)),
  }));
}

/** What `dbt docs generate` found of one table. A nested field is there both in its parent's type and by path. */
export function observedIn(table: JsonObject): Declaration["observed"] {
  const columns = entriesOf(table.columns)
    .sort((a, b) => Number(a.index) - Number(b.index))
    .map((column) => ({
      path: text(column.name) ?? column.key,
      ...parseType(text(column.type) ?? ""),
      description: prose(column.comment),
    }));
  if (columns.length === 0) return undefined;
  const statistic = (...names: string[]) =>
    names.map((name) => count(object(object(table.stats)[name]).value)).find((value) => value !== undefined);
  return {
    columns,
    description: prose(object(table.metadata).comment),
    rowCount: statistic("num_rows", "row_count", "rows"),
    sizeBytes: statistic("num_bytes", "bytes"),
  };
}

/** From a materialization, or from the type that catalog.json gives a source. */
export function kindOf(type = ""): TableKind {
  if (/^materialized.view$/i.test(type)) return "materialized-view";
  if (/^external/i.test(type)) return "external";
  return /^view$/i.test(type) ? "view" : "table";
}
