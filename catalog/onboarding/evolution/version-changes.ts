import type { MappedColumn } from "#catalog/model/onboarding/mapping.ts";
import { widens } from "#catalog/model/onboarding/warehouse-types.ts";
import type { SchemaChange } from "./change.ts";

const byName = (columns: MappedColumn[]) => new Map(columns.map((it) => [it.name.toLowerCase(), it]));

function changeOf(before: MappedColumn, now: MappedColumn | undefined, added: MappedColumn[]) {
  if (!now) {
    const renamed = added.find(({ source }) => source === before.source);
    return { message: renamed ? `is renamed to ${renamed.name}.` : "is removed.", breaks: true };
  }
  if (now.type !== before.type)
    return { message: `changes from ${before.type} to ${now.type}.`, breaks: !widens(before.type, now.type) };
  if (now.source !== before.source) return { message: `now comes from ${now.source}.`, breaks: false };
  const isReformatted = now.reformat !== before.reformat || now.pattern !== before.pattern;
  return isReformatted ? { message: "is formatted differently.", breaks: false } : undefined;
}

/**
 * What a new version does to those who read the destination. Avro lets a field go, but a query that names
 * it fails, so that breaks too. The `lost` columns are broken by the source already, and may follow it.
 */
export function versionChanges(before: MappedColumn[], after: MappedColumn[], lost: string[] = []) {
  const [was, is] = [byName(before), byName(after)];
  const added = after.filter(({ name }) => !was.has(name.toLowerCase()));
  const changed = before.flatMap((column): SchemaChange | [] => {
    const { name } = column;
    const change = changeOf(column, is.get(name.toLowerCase()), added);
    if (!change) return [];
    const excused = change.breaks && lost.includes(name) && { breaks: false, followsSource: true };
    return { field: name, ...change, ...excused, columns: [name] };
  });
  return changed.concat(
    added.map(({ name }) => ({ field: name, message: "is added.", breaks: false, columns: [] })),
  );
}
