import { eq } from "drizzle-orm";
import { z } from "zod";
import { restrictions } from "#db/schema/access.ts";
import type { Catalog } from "../catalog.ts";
import { afterStoring } from "../curation/follow-up.ts";
import { followRestrictions } from "../curation/propagation/premises.ts";
import { HeliosError } from "../model/errors.ts";
import { type Caller, requireRole } from "./caller.ts";
import { changeAccess } from "./changes.ts";
import { datasetPattern, teamName } from "./settings.ts";
import { findTeam } from "./teams.ts";
import { currentRules } from "./visibility.ts";

export const newRestriction = z.strictObject({
  pattern: datasetPattern,
  teams: z.array(teamName).max(100).default([]),
});

const EXAMPLES = 10;

export function listRestrictions(catalog: Catalog, caller: Caller) {
  requireRole(caller, "admin", "list restrictions");
  return currentRules(catalog).map(({ id, pattern, teams, datasets }) => ({
    id,
    pattern,
    teams,
    unknownTeams: teams.filter((team) => !findTeam(catalog, team)),
    origin: id === null ? ("configuration" as const) : ("portal" as const),
    datasetCount: datasets.size,
    examples: [...datasets.values()].sort().slice(0, EXAMPLES),
  }));
}

/** Replaces the portal's earlier restriction with the same pattern. No teams means administrators only. */
export async function restrictDatasets(
  catalog: Catalog,
  caller: Caller,
  { pattern, teams }: z.output<typeof newRestriction>,
) {
  requireRole(caller, "admin", "restrict datasets");
  const { db } = catalog;
  await changeAccess(
    catalog,
    caller,
    `Restricted ${pattern} to ${teams.join(", ") || "administrators"}`,
    () => {
      db.delete(restrictions).where(eq(restrictions.pattern, pattern)).run();
      db.insert(restrictions).values({ pattern, teams }).run();
    },
  );
  await afterStoring(followRestrictions(catalog));
  return listRestrictions(catalog, caller).findLast((rule) => rule.pattern === pattern);
}

export async function liftRestriction(catalog: Catalog, caller: Caller, pattern: string): Promise<void> {
  requireRole(caller, "admin", "lift restrictions");
  await changeAccess(catalog, caller, `Lifted the restriction of ${pattern}`, () => {
    const { changes } = catalog.db.delete(restrictions).where(eq(restrictions.pattern, pattern)).run();
    if (changes === 0) throw new HeliosError("not-found", "The portal has no restriction with that pattern.");
  });
  await afterStoring(followRestrictions(catalog));
}
