// Finds fields and types in sampled documents. No value leaves this file, nor a key that seems to be one.
import { BSON } from "mongodb";
import type { Column } from "#catalog/model/facts.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { ANY_KEY, nestedColumns, type Variant } from "../upstream/nested-columns.ts";

const MAX_FIELDS = 200;
const ENOUGH_TO_TELL = 10;

/** The aliases that `$type` and validators use, where they are not the class's name. */
const ALIASES: Record<string, string> = {
  boolean: "bool",
  Int32: "int",
  Decimal128: "decimal",
  Binary: "binData",
  BSONRegExp: "regex",
  BSONSymbol: "symbol",
  Code: "javascript",
  DBRef: "dbRef",
};

function typeOf(value: unknown): string {
  if (value === null || value === undefined) return "null";
  if (Array.isArray(value)) return "array";
  if (value instanceof Date) return "date";
  const name = value instanceof BSON.BSONValue ? value._bsontype : typeof value;
  return ALIASES[name] ?? name.charAt(0).toLowerCase() + name.slice(1);
}

/** A node of the tree is all the values that were seen in one place. */
export function documentColumns(documents: object[]): Column[] {
  const known = new Map<unknown[], Variant<unknown[]>[]>([[documents, [topLevel(documents)]]]);
  function variantsOf(values: unknown[]) {
    const variants =
      known.get(values) ??
      [...groupBy(values.map((value) => [typeOf(value), value] as const))].map(([type, alike]) => {
        if (type === "array") return { type, items: [alike.flat()] };
        return type === "object" ? objectOrMap(alike as object[]) : { type };
      });
    known.set(values, variants);
    return variants;
  }
  return nestedColumns<unknown[]>(documents, variantsOf);
}

interface Key {
  name: string;
  node: unknown[];
  /** Few of the objects have it. */
  isRare: boolean;
}

function keysOf(objects: object[]): Key[] {
  const filled = objects.map(Object.entries).filter((entries) => entries.length > 0);
  const rare = filled.length > 1 ? Math.max(1, filled.length / 4) : 0;
  return [...groupBy(filled.flat())].map(([name, node]) => ({ name, node, isRare: node.length <= rare }));
}

/**
 * Keys that look like addresses, ids, dates or paths are data and not field names. An odd key such as `Tax 2026 (%)` is
 * a field only if it is common.
 */
function seemsValue({ name, node, isRare }: Key): boolean {
  const digits = name.replace(/\D/g, "").length;
  const isCommon = !isRare && node.length >= ENOUGH_TO_TELL;
  if (isCommon && digits <= 4 && /\p{L}{2}/u.test(name) && /^[^@./:]{1,64}$/.test(name)) return false;
  return (
    !/^[\p{L}_][\p{L}\p{N}_ -]{0,63}$/u.test(name) ||
    digits > 3 ||
    /[a-z]\d+[a-z]+\d/i.test(name) ||
    /^[\da-f-]{16,}$/i.test(name) ||
    (name.includes(" ") && (isRare || node.length === 1))
  );
}

/** Keys such as `alice` look like field names. They show as data only by differing from one object to the next. */
function varyLikeValues(keys: Key[]): boolean {
  const types = new Set(
    keys.flatMap(({ node }) => node.map(typeOf)).map((type) => type.replace(/^(long|double)$/, "int")),
  );
  types.delete("null");
  return types.size <= 1 && keys.filter(({ isRare }) => isRare).length > keys.length / 2;
}

function objectOrMap(objects: object[]): Variant<unknown[]> {
  const keys = keysOf(objects);
  const isMap = keys.length > MAX_FIELDS || keys.some(seemsValue) || varyLikeValues(keys);
  return isMap
    ? { type: "map", values: [keys.flatMap(({ node }) => node)] }
    : { type: "object", fields: keys };
}

/** A document is never a map as a whole. Keys of its own that seem to be values become the one field `*`. */
function topLevel(documents: object[]): Variant<unknown[]> {
  const keys = keysOf(documents);
  const isCrowded = keys.filter(({ isRare }) => isRare).length > MAX_FIELDS;
  const isValue = (key: Key) => seemsValue(key) || (isCrowded && key.isRare);
  const others = keys.filter(isValue).flatMap(({ node }) => node);
  const fields = keys
    .filter((key) => !isValue(key))
    .map((key) => ({ ...key, required: key.name === "_id" && key.node.length === documents.length }));
  return {
    type: "object",
    fields: others.length > 0 ? [...fields, { name: ANY_KEY, node: others }] : fields,
  };
}
