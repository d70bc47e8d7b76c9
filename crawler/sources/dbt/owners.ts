import { isObject, type JsonObject, object } from "../shared/json.ts";
import { listOf, type Manifest, metaOf, settingOf } from "./manifest.ts";

/** A name, handle, address or `{name, email}`, or a list of those. */
function namesIn(value: unknown): string[] {
  return [value].flat().flatMap((owner) => {
    if (isObject(owner)) return listOf(owner.email).length > 0 ? listOf(owner.email) : listOf(owner.name);
    // A comma parts addresses and handles, but not "Lopez, Ana".
    return listOf(owner).flatMap((names) => (names.includes("@") ? names.split(/[,;]/) : names));
  });
}

/** From the first place that names any. The `owner` in catalog.json is a database role, and is not read. */
export function ownersOf(manifest: Manifest, entry: JsonObject): string[] {
  const meta = metaOf(entry);
  const places = [
    entry.owner,
    meta.owner,
    meta.owners,
    object(meta.openmetadata).owner,
    object(meta.dagster).owners,
    manifest.groups.get(settingOf(entry, "group"))?.owner,
  ];
  const names = places.map(namesIn).find((found) => found.length > 0) ?? [];
  return [...new Set(names.map((name) => name.trim().replace(/^(@|team:)/, "")).filter(Boolean))];
}
