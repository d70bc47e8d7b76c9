import { eq, or } from "drizzle-orm";
import { candidateLinks, legalHolds } from "#db/schema/cleanup.ts";
import type { Caller } from "../access/caller.ts";
import { hiddenDatasets } from "../access/visibility.ts";
import type { Catalog } from "../catalog.ts";
import { assetById, assetsById, crawledFacts } from "../inventory/assets.ts";
import { readProfile } from "../inventory/profiles.ts";
import { resolveAsset } from "../inventory/resolve.ts";
import type { Asset } from "../model/asset.ts";
import { DAY, dayOf } from "../model/time.ts";
import { mayNameReaders } from "../usage/readers.ts";
import { blindSpotsOf, describeObserved, unseenUse } from "./blind-spots.ts";
import { caseOf, logOf } from "./cases.ts";
import { activeWriters, silentAccounts, whomToAsk } from "./concerned.ts";
import { withHistories } from "./log-history.ts";
import { observer } from "./observation.ts";
import { canBeRebuilt } from "./rebuild.ts";
import { readExemptions, standingOf, storedVerdict } from "./standing.ts";

/** For assets that the caller may see. */
export function evidenceOn(catalog: Catalog, caller: Caller, ids: readonly number[]) {
  const exemptions = readExemptions(catalog);
  const observe = observer(catalog);
  const unseen = unseenUse(catalog);
  const hidden = hiddenDatasets(catalog, caller);
  const shown = (ids: Iterable<number>) =>
    [...assetsById(catalog, ids).values()].filter(({ datasetId }) => !hidden.has(datasetId));

  return Array.from(withHistories(catalog, ids), ([assetId, history]) => {
    const asset = readProfile(catalog, assetId, caller);
    const namesPeople = mayNameReaders(catalog, caller, asset);
    const stored = storedVerdict(catalog, assetId);
    const observation = observe(asset.project, locationOf(catalog, asset));
    const [lastRead] = history.reads;
    const links = catalog.db
      .select()
      .from(candidateLinks)
      .where(or(eq(candidateLinks.childId, assetId), eq(candidateLinks.parentId, assetId)))
      .all();
    const { replacementId, deprecationEdit, asked, ...decision } = caseOf(catalog, assetId);

    return {
      asset,
      ...standingOf(catalog, assetId, exemptions),
      storageCost: stored?.storageCost ?? 0,
      knownSince: stored?.knownSince ?? asset.firstSeenAt,
      onlyRefreshed: stored?.onlyRefreshed ?? false,
      lastRead: lastRead
        ? {
            day: dayOf(lastRead.lastDay * DAY),
            by: namesPeople ? lastRead.account : null,
            toBuild: lastRead.built !== null,
          }
        : null,
      lastWriteAt: Math.max((history.writes[0]?.lastDay ?? 0) * DAY, asset.modifiedAt ?? 0) || null,
      stillWrittenBy: activeWriters(catalog, history),
      canBeRebuilt: canBeRebuilt(catalog, asset),
      whomToAsk:
        namesPeople || asset.owners.length > 0
          ? whomToAsk(catalog, asset, history).map(({ name }) => name)
          : [],
      madeFrom: shown(links.filter(({ childId }) => childId === assetId).map(({ parentId }) => parentId)),
      feeds: shown(links.filter(({ parentId }) => parentId === assetId).map(({ childId }) => childId)),
      observed: describeObserved(observation),
      blindSpots: [...blindSpotsOf(observation), ...unseen(observation.location)],
      silentAccounts: silentAccounts(catalog, asset),
      decision: { ...decision, replacement: shown(replacementId ? [replacementId] : [])[0]?.name ?? null },
      hold: holdOn(catalog, asset),
    };
  });
}

export type Evidence = ReturnType<typeof evidenceOn>[number];

export function readEvidence(catalog: Catalog, caller: Caller, name: string) {
  const { id } = resolveAsset(catalog, caller, name);
  return { ...(evidenceOn(catalog, caller, [id])[0] as Evidence), log: logOf(catalog, id) };
}

export function locationOf(catalog: Catalog, { id, datasetId }: Asset): string | undefined {
  return crawledFacts(catalog, id).location ?? crawledFacts(catalog, datasetId).location;
}

function holdOn(catalog: Catalog, { id, datasetId }: Asset) {
  const hold = catalog.db
    .select()
    .from(legalHolds)
    .where(or(eq(legalHolds.assetId, id), eq(legalHolds.assetId, datasetId)))
    .get();
  return hold ? { ...hold, on: assetById(catalog, hold.assetId)?.name ?? "" } : null;
}

/** For programs, with assets given by name. */
export function evidenceAsJson<Full extends Evidence>({ asset, madeFrom, feeds, ...rest }: Full) {
  const namesOf = (assets: { name: string }[]) => assets.map(({ name }) => name);
  return {
    name: asset.name,
    kind: asset.kind,
    owners: namesOf(asset.owners),
    ...rest,
    madeFrom: namesOf(madeFrom),
    feeds: namesOf(feeds),
  };
}
