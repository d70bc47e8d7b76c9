import { eq } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { editOf } from "#catalog/curation";
import { readProfiles, resolveHolder, resolveOwner } from "#catalog/inventory";
import type { AssetProfile, Owner } from "#catalog/model/asset.ts";
import { type Caller, hasRole, requireRole } from "#catalog/model/caller.ts";
import { ownersInput } from "#catalog/model/fields/standard.ts";
import { notify } from "#catalog/notifications";
import { commitManyEdits, type Edit, latestEdit, wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { forEachPaced, inGroups } from "#catalog/util/pacing.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { fingerprintOf } from "#catalog/write-back";
import { holdings } from "#db/schema/stewardship.ts";
import { ifWritable, write } from "#db/write.ts";
import { refreshStewardship } from "./refresh.ts";

export function canHandOver(caller: Caller, owner: Owner): boolean {
  return hasRole(caller, "steward") || (hasRole(caller, "viewer") && caller.id === owner.name);
}

function ownerToReplace(catalog: VisibleCatalog, name: string): Owner {
  const { caller } = catalog;
  requireRole(caller, "viewer", "hand data over");
  const from = resolveHolder(catalog, name);
  if (!canHandOver(caller, from)) requireRole(caller, "steward", "hand over what others own");
  return from;
}

const ASSETS_NAMED = 10;

/** The assets that name this owner themselves, and which a hand-over would therefore change. */
export async function previewHandOver(catalog: VisibleCatalog, fromName: string) {
  const { owned } = await ownedBy(catalog, ownerToReplace(catalog, fromName));
  const names = owned.slice(0, ASSETS_NAMED).map(({ name }) => name);
  return { total: owned.length, names, code: codeOf(owned) };
}

/**
 * Puts other owners in one's place, all at once. Co-owners stay, and tables keep following their dataset.
 * With `expect`, it does nothing unless the assets are those of the preview with that code.
 */
export async function handOver(
  visible: VisibleCatalog,
  fromName: string,
  toNames: string[],
  expect?: string,
) {
  const catalog = wholeOf(visible);
  const from = ownerToReplace(visible, fromName);
  const to = parseInput(ownersInput, toNames).map((name) => resolveOwner(catalog, name));
  if (to.length === 0 || to.some(({ name }) => name === from.name)) {
    throw new HeliosError("invalid", `Name the person or team who takes over from ${from.title}.`);
  }

  const { owned, seen } = await ownedBy(visible, from);
  if (expect !== undefined && expect !== codeOf(owned)) {
    throw new HeliosError(
      "stale",
      `Nothing was handed over, because what ${from.title} owns has changed since the preview.`,
    );
  }
  const edits: Edit[] = [];
  await forEachPaced(owned, ({ id, owners }) => {
    const names = owners.flatMap((owner) => (owner.name === from.name ? to : owner)).map(({ name }) => name);
    edits.push(editOf(catalog, { assetId: id, column: "", field: "owners" }, names));
  });
  await commitManyEdits(
    catalog,
    edits,
    { author: visible.caller.id, reason: `Handed over from ${from.title}` },
    seen,
  );
  if (edits.length > 0) await ifWritable(write(catalog.db, () => tellSuccessors(visible, from, to, seen)));
  return { handedOver: edits.length };
}

type Owned = Pick<AssetProfile, "id" | "name" | "owners">;

const codeOf = (owned: Owned[]) => fingerprintOf(owned.map(({ id }) => id));

/** In order of id, as of the revision `seen`. */
async function ownedBy(visible: VisibleCatalog, from: Owner) {
  const catalog = wholeOf(visible);
  await refreshStewardship(catalog);
  const seen = latestEdit(catalog);
  const held = visible.db
    .select({ id: holdings.assetId })
    .from(holdings)
    .where(eq(holdings.holder, from.name))
    .orderBy(holdings.assetId)
    .all()
    .map(({ id }) => id);
  const owned: Owned[] = [];
  await forEachPaced(inGroups(held, 200), (ids) => {
    for (const { id, name, owners, ownersFrom } of readProfiles(catalog, ids)) {
      if (ownersFrom !== "dataset" && owners.some((owner) => owner.name === from.name))
        owned.push({ id, name, owners });
    }
  });
  return { owned, seen };
}

function tellSuccessors(visible: VisibleCatalog, from: Owner, to: Owner[], revision: number): void {
  const catalog = wholeOf(visible);
  notify(catalog, {
    key: `hand-over:${revision}`,
    to,
    except: visible.caller.id,
    title: `You now own the data that ${from.title} owned`,
    text: `${visible.caller.name} handed it over.`,
    link: "/my-data",
  });
}
