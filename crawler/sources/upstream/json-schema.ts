import type { Column } from "#catalog/model/facts.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { isObject, type JsonObject, object, objects, text, texts } from "../shared/json.ts";
import { type Field, nestedColumns, type Variant } from "./nested-columns.ts";

interface Alternative extends Variant<JsonObject> {
  /** One part of an `allOf` may require what another defines. */
  requires?: string[];
}

/** The columns of a JSON Schema whose references are all local, or of MongoDB's dialect with its `bsonType`. */
export function jsonSchemaColumns(root: JsonObject): Column[] {
  const known = new Map<JsonObject, Alternative[]>();

  function variantsOf(schema: JsonObject): Alternative[] {
    const found = known.get(schema);
    if (found) return found;
    // Stops a cycle of references.
    known.set(schema, []);
    const choices = [...objects(schema.anyOf), ...objects(schema.oneOf)].flatMap(variantsOf);
    const parts = [
      ownVariants(schema, root),
      variantsOf(targetOf(schema, root) ?? NOTHING),
      ...objects(schema.allOf).map(variantsOf),
      [...new Set(choices)],
    ];
    const variants = allOf(parts.filter((part) => part.length > 0));
    known.set(schema, variants);
    return variants;
  }
  return nestedColumns(root, variantsOf);
}

const NOTHING: JsonObject = {};

function targetOf({ $ref }: JsonObject, root: JsonObject): JsonObject | undefined {
  const [start, ...steps] = text($ref)?.split("/") ?? [];
  if (start !== "#") return undefined;
  const keys = steps.map((step) => decodeURIComponent(step).replaceAll("~1", "/").replaceAll("~0", "~"));
  const target = keys.reduce<unknown>((node, key) => Object(node)[key], root);
  return isObject(target) ? target : undefined;
}

function ownVariants(schema: JsonObject, root: JsonObject): Alternative[] {
  return typesOf(schema).map((type) => {
    if (type === "array") return { type, items: objects([schema.items, schema.prefixItems].flat()) };
    if (type !== "object") return { type: (type === "string" && text(schema.format)) || type };

    const values = objects([schema.additionalProperties, ...Object.values(object(schema.patternProperties))]);
    if (!schema.properties && values.length > 0) return { type: "map", values };
    const requires = texts(schema.required) ?? [];
    const required = new Set(requires);
    const fields = Object.entries(object(schema.properties)).map(([name, property]) => {
      const node = object(property);
      const description = text(node.description) ?? text(targetOf(node, root)?.description);
      return { name, node, required: required.has(name), description };
    });
    return { type, fields, requires };
  });
}

function typesOf(schema: JsonObject): string[] {
  const stated = texts([schema.bsonType ?? schema.type].flat());
  if (stated) return stated;
  if (schema.properties || schema.required) return ["object"];
  if (schema.items) return ["array"];
  const allowed = "const" in schema ? [schema.const] : Array.isArray(schema.enum) ? schema.enum : [];
  return [...new Set(allowed.map((value) => (value === null ? "null" : typeof value)))];
}

/** The first part decides the types, and every part adds its fields. */
function allOf(parts: Alternative[][]): Alternative[] {
  const [first = []] = parts;
  if (parts.length < 2 || !first.some(({ fields }) => fields)) return first;
  const records = parts.map((part) => part.filter(({ fields }) => fields));
  // What only one of several choices requires is not required.
  const required = new Set(records.flatMap(([only, other]) => (other ? [] : (only?.requires ?? []))));
  const all = records.flat().flatMap(({ fields = [] }) => fields);
  const fields = [...groupBy(all.map((field) => [field.name, field] as const))].flatMap(
    ([name, namesakes]) => {
      const distinct = new Map<JsonObject, Field<JsonObject>>(namesakes.map((field) => [field.node, field]));
      return [...distinct.values()].map((field) => ({ ...field, required: required.has(name) }));
    },
  );
  return [{ type: "object", fields, requires: [...required] }, ...first.filter(({ fields }) => !fields)];
}
