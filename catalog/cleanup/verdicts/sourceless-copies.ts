import type { Catalog } from "../../catalog.ts";
import { isSamePlace } from "../../model/jobs.ts";
import { everyUntoldRead } from "../../usage/history.ts";
import { KINDS_OF_USE } from "../../usage/pattern.ts";

/**
 * Returns a test for whether an observed project has, in a location, copied or extracted a table that the log
 * does not name. The organization's log names none, and is mostly about others' tables, so it is left out.
 */
export function sourcelessCopies(catalog: Catalog, since: number): (location: string | null) => boolean {
  const places = new Set<string>();
  for (const { log, kind, outcome, reader, location } of everyUntoldRead(catalog, { since })) {
    const isCopy = log === "jobs" && (kind === "copy" || kind === "extract") && outcome !== "failed";
    if (isCopy && KINDS_OF_USE.includes(reader.kind)) places.add(location);
  }
  return (location) => [...places].some((place) => isSamePlace(place, location ?? ""));
}
