// https://avro.apache.org/docs/current/specification/

import type { Column } from "#catalog/model/facts.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { isObject, type JsonObject, objects, text } from "../shared/json.ts";
import { nestedColumns, type Variant } from "../upstream/nested-columns.ts";

const PRIMITIVES = new Set(["null", "boolean", "int", "long", "float", "double", "bytes", "string"]);
const NAMED = new Set<unknown>(["record", "error", "enum", "fixed"]);

/** Named types by their full names. Inside them, every named type is only mentioned, by its full name. */
type NamedTypes = Map<string, JsonObject>;

/** A copy of one level of a type, with `change` applied to the types directly inside it. */
function mapInner(type: JsonObject, change: (inner: unknown) => unknown): JsonObject {
  if (type.type === "array") return { ...type, items: change(type.items) };
  if (type.type === "map") return { ...type, values: change(type.values) };
  if (type.fields)
    return { ...type, fields: objects(type.fields).map((field) => ({ ...field, type: change(field.type) })) };
  return NAMED.has(type.type) ? type : { ...type, type: change(type.type) };
}

/** Moves the named types into `definitions`, and returns what is left. */
function collect(type: unknown, namespace: string, definitions: NamedTypes): unknown {
  const qualify = (name: string, within: string) =>
    name.includes(".") || !within ? name : `${within}.${name}`;
  if (typeof type === "string") {
    const name = qualify(type, namespace);
    // A type with no namespace can be named from within one.
    return PRIMITIVES.has(type) || (!definitions.has(name) && definitions.has(type)) ? type : name;
  }
  if (Array.isArray(type)) return type.map((choice) => collect(choice, namespace, definitions));
  if (!isObject(type))
    throw new HeliosError("invalid", "Its Avro schema holds something that is not a type.");
  if (!NAMED.has(type.type)) return mapInner(type, (inner) => collect(inner, namespace, definitions));

  const name = qualify(String(type.name), typeof type.namespace === "string" ? type.namespace : namespace);
  const own = name.slice(0, Math.max(0, name.lastIndexOf(".")));
  const definition = { ...type, name: name.slice(name.lastIndexOf(".") + 1), namespace: own };
  definitions.set(name, definition);
  definitions.set(
    name,
    mapInner(definition, (inner) => collect(inner, own, definitions)),
  );
  return name;
}

function definitionOf(name: string, definitions: NamedTypes): JsonObject {
  const definition = definitions.get(name);
  if (!definition)
    throw new HeliosError("invalid", `Its Avro schema uses the type ${name}, which nothing defines.`);
  return definition;
}

/** Avro defines a named type where it is first used, and only there. */
function inlined(root: unknown, definitions: NamedTypes): unknown {
  const written = new Set(PRIMITIVES);
  function write(type: unknown): unknown {
    if (Array.isArray(type)) return type.map(write);
    if (isObject(type)) return mapInner(type, write);
    const name = String(type);
    if (written.has(name)) return name;
    written.add(name);
    return mapInner(definitionOf(name, definitions), write);
  }
  return write(root);
}

function columnsOf(root: unknown, definitions: NamedTypes): Column[] {
  const named = new Map<string, Variant<unknown>[]>();
  function variantsOf(type: unknown): Variant<unknown>[] {
    if (Array.isArray(type)) return type.flatMap(variantsOf);
    if (!isObject(type)) {
      const name = String(type);
      if (PRIMITIVES.has(name)) return [{ type: name }];
      if (!named.has(name)) named.set(name, variantsOf(definitionOf(name, definitions)));
      return named.get(name) ?? [];
    }
    if (type.logicalType === "decimal") return [{ type: `decimal(${type.precision}, ${type.scale ?? 0})` }];
    if (type.type === "array") return [{ type: "array", items: [type.items] }];
    if (type.type === "map") return [{ type: "map", values: [type.values] }];
    if (type.fields) {
      const fields = objects(type.fields).map(({ name, type: node, doc }) => ({
        name: String(name),
        node,
        required: true,
        description: text(doc),
      }));
      return [{ type: "record", fields }];
    }
    const spelled = text(type.logicalType) ?? (NAMED.has(type.type) && String(type.type));
    return spelled ? [{ type: spelled }] : variantsOf(type.type);
  }
  return nestedColumns(root, variantsOf);
}

/** `referenced` has each schema after those that it refers to itself. */
export function readAvro(schema: unknown, referenced: unknown[]) {
  const definitions: NamedTypes = new Map();
  for (const other of referenced) collect(other, "", definitions);
  const root = collect(schema, "", definitions);
  return {
    schema: inlined(root, definitions),
    description: text(definitions.get(String(root))?.doc),
    columns: columnsOf(root, definitions),
  };
}
