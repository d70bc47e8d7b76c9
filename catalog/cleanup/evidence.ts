import { or } from "drizzle-orm";
import { resolveAsset, shownText, type VisibleCatalog } from "#catalog/access";
import { readProfiles } from "#catalog/inventory";
import type { Asset } from "#catalog/model/asset.ts";
import { labelText } from "#catalog/model/fact-labels.ts";
import type { Label } from "#catalog/model/labels.ts";
import {
  assetById,
  assetsLabelled,
  type Catalog,
  derivedEdgesOf,
  inSnapshot,
  locationsOf,
  wholeOf,
} from "#catalog/store";
import { mayNameReaders, readerPresenter } from "#catalog/usage";
import { groupBy } from "#catalog/util/group-by.ts";
import { inGroups } from "#catalog/util/pacing.ts";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { inListParam, listOf, preparedFor } from "#db/queries.ts";
import { candidateLinks, legalHolds } from "#db/schema/cleanup.ts";
import { blindSpotsOf, describeObserved, unseenUse } from "./blind-spots.ts";
import { casesOf, logOf } from "./cases.ts";
import { readExemptions, standingOf, storedVerdicts } from "./current-verdict.ts";
import { type History, withHistories } from "./log-history.ts";
import { type Observation, observer } from "./observation.ts";
import { canBeRebuilt } from "./rebuild.ts";
import { activeWriters, peopleToAsk, unseenGrantees, visibleAccounts } from "./stakeholders.ts";

const ASSETS_AT_ONCE = 500;

const statements = preparedFor((db) => ({
  links: db
    .select()
    .from(candidateLinks)
    .where(or(inListParam(candidateLinks.childId, "ids"), inListParam(candidateLinks.parentId, "ids"))),
  holds: db.select().from(legalHolds).where(inListParam(legalHolds.assetId, "ids")),
}));

/** Remembers a function's results by the key of their argument. */
function oncePer<Input, Result>(keyOf: (input: Input) => unknown, work: (input: Input) => Result) {
  const known = new Map<unknown, Result>();
  return (input: Input): Result => {
    if (!known.has(keyOf(input))) known.set(keyOf(input), work(input));
    return known.get(keyOf(input)) as Result;
  };
}

/** For any number of assets that the caller may see, a few hundred at a time. */
export function* evidenceOnEach(catalog: VisibleCatalog, ids: readonly number[]) {
  const whole = wholeOf(catalog);
  const exemptions = readExemptions(catalog);
  const holdLabels = assetsLabelled(catalog, "hold");
  const observe = observer(catalog);
  const unseen = unseenUse(whole);
  const histories = withHistories(whole, ids);
  const shown = (ids: number[]) =>
    ids.toSorted((a, b) => a - b).flatMap((id) => assetById(catalog, id) ?? []);
  const inWords = oncePer(
    (observation: Observation) => observation,
    (observation) => ({
      observed: describeObserved(observation),
      blindSpots: [...blindSpotsOf(observation), ...unseen(observation.location)],
    }),
  );
  const silentAccountsOf = oncePer(
    ({ datasetId }: Asset) => datasetId,
    (asset) => visibleAccounts(catalog, unseenGrantees(whole, asset)),
  );

  function evidenceOnSome(some: number[]) {
    const assets = readProfiles(catalog, some);
    const locationAt = locationsOf(catalog, some);
    const verdicts = storedVerdicts(catalog, some);
    const cases = casesOf(catalog, some);
    const links = statements(catalog.db).links.all({ ids: listOf(some) });
    const parents = groupBy(links.map(({ childId, parentId }) => [childId, parentId]));
    const children = groupBy(links.map(({ childId, parentId }) => [parentId, childId]));
    const builtOn = groupBy(derivedEdgesOf(catalog, some, "down").map(({ from, to }) => [from, to]));
    const holds = statements(catalog.db).holds.all({
      ids: listOf([...some, ...assets.map((it) => it.datasetId)]),
    });

    return assets.map((asset) => {
      const { id } = asset;
      const [, history] = histories.next().value as [number, History];
      const namesPeople = mayNameReaders(catalog, asset);
      const stored = verdicts.get(id);
      const [lastRead] = history.reads;
      const { replacementId, deprecationEdit, asked, ...decision } = cases(id);
      const { observed, blindSpots } = inWords(observe(asset.project, locationAt(id)));
      const { verdict, candidate, reason, protection, monthlyCost } = standingOf(stored, exemptions);
      return {
        asset,
        verdict,
        candidate,
        reason,
        protection,
        monthlyCost,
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
        canBeRebuilt: canBeRebuilt(whole, asset),
        whomToAsk:
          namesPeople || asset.owners.length > 0
            ? peopleToAsk(catalog, asset, history).map(({ name }) => name)
            : [],
        madeFrom: shown(parents.get(id) ?? []),
        feeds: shown(children.get(id) ?? []),
        /** They stop working without it, and cleanup does not remove them. */
        routines: shown([...new Set(builtOn.get(id))]).filter(({ kind }) => kind === "routine"),
        observed,
        blindSpots,
        silentAccounts: silentAccountsOf(asset),
        decision: Object.assign(decision, {
          reason: shownText(catalog, decision.reason),
          acknowledged: visibleAccounts(catalog, decision.acknowledged),
          replacement: shown(replacementId ? [replacementId] : [])[0]?.name ?? null,
        }),
        hold: holdOn(catalog, asset, holds, holdLabels),
      };
    });
  }
  for (const some of inGroups(ids, ASSETS_AT_ONCE))
    yield* inSnapshot(whole, () => inSnapshot(catalog, () => evidenceOnSome(some)));
}

export type CleanupEvidence = ReturnType<typeof evidenceOnEach> extends Iterable<infer Each> ? Each : never;

export const evidenceOn = (catalog: VisibleCatalog, id: number) =>
  evidenceOnEach(catalog, [id]).next().value as CleanupEvidence;

export function readEvidence(catalog: VisibleCatalog, name: string) {
  const { id } = resolveAsset(catalog, name);
  const log = logOf(catalog, id).map((entry) => ({ ...entry, note: shownText(catalog, entry.note) }));
  return { ...evidenceOn(catalog, id), log };
}

export const locationOf = (catalog: Catalog, { id }: Asset) => locationsOf(catalog, [id])(id);

/** One that a label places has no author or time. */
function holdOn(
  catalog: VisibleCatalog,
  { id, datasetId }: Asset,
  placed: (typeof legalHolds.$inferSelect)[],
  labels: Map<number, Label>,
) {
  const [labelled] = [id, datasetId].flatMap((assetId) => {
    const label = labels.get(assetId);
    return label ? { assetId, reason: labelText(label), placedBy: null, placedAt: null } : [];
  });
  const hold =
    placed.find(({ assetId }) => assetId === id) ??
    placed.find(({ assetId }) => assetId === datasetId) ??
    labelled;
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
