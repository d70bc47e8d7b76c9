import type { Caller } from "#catalog/access/caller.ts";
import type { Catalog } from "#catalog/catalog.ts";
import { DAY } from "#catalog/model/time.ts";
import type { Person } from "#crawler/demo/company.ts";

/** The catalog as it was some days ago, so that edits and the trend have a past. */
export const earlier = (catalog: Catalog, days: number): Catalog => ({
  ...catalog,
  now: () => catalog.now() - days * DAY,
});

export function as({ email, name, team }: Person, role: Caller["role"] = "steward"): Caller {
  return { id: email, name, role, teams: [team] };
}
