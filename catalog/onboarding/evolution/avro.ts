// avsc decides whether the schemas are compatible. This only finds the fields at fault.

import type { Type, types } from "avsc";
import avro from "avsc";
import { messageOf } from "#catalog/util/errors.ts";
import type { SchemaChange } from "./change.ts";

type Fault = Pick<SchemaChange, "field" | "message">;

const parse = (text: string): Type => avro.Type.forSchema(JSON.parse(text), { wrapUnions: true });

function reads(reader: Type, writer: Type): boolean {
  try {
    reader.createResolver(writer, { ignoreNamespaces: true });
    return true;
  } catch {
    return false;
  }
}

const branchesOf = (type: Type): Type[] =>
  avro.Type.isType(type, "union") ? (type as types.WrappedUnionType).types : [type];

const spell = (type: Type): string =>
  branchesOf(type)
    .map(({ name, typeName }) => name ?? typeName)
    .join(" | ");

/** The record within a field's type, whether optional or in a list. */
function recordIn(type: Type): types.RecordType | undefined {
  const [sole, ...others] = branchesOf(type).filter(({ typeName }) => typeName !== "null");
  if (!sole || others.length > 0) return undefined;
  if (sole.typeName === "array") return recordIn((sole as types.ArrayType).itemsType);
  return sole.typeName === "record" ? (sole as types.RecordType) : undefined;
}

function faultsOf(reader: Type, writer: Type, path: string, entered: Set<Type>): Fault[] {
  if (reads(reader, writer)) return [];
  const [now, before] = [recordIn(reader), recordIn(writer)];
  // A recursive record's faults were reported the first time that it was met.
  if (now && entered.has(now)) return [];
  if (now) entered.add(now);
  const within = (before && now ? now.fields : []).flatMap((field) => {
    const at = path ? `${path}.${field.name}` : field.name;
    const old = before?.fields.find(({ name }) => name === field.name || field.aliases.includes(name));
    if (old) return faultsOf(field.type, old.type, at, entered);
    return field.defaultValue() === undefined ? { field: at, message: "is new and has no default." } : [];
  });
  if (within.length > 0) return within;
  const change =
    spell(reader) === spell(writer) ? "has changed" : `changed from ${spell(writer)} to ${spell(reader)}`;
  const message = `${change}, and can no longer read earlier events.`;
  return [{ field: path, message: path ? message : `The schema ${message}` }];
}

/** Why the new schema cannot read what was written with the old one: the registry's `BACKWARD`. */
export function avroFaults(oldText: string, newText: string): Fault[] {
  if (oldText === newText) return [];
  try {
    return faultsOf(parse(newText), parse(oldText), "", new Set());
  } catch (error) {
    return [{ field: "", message: `The schema breaks Avro's rules: ${messageOf(error).slice(0, 200)}.` }];
  }
}
