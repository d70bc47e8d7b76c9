// Avro, JSON Schema and sampled documents all describe trees. This flattens any of them into columns.

import type { Column } from "#catalog/model/facts.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { formatNumber } from "#catalog/util/format.ts";
import { groupBy } from "#catalog/util/group-by.ts";

const DEEPEST_NESTING = 15;
const MAX_COLUMNS = 10_000;

/** Stands in a path for every key of a map. */
export const ANY_KEY = "*";

export interface Field<Node> {
  name: string;
  node: Node;
  required?: boolean;
  description?: string;
}

/** One of the things that a value may be. */
export interface Variant<Node> {
  type: string;
  fields?: Field<Node>[];
  /** What an array holds. */
  items?: Node[];
  /** What a map holds. */
  values?: Node[];
}

/** `variantsOf` must give the same objects for the same type each time, which is how recursion is noticed. */
export function nestedColumns<Node>(root: Node, variantsOf: (node: Node) => Variant<Node>[]): Column[] {
  const columns: Column[] = [];
  const variantsIn = (nodes: Node[]) => [...new Set(nodes.flatMap(variantsOf))];
  const withoutNull = (variants: Variant<Node>[]) => variants.filter(({ type }) => type !== "null");

  function addFields(variants: Variant<Node>[], parents: string[], above: Set<Variant<Node>>): void {
    if (parents.length >= DEEPEST_NESTING) return;
    const fresh = variants.filter((variant) => !above.has(variant));
    const inside = new Set([...above, ...fresh]);
    const records = fresh.flatMap(({ fields }) => (fields ? [fields] : []));
    for (const [name, fields] of groupBy(records.flat().map((field) => [field.name, field] as const))) {
      const isRequired = fields.length >= records.length && fields.every(({ required }) => required);
      add([...parents, name], fields, isRequired, inside);
    }
    const values = fresh.flatMap(({ values = [] }) => values);
    if (variantsIn(values).some(({ fields }) => fields?.length)) {
      const entries = values.map((node) => ({ name: ANY_KEY, node }));
      add([...parents, ANY_KEY], entries, false, inside);
    }
  }

  function add(path: string[], fields: Field<Node>[], isRequired: boolean, above: Set<Variant<Node>>): void {
    if (columns.length === MAX_COLUMNS)
      throw new HeliosError("too-large", `It has more than ${formatNumber(MAX_COLUMNS)} fields.`);
    const all = variantsIn(fields.map(({ node }) => node));
    const present = withoutNull(all);
    const isArray = present.length > 0 && present.every(({ items }) => items);
    const held = isArray ? withoutNull(variantsIn(present.flatMap(({ items = [] }) => items))) : present;
    const types = [...new Set(held.map(({ type }) => type))].sort();
    columns.push({
      path: path.join("."),
      type: types.join(" | ") || (all.length > 0 && !isArray ? "null" : "any"),
      mode: isArray ? "repeated" : isRequired && present.length === all.length ? "required" : undefined,
      description: fields.find(({ description }) => description)?.description,
    });
    addFields(held, path, above);
  }

  const top = withoutNull(variantsOf(root));
  if (top.length > 0 && !top.some(({ fields, values }) => fields ?? values))
    add(["value"], [{ name: "value", node: root }], true, new Set());
  else addFields(top, [], new Set());
  return columns;
}
