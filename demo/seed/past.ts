import type { Caller } from "#catalog/model/caller.ts";
import type { Catalog } from "#catalog/store";
import { DAY } from "#catalog/util/time.ts";
import type { Person } from "../warehouse/company.ts";

/** The catalog as it was some days ago, so that edits and the trend have a past. */
export const earlier = (catalog: Catalog, days: number): Catalog => ({
  ...catalog,
  now: () => catalog.now() - days * DAY,
});

export function as({ email, name, team }: Person, role: Caller["role"] = "steward"): Caller {
  return { id: email, name, role, teams: [team] };
}
