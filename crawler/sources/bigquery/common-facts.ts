import { instant, type JsonObject, nonEmpty, object, text } from "../shared/json.ts";

/** What Dataset and Table resources spell alike. */
export function commonFactsOf(resource: JsonObject) {
  return {
    title: text(resource.friendlyName),
    description: text(resource.description),
    labels: labelsOf(resource.labels),
    location: text(resource.location),
    createdAt: instant(resource.creationTime),
    modifiedAt: instant(resource.lastModifiedTime),
  };
}

/** Sorted, so that the order of a map on the wire never looks like a change. */
function labelsOf(labels: unknown): Record<string, string> | undefined {
  const entries = nonEmpty(
    Object.entries(object(labels))
      .filter((entry): entry is [string, string] => typeof entry[1] === "string")
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  );
  return entries && Object.fromEntries(entries);
}
