// Which datasets an alert tells of, and so who may see it.
import type { SQL } from "drizzle-orm";
import { hiddenByName, isShutOut } from "#catalog/access";
import type { Caller } from "#catalog/model/caller.ts";
import type { Catalog } from "#catalog/store";
import { inList } from "#db/queries.ts";
import { alerts } from "#db/schema/health.ts";
import type { Finding, Place } from "../checks/finding.ts";

export type Places = Place[] | "any";

export function encodePlaces({ subject, alsoTellsOf = [] }: Finding): string {
  if (alsoTellsOf === "any") return "null";
  const places = [...(subject ? [subject] : []), ...alsoTellsOf];
  return `[${[...new Set(places.map(({ project, dataset }) => JSON.stringify({ project, dataset })))].sort()}]`;
}

export const decodePlaces = (text: string): Places => JSON.parse(text) ?? "any";

export function placeGuard(catalog: Catalog, caller: Caller): (places: Places) => boolean {
  if (!isShutOut(catalog, caller)) return () => true;
  const isHidden = hiddenByName(catalog, caller);
  return (places) => places !== "any" && !places.some(isHidden);
}

/** A condition on `alerts`. Alerts share few lists of places, so each is judged once. */
export function alertsVisibleTo(catalog: Catalog, caller: Caller): SQL | undefined {
  if (!isShutOut(catalog, caller)) return undefined;
  const maySee = placeGuard(catalog, caller);
  const all = catalog.db.selectDistinct({ places: alerts.places }).from(alerts).all();
  return inList(
    alerts.places,
    all.map(({ places }) => places).filter((places) => maySee(decodePlaces(places))),
  );
}
