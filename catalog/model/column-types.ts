import type { Column } from "./facts.ts";
import type { System } from "./systems.ts";

/** `ARRAY<STRUCT<a INT64>>` as a `Column` holds it: a repeated `STRUCT`. Likewise `integer[]`. */
export function parseType(spelled: string): Pick<Column, "type" | "mode"> {
  const element = (/^array\s*<(.*)>$/is.exec(spelled.trim()) ?? /^(.*)\[\]$/s.exec(spelled.trim()))?.[1];
  const type = (element ?? spelled).trim().replace(/^struct\s*<.*$/is, "STRUCT");
  return element === undefined ? { type } : { type, mode: "repeated" };
}

export const spellType = ({ type, mode }: Pick<Column, "type" | "mode">): string =>
  mode === "repeated" ? `ARRAY<${type}>` : type;

function partsOf(type: string, { typeAliases }: System) {
  const spelled = type.toUpperCase().replace(/\s/g, "").replace(",0)", ")");
  const name = spelled.replace(/\(.*\)/, "");
  const [canonical = name] = Object.entries(typeAliases).find(([, aliases]) => aliases.includes(name)) ?? [];
  return { name: canonical, size: /\(.*\)/.exec(spelled)?.[0] };
}

/** What a declaration leaves unsaid, such as a precision or that a field repeats, is no difference. */
export function fitsType(declared: string, actual: Column, system: System): boolean {
  const wanted = parseType(declared);
  const [a, b] = [partsOf(wanted.type, system), partsOf(actual.type, system)];
  if (a.name === "ARRAY" || wanted.mode === "repeated") {
    if (actual.mode !== "repeated") return false;
    if (a.name === "ARRAY") return true;
  }
  return a.name === b.name && (!a.size || !b.size || a.size === b.size);
}
