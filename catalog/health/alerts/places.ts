// Which datasets an alert mentions, and so who may see it.

import type { SQL } from "drizzle-orm";
import { hiddenByName, isRestrictedFromAny, type VisibleCatalog } from "#catalog/access";
import { inList } from "#db/queries.ts";
import { alerts } from "#db/schema/health.ts";
import type { HealthFinding, Place } from "../checks/finding.ts";

export type Places = Place[] | "any";

export function encodePlaces({ subject, alsoTellsOf = [] }: HealthFinding): string {
  if (alsoTellsOf === "any") return "null";
  const places = [...(subject ? [subject] : []), ...alsoTellsOf];
  return `[${[...new Set(places.map(({ project, dataset }) => JSON.stringify({ project, dataset })))].sort()}]`;
}

export const decodePlaces = (text: string): Places => JSON.parse(text) ?? "any";

export function placeGuard(catalog: VisibleCatalog): (places: Places) => boolean {
  if (!isRestrictedFromAny(catalog)) return () => true;
  const isHidden = hiddenByName(catalog);
  return (places) => places !== "any" && !places.some(isHidden);
}

/** A condition on `alerts`. Alerts share few lists of places, so each is judged once. */
export function alertsVisibleTo(catalog: VisibleCatalog): SQL | undefined {
  if (!isRestrictedFromAny(catalog)) return undefined;
  const maySee = placeGuard(catalog);
  const all = catalog.db.selectDistinct({ places: alerts.places }).from(alerts).all();
  return inList(
    alerts.places,
    all.map(({ places }) => places).filter((places) => maySee(decodePlaces(places))),
  );
}
