import type { Caller } from "../access/caller.ts";
import { sqlGuard } from "../access/mentions.ts";
import { hiddenByName, isShutOut } from "../access/visibility.ts";
import type { Catalog } from "../catalog.ts";
import { caseOf, isAnnouncedDrop } from "../cleanup/cases.ts";
import { type EditableProfile, forEditing, lastEditsOf } from "../curation/editable.ts";
import { termsOfAsset } from "../curation/glossary/links.ts";
import { annotatedColumns } from "../curation/propagation/columns.ts";
import { WITHHELD } from "../curation/shown-text.ts";
import { declaredSummary } from "../declared/describe.ts";
import type { Asset, Owner } from "../model/asset.ts";
import { dayOf } from "../model/time.ts";
import { followState } from "../notifications/follows.ts";
import { assetById, crawledColumns, crawledFacts, type Facts, isOnlyDeclared } from "./assets.ts";
import { readRelationships, visibleForeignKeys } from "./relationships.ts";
import { resolveAsset } from "./resolve.ts";
import { summariseShards } from "./shards.ts";
import { starterQuery } from "./starter-query.ts";

/** Everything about an asset except its columns, of which there may be ten thousand. */
export function describeAsset(catalog: Catalog, caller: Caller, name: string) {
  const asset = resolveAsset(catalog, caller, name);
  const [profile] = forEditing(catalog, caller, [asset.id]) as [EditableProfile];
  const { description, labels, title, grants, nativeId, ...facts } = visibleFacts(catalog, caller, asset);
  const shards = asset.shardCount > 0 ? summariseShards(catalog, asset) : null;
  const canBeQueried =
    asset.kind !== "dataset" && asset.status !== "missing" && (asset.kind !== "family" || shards !== null);
  const removal = caseOf(catalog, asset.id);
  return {
    ...profile,
    /** The day from which cleanup may drop it, while that is announced. */
    removalDate: isAnnouncedDrop(removal) ? dayOf(removal.until) : null,
    lastEdited: lastEditsOf(catalog, asset.id),
    glossary: termsOfAsset(catalog, asset.id),
    follow: followState(catalog, caller, asset),
    declared: declaredSummary(catalog, asset.id),
    isOnlyDeclared: isOnlyDeclared(catalog, asset.id),
    datasetName: (assetById(catalog, asset.datasetId) ?? asset).name,
    facts: {
      ...facts,
      location: facts.location ?? crawledFacts(catalog, asset.datasetId).location,
    } as typeof facts,
    shards,
    starterQuery: canBeQueried ? starterQuery(asset, facts, crawledColumns(catalog, asset.id), shards) : null,
  };
}

export type AssetDetail = ReturnType<typeof describeAsset>;

export function describeAssetInFull(catalog: Catalog, caller: Caller, name: string) {
  const detail = describeAsset(catalog, caller, name);
  const columns = annotatedColumns(catalog, caller, detail.id).map((column) => ({
    ...column,
    description: column.description ?? null,
  }));
  return { ...detail, columns, relationships: readRelationships(catalog, caller, name) };
}

/** Programs get owners as plain names. */
export function withOwnerNames<T extends { owners: Owner[] }>({ owners, ...asset }: T) {
  return { ...asset, owners: owners.map(({ name }) => name), ownerDetails: owners };
}

/** Crawled facts can name other assets, and those that the caller may not see must not show through. */
export function visibleFacts(catalog: Catalog, caller: Caller, asset: Asset): Facts {
  const facts = crawledFacts(catalog, asset.id);
  if (!isShutOut(catalog, caller)) return facts;

  const namesHidden = sqlGuard(catalog, caller);
  const isShown = (text: string) => !namesHidden(text);
  const isHidden = hiddenByName(catalog, caller);
  const readsHidden = facts.view?.reads?.some(({ dataset }) => isHidden({ project: asset.project, dataset }));
  return {
    ...facts,
    view: facts.view && (isShown(facts.view.sql) && !readsHidden ? facts.view : { sql: `-- ${WITHHELD}` }),
    foreignKeys: facts.foreignKeys && visibleForeignKeys(catalog, caller, asset),
    grants: facts.grants?.filter(({ principal }) => principal.includes("@") || isShown(principal)),
    copyOf: facts.copyOf && isShown(facts.copyOf.table) ? facts.copyOf : undefined,
    linkedFrom: facts.linkedFrom && isShown(facts.linkedFrom) ? facts.linkedFrom : undefined,
  };
}
