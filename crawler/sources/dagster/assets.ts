import type { DeclaredNode } from "#catalog/model/declared.ts";
import { splitName, type TableRef } from "#catalog/model/names.ts";
import { shownUrl, urlBelow } from "../shared/http.ts";
import { type JsonObject, object, objects, text, texts } from "../shared/json.ts";
import { webAddress } from "./api.ts";
import type { DagsterSettings } from "./index.ts";

const pathOf = (assetKey: unknown) => texts(object(assetKey).path) ?? [];

/** Keys are lists, and a part may itself hold a slash. */
export const assetKeyOf = (assetKey: unknown) => pathOf(assetKey).map(encodeURIComponent).join("/");

/** An entry may exist only on the definition, or only on a materialization. */
function entryOf(asset: JsonObject, labels: string[]): JsonObject {
  const entries = [asset, ...objects(asset.latest)].flatMap((place) => objects(place.metadataEntries));
  return entries.find(({ label }) => labels.includes(String(label))) ?? {};
}

function tableOf(
  asset: JsonObject,
  { namespace, project = "", keysAreTables }: DagsterSettings,
): TableRef | undefined {
  const labels = ["dagster/table_name", "dagster/relation_identifier"];
  const name = text(entryOf(asset, labels).text);
  const fromKey = keysAreTables ? pathOf(asset.assetKey).slice(-2).join(".") : "";
  const ref = splitName(namespace, name?.replace(/["`]/g, "") ?? fromKey);
  return ref.dataset && ref.table ? { ...ref, project: ref.project || project } : undefined;
}

export function nodeOf(asset: JsonObject, settings: DagsterSettings): DeclaredNode {
  const key = assetKeyOf(asset.assetKey);
  const ref = tableOf(asset, settings);
  const { schema } = entryOf(asset, ["dagster/column_schema"]);
  return {
    key,
    tool: "dagster",
    resourceType: "asset",
    name: pathOf(asset.assetKey).join("/"),
    project: text(object(object(asset.repository).location).name) ?? "dagster",
    group: text(asset.groupName),
    relation: ref && { ref, kind: "table" },
    description: text(asset.description),
    owners: objects(asset.owners).flatMap(({ email, team }) => text(email) ?? text(team) ?? []),
    tags: objects(asset.tags)
      .filter(({ key }) => !/^\.?dagster[\w-]*\//.test(String(key)))
      .map(({ key, value }) => (text(value) ? `${key}:${value}` : String(key))),
    parents: objects(asset.dependencyKeys).map(assetKeyOf),
    // Dagster's types are free text, and default to "string", so they are not held against the table.
    columns: objects(object(schema).columns).map(({ name, description }) => ({
      path: String(name),
      description: text(description),
    })),
    tests: [],
    url: shownUrl(urlBelow(webAddress(settings.url), `assets/${key}`)),
  };
}
