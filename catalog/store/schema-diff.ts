import { respellings } from "#catalog/model/column-names.ts";
import type { Column } from "#catalog/model/facts.ts";

export interface ColumnChange {
  path: string;
  /** The type before and after. One of them is absent for an added or removed column. */
  from?: string;
  to?: string;
}

function declaredType({ type, mode }: Column): string {
  if (mode === "repeated") return `ARRAY<${type}>`;
  return mode === "required" ? `${type} NOT NULL` : type;
}

/** Changes of shape only: descriptions and order break no query that names its columns. */
export function diffSchemas(before: Column[], after: Column[]): ColumnChange[] {
  const remaining = new Map(before.map((column) => [column.path, column]));
  const formerPaths = respellings(before, after);
  const changes: ColumnChange[] = [];
  for (const column of after) {
    const formerPath = formerPaths.get(column.path) ?? column.path;
    const earlier = remaining.get(formerPath);
    remaining.delete(formerPath);
    const change = { path: column.path, from: earlier && declaredType(earlier), to: declaredType(column) };
    if (change.from !== change.to) changes.push(change);
  }
  for (const column of remaining.values()) changes.push({ path: column.path, from: declaredType(column) });
  return changes;
}
