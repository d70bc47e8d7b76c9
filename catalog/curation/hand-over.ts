import { and, eq } from "drizzle-orm";
import { holdings } from "#db/schema/stewardship.ts";
import { ifWritable, write } from "#db/write.ts";
import { type Caller, hasRole, requireRole } from "../access/caller.ts";
import { visibleTo } from "../access/visibility.ts";
import type { Catalog } from "../catalog.ts";
import { readProfiles } from "../inventory/profiles.ts";
import type { Owner } from "../model/asset.ts";
import { HeliosError } from "../model/errors.ts";
import { forEachPaced, inGroups } from "../model/pacing.ts";
import { parseInput } from "../model/validation.ts";
import { notify } from "../notifications/notify.ts";
import { ownersInput } from "./changes.ts";
import { directoryOf } from "./directory.ts";
import { ownersEdit } from "./edits-of.ts";
import { commitManyEdits } from "./follow-up.ts";
import { type Edit, latestEdit } from "./log.ts";
import { refreshStewardship } from "./stewardship/refresh.ts";

export function canHandOver(caller: Caller, owner: Owner): boolean {
  return hasRole(caller, "steward") || (hasRole(caller, "viewer") && caller.id === owner.name);
}

/** Puts other owners in one's place, all at once. Co-owners stay, and tables keep following their dataset. */
export async function handOver(catalog: Catalog, caller: Caller, fromName: string, toNames: string[]) {
  requireRole(caller, "viewer", "hand data over");
  const directory = directoryOf(catalog);
  const from = directory.owner(fromName);
  if (!canHandOver(caller, from)) requireRole(caller, "steward", "hand over what others own");
  const to = parseInput(ownersInput, toNames).map((name) => directory.match(name, "person"));
  if (to.length === 0 || to.some(({ name }) => name === from.name)) {
    throw new HeliosError("invalid", `Name the person or team who takes over from ${from.title}.`);
  }

  await refreshStewardship(catalog);
  const seen = latestEdit(catalog);
  const edits = await replacing(catalog, caller, from, to);
  await commitManyEdits(
    catalog,
    edits,
    { author: caller.id, reason: `Handed over from ${from.title}` },
    seen,
  );
  if (edits.length > 0)
    await ifWritable(write(catalog.db, () => tellSuccessors(catalog, caller, from, to, seen)));
  return { handedOver: edits.length };
}

async function replacing(catalog: Catalog, caller: Caller, from: Owner, to: Owner[]): Promise<Edit[]> {
  const held = catalog.db
    .select({ id: holdings.assetId })
    .from(holdings)
    .where(and(eq(holdings.holder, from.name), visibleTo(catalog, caller, holdings.datasetId)))
    .all()
    .map(({ id }) => id);
  const edits: Edit[] = [];
  await forEachPaced(inGroups(held, 200), (ids) => {
    for (const { id, owners, ownersFrom } of readProfiles(catalog, ids)) {
      if (ownersFrom === "dataset" || !owners.some(({ name }) => name === from.name)) continue;
      const names = owners
        .flatMap((owner) => (owner.name === from.name ? to : owner))
        .map(({ name }) => name);
      edits.push(ownersEdit(catalog, id, names));
    }
  });
  return edits;
}

function tellSuccessors(catalog: Catalog, caller: Caller, from: Owner, to: Owner[], revision: number): void {
  notify(catalog, {
    key: `hand-over:${revision}`,
    to,
    except: caller.id,
    title: `You now own the data that ${from.title} owned`,
    text: `${caller.name} handed it over.`,
    link: "/my-data",
  });
}
