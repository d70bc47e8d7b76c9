import { z } from "zod";
import {
  describePerson,
  isServiceAccount,
  resolveAsset,
  teamOfServiceAccount,
  type VisibleCatalog,
} from "#catalog/access";
import { applyEdits, editOf } from "#catalog/curation";
import { directoryOf, readProfiles } from "#catalog/inventory";
import type { AssetProfile, Owner } from "#catalog/model/asset.ts";
import { requireRole } from "#catalog/model/caller.ts";
import { ownerInput } from "#catalog/model/fields/standard.ts";
import { type Catalog, commitEdits, crawledFacts, wholeOf } from "#catalog/store";
import { authorsOf, lastJobOf, MAIN_READER_DAYS, mainReaders, mayNameReaders } from "#catalog/usage";
import { countOf } from "#catalog/util/format.ts";
import { DAY } from "#catalog/util/time.ts";
import { parseInput } from "#catalog/util/validation.ts";

interface SuggestedOwner extends Owner {
  /** Completes a sentence that starts with the owner: "created it". */
  reason: string;
}

interface Candidate {
  account: string;
  reason: string;
}

/** Someone who has neither queried nor signed in for this long has probably left. */
const ABSENCE_MS = 180 * DAY;

/** By id, for those of the assets that have no owner and any evidence of one. */
export function suggestOwners(catalog: VisibleCatalog, assets: AssetProfile[]) {
  const suggested = new Map<number, SuggestedOwner>();
  const unowned = assets.filter(({ owners }) => owners.length === 0);
  if (unowned.length === 0) return suggested;

  const ids = unowned.map(({ id }) => id);
  let authors: ReturnType<typeof authorsOf> | undefined;
  function* candidatesFor(asset: AssetProfile): Generator<Candidate> {
    // A suggestion says who wrote or read the asset, which only some may know.
    if (!mayNameReaders(catalog, asset)) return yield* grantedOwners(catalog, asset);
    authors ??= authorsOf(catalog, ids);
    const { mainWriter, creator } = authors.get(asset.id) ?? {};
    if (creator && creator.account === mainWriter?.account)
      yield { ...creator, reason: "created it and is its main writer" };
    if (mainWriter) yield { ...mainWriter, reason: "is its main writer" };
    if (creator) yield { ...creator, reason: "created it" };
    yield* grantedOwners(catalog, asset);
    // Everyone calls a shared function, which makes it none of theirs.
    for (const { account, reads } of asset.kind === "routine" ? [] : mainReaders(catalog, asset.id))
      yield {
        account,
        reason: `is a top reader, with ${countOf(reads, "read")} in ${MAIN_READER_DAYS} days`,
      };
  }

  for (const asset of unowned) {
    for (const candidate of candidatesFor(asset)) {
      const owner = ownerBehind(catalog, candidate);
      if (!owner) continue;
      suggested.set(asset.id, owner);
      break;
    }
  }
  return suggested;
}

/** BigQuery makes whoever creates a dataset its OWNER. */
function grantedOwners(catalog: Catalog, asset: AssetProfile): Candidate[] {
  if (asset.kind !== "dataset") return [];
  const { grants = [] } = crawledFacts(catalog, asset.id);
  return grants
    .filter(({ role = "", type }) => type === "user" && /^(OWNER|roles\/bigquery\.dataOwner)$/.test(role))
    .map(({ principal }) => ({ account: principal.toLowerCase(), reason: "has the OWNER role on it" }));
}

/** Never a service account, but the team that it is mapped to. */
function ownerBehind(catalog: Catalog, { account, reason }: Candidate): SuggestedOwner | undefined {
  const directory = directoryOf(catalog);
  if (isServiceAccount(catalog, account)) {
    const team = teamOfServiceAccount(catalog, account);
    const through = `runs the account ${account.split("@")[0]}, which ${reason}`;
    return team ? { ...directory.owner(team), reason: through } : undefined;
  }
  const { deactivated, signedInAt } = describePerson(catalog, account);
  const lastJobAt = lastJobOf(catalog, account);
  const hasLeft =
    lastJobAt !== undefined && catalog.now() - Math.max(lastJobAt, signedInAt ?? 0) > ABSENCE_MS;
  const isPerson = account.includes("@") && ownerInput.safeParse(account).success;
  return isPerson && !deactivated && !hasLeft ? { ...directory.owner(account), reason } : undefined;
}

export const picksInput = z
  .array(
    z.strictObject({
      name: z.string(),
      owner: ownerInput.optional().describe("The suggestion that you saw"),
    }),
  )
  .min(1)
  .max(500);

/** Skips an asset that has gained an owner, or whose suggestion is no longer the one that was seen. */
export function acceptSuggestedOwners(visible: VisibleCatalog, input: z.input<typeof picksInput>) {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "steward", "accept suggested owners");
  const picks = parseInput(picksInput, input).map(({ name, owner }) => ({
    ...resolveAsset(visible, name),
    owner,
  }));
  const ids = picks.map(({ id }) => id);
  const suggested = suggestOwners(visible, readProfiles(catalog, ids));
  return commitEdits(catalog, () => {
    const unowned = new Set(
      readProfiles(catalog, ids).flatMap(({ id, owners }) => (owners.length > 0 ? [] : id)),
    );
    const result = { accepted: [] as string[], skipped: [] as string[] };
    for (const { id, name, owner } of picks) {
      const suggestion = suggested.get(id);
      const stands = suggestion && (owner ?? suggestion.name) === suggestion.name && unowned.delete(id);
      result[stands ? "accepted" : "skipped"].push(name);
      if (stands)
        applyEdits(
          visible,
          id,
          [editOf(catalog, { assetId: id, column: "", field: "owners" }, [suggestion.name])],
          {
            reason: "Suggested by Helios",
          },
        );
    }
    return result;
  });
}
