import { isObject, type JsonObject, object, text } from "../shared/json.ts";
import { jsonSchemaColumns } from "../upstream/json-schema.ts";

export interface Document {
  schema: unknown;
  /** The documents that it refers to, by the name under which it does. */
  references: Map<string, Document>;
}

/** Referenced documents go under `definitions`, and every `$ref` is pointed there. Other addresses are never fetched. */
export function readJsonSchema(root: Document, referenced: Document[]) {
  const keyOf = (document: Document) => `reference-${referenced.indexOf(document) + 1}`;

  function relinked(document: Document): JsonObject {
    const own = object(document.schema);
    const absolute = (address: string) =>
      URL.parse(address, URL.parse(String(own.$id))?.href ?? "schema:/")?.href;
    const byAddress = new Map([...document.references].map(([name, target]) => [absolute(name), target]));
    byAddress.set(absolute(text(own.$id) ?? ""), document);

    function relink(link: string): string {
      const [address = "", pointer = ""] = link.split("#");
      const target = address ? byAddress.get(absolute(address)) : document;
      if (!target) return link;
      return target === root ? `#${pointer}` : `#/definitions/${keyOf(target)}${pointer}`;
    }
    // With an id of its own, a part would resolve `#` against itself.
    const { $id, $schema, ...part } = own;
    return JSON.parse(JSON.stringify(document === root ? own : part), (key, value) =>
      key === "$ref" && typeof value === "string" ? relink(value) : value,
    );
  }

  const schema = relinked(root);
  if (referenced.length > 0) {
    const added = Object.fromEntries(referenced.map((document) => [keyOf(document), relinked(document)]));
    schema.definitions = { ...object(schema.definitions), ...added };
  }
  return {
    schema: isObject(root.schema) ? schema : root.schema,
    description: text(schema.description),
    columns: jsonSchemaColumns(schema),
  };
}
