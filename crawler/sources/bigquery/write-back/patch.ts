import type { DescriptionChange, WriteResult } from "#catalog/model/write-back.ts";
import { type JsonObject, object, objects, text } from "../../shared/json.ts";

/**
 * The body of a PATCH that makes these changes to a Table or Dataset resource; empty if none applies.
 * BigQuery replaces a schema whole, so it goes back exactly as it came, keys unknown to Helios included.
 */
export function patchFor(resource: JsonObject, changes: DescriptionChange[]) {
  const schema = structuredClone(object(resource.schema));
  const fields = new Map(fieldsByPath(schema, ""));
  const body: JsonObject = {};

  const results = changes.map((change): WriteResult => {
    const { column, before, after } = change;
    const described = column === null ? resource : fields.get(column.toLowerCase());
    if (!described) return { ...change, outcome: "failed", detail: "The table no longer has this column." };
    const current = text(described.description);
    if (current === after) return { ...change, outcome: "unchanged" };
    if ((current ?? null) !== before) return { ...change, outcome: "conflict", detail: current };

    if (column === null) body.description = after;
    else {
      described.description = after;
      body.schema = schema;
    }
    return { ...change, outcome: "written" };
  });
  return { body, results };
}

function* fieldsByPath(parent: JsonObject, prefix: string): Generator<[string, JsonObject]> {
  for (const field of objects(parent.fields)) {
    const path = `${prefix}${text(field.name)}`.toLowerCase();
    yield [path, field];
    yield* fieldsByPath(field, `${path}.`);
  }
}
