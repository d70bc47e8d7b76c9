// What the features work out from people's edits. The store calls them, and knows none by name.

import { areAlternativesBehind, regroup, updateAlternatives } from "#catalog/alternatives";
import { followEdits } from "#catalog/cleanup";
import { announceDeprecations, hasUnannouncedDeprecations, queueDeprecationNotice } from "#catalog/curation";
import type { CatalogSettings } from "#catalog/model/settings/catalog.ts";
import { indexNewestChanges, isIndexBehind, updateEmbeddedIndex, updateSearchIndex } from "#catalog/search";
import { isPropagating, propagateEdits } from "#catalog/sensitivity";
import { recordCoverage, refreshStewardship, updateHoldings } from "#catalog/stewardship";
import {
  afterStoring,
  type Catalog,
  type EditFollowers,
  finishStagedEdits,
  hasStagedEdits,
  isCrawling,
  openStore,
  wake,
} from "#catalog/store";
import { areDigestsBehind, refreshDigests } from "#catalog/usage";

/** As many as an answer may wait for. */
const FEW_DOWNSTREAM = 25;

/** Does whatever is left to do after the edits so far, or for a new day. A step that fails holds up no other. */
export async function catchUp(catalog: Catalog): Promise<void> {
  // A crawl ends by doing these itself.
  const ofCrawls = isCrawling(catalog)
    ? []
    : [updateAlternatives, refreshStewardship, updateEmbeddedIndex, refreshDigests];
  const failures: unknown[] = [];
  for (const step of [finishStagedEdits, announceDeprecations, propagateEdits, ...ofCrawls])
    await step(catalog).catch((error) => failures.push(error));
  if (failures.length > 0) throw failures[0];
}

export const isBehind = (catalog: Catalog): boolean =>
  hasStagedEdits(catalog) ||
  hasUnannouncedDeprecations(catalog) ||
  isPropagating(catalog) ||
  ((areAlternativesBehind(catalog) || isIndexBehind(catalog) || areDigestsBehind(catalog)) &&
    !isCrawling(catalog));

const FOLLOWERS: Omit<EditFollowers, "afterCommit"> = {
  onEdits(catalog, revision) {
    followEdits(catalog, revision);
    queueDeprecationNotice(catalog, revision);
  },
  onFewChanged(catalog, assetIds) {
    regroup(catalog, assetIds);
    updateHoldings(catalog, assetIds);
    recordCoverage(catalog);
  },
};

/** A command leaves nothing for later. */
const afterCommandsEdit: EditFollowers["afterCommit"] = async (catalog, { areMany }) => {
  await afterStoring(announceDeprecations(catalog));
  await afterStoring(propagateEdits(catalog));
  if (areMany) await afterStoring(updateAlternatives(catalog));
  if (areMany) await afterStoring(refreshStewardship(catalog));
  await afterStoring(updateSearchIndex(catalog));
};

/** A portal answers once an edit is stored and searchable. Whatever takes longer follows in `catchUp`. */
const afterPortalsEdit: EditFollowers["afterCommit"] = async (catalog, { since }) => {
  await afterStoring(propagateEdits(catalog, { most: FEW_DOWNSTREAM }));
  await afterStoring(indexNewestChanges(catalog, since));
  wake(catalog, "catching up");
};

export async function openCatalog(
  dataFolder: string,
  ownSettings: CatalogSettings,
  { isInPortal = false } = {},
) {
  const afterCommit = isInPortal ? afterPortalsEdit : afterCommandsEdit;
  const catalog = await openStore(dataFolder, ownSettings, { ...FOLLOWERS, afterCommit });
  // Before anything is read, so that nobody sees a part of an import whose process has died.
  await afterStoring(finishStagedEdits(catalog));
  return catalog;
}
