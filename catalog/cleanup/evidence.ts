import { eq, or } from "drizzle-orm";
import { resolveAsset, shownText, type VisibleCatalog } from "#catalog/access";
import { readProfiles } from "#catalog/inventory";
import type { Asset, AssetProfile } from "#catalog/model/asset.ts";
import { labelText } from "#catalog/model/fact-labels.ts";
import type { Label } from "#catalog/model/labels.ts";
import {
  assetById,
  assetsLabelled,
  type Catalog,
  crawledFacts,
  derivedEdgesOf,
  wholeOf,
} from "#catalog/store";
import { mayNameReaders, readerPresenter } from "#catalog/usage";
import { inGroups } from "#catalog/util/pacing.ts";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { param, preparedFor } from "#db/queries.ts";
import { candidateLinks, legalHolds } from "#db/schema/cleanup.ts";
import { blindSpotsOf, describeObserved, unseenUse } from "./blind-spots.ts";
import { caseOf, logOf } from "./cases.ts";
import { currentVerdictOf, readExemptions, storedVerdict } from "./current-verdict.ts";
import { withHistories } from "./log-history.ts";
import { observer } from "./observation.ts";
import { canBeRebuilt } from "./rebuild.ts";
import { activeWriters, peopleToAsk, unseenGrantees, visibleAccounts } from "./stakeholders.ts";

const PROFILES_AT_ONCE = 500;

const statements = preparedFor((db) => ({
  links: db
    .select()
    .from(candidateLinks)
    .where(or(eq(candidateLinks.childId, param("id")), eq(candidateLinks.parentId, param("id")))),
  hold: db
    .select()
    .from(legalHolds)
    .where(or(eq(legalHolds.assetId, param("id")), eq(legalHolds.assetId, param("datasetId")))),
}));

function* profilesOf(catalog: VisibleCatalog, ids: readonly number[]) {
  for (const some of inGroups(ids, PROFILES_AT_ONCE)) yield* readProfiles(catalog, some);
}

/** For any number of assets that the caller may see, a few hundred at a time. */
export function* evidenceOnEach(catalog: VisibleCatalog, ids: readonly number[]) {
  const exemptions = readExemptions(catalog);
  const holdLabels = assetsLabelled(catalog, "hold");
  const observe = observer(catalog);
  const unseen = unseenUse(wholeOf(catalog));
  const shown = (ids: number[]) =>
    ids.toSorted((a, b) => a - b).flatMap((id) => assetById(catalog, id) ?? []);

  const profiles = profilesOf(catalog, ids);
  for (const [assetId, history] of withHistories(wholeOf(catalog), ids)) {
    const asset = profiles.next().value as AssetProfile;
    const namesPeople = mayNameReaders(catalog, asset);
    const stored = storedVerdict(catalog, assetId);
    const observation = observe(asset.project, locationOf(catalog, asset));
    const [lastRead] = history.reads;
    const links = statements(catalog.db).links.all({ id: assetId });
    const { replacementId, deprecationEdit, asked, ...decision } = caseOf(catalog, assetId);

    yield {
      asset,
      ...currentVerdictOf(catalog, assetId, exemptions),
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
      stillWrittenBy: activeWriters(catalog, history, readerPresenter(catalog, asset)),
      canBeRebuilt: canBeRebuilt(wholeOf(catalog), asset),
      whomToAsk:
        namesPeople || asset.owners.length > 0
          ? peopleToAsk(catalog, asset, history).map(({ name }) => name)
          : [],
      madeFrom: shown(links.filter(({ childId }) => childId === assetId).map(({ parentId }) => parentId)),
      feeds: shown(links.filter(({ parentId }) => parentId === assetId).map(({ childId }) => childId)),
      /** They stop working without it, and cleanup does not remove them. */
      routines: shown([...new Set(derivedEdgesOf(catalog, [assetId], "down").map(({ to }) => to))]).filter(
        ({ kind }) => kind === "routine",
      ),
      observed: describeObserved(observation),
      blindSpots: [...blindSpotsOf(observation), ...unseen(observation.location)],
      silentAccounts: visibleAccounts(catalog, unseenGrantees(wholeOf(catalog), asset)),
      decision: {
        ...decision,
        reason: shownText(catalog, decision.reason),
        acknowledged: visibleAccounts(catalog, decision.acknowledged),
        replacement: shown(replacementId ? [replacementId] : [])[0]?.name ?? null,
      },
      hold: holdOn(catalog, asset, holdLabels),
    };
  }
}

export type CleanupEvidence = ReturnType<typeof evidenceOnEach> extends Iterable<infer Each> ? Each : never;

export const evidenceOn = (catalog: VisibleCatalog, id: number) =>
  evidenceOnEach(catalog, [id]).next().value as CleanupEvidence;

export function readEvidence(catalog: VisibleCatalog, name: string) {
  const { id } = resolveAsset(catalog, name);
  const log = logOf(catalog, id).map((entry) => ({ ...entry, note: shownText(catalog, entry.note) }));
  return { ...evidenceOn(catalog, id), log };
}

export function locationOf(catalog: Catalog, { id, datasetId }: Asset): string | undefined {
  return crawledFacts(catalog, id).location ?? crawledFacts(catalog, datasetId).location;
}

/** One that a label places has no author or time. */
function holdOn(catalog: VisibleCatalog, { id, datasetId }: Asset, labels: Map<number, Label>) {
  const [labelled] = [id, datasetId].flatMap((assetId) => {
    const label = labels.get(assetId);
    return label ? { assetId, reason: labelText(label), placedBy: null, placedAt: null } : [];
  });
  const hold = statements(catalog.db).hold.get({ id, datasetId }) ?? labelled;
  if (!hold) return null;
  return {
    ...hold,
    reason: shownText(catalog, hold.reason),
    on: assetById(catalog, hold.assetId)?.name ?? "",
  };
}

/** For programs, with assets given by name. */
export function evidenceAsJson<Full extends CleanupEvidence>({
  asset,
  madeFrom,
  feeds,
  routines,
  ...rest
}: Full) {
  const namesOf = (assets: { name: string }[]) => assets.map(({ name }) => name);
  return {
    name: asset.name,
    kind: asset.kind,
    owners: namesOf(asset.owners),
    ...rest,
    madeFrom: namesOf(madeFrom),
    feeds: namesOf(feeds),
    routines: namesOf(routines),
  };
}
