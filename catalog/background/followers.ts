// What the features work out from people's edits. The store calls them, and knows none by name.

import { regroup, updateAlternatives } from "#catalog/alternatives";
import { followEdits } from "#catalog/cleanup";
import { notifyOfDeprecations } from "#catalog/curation";
import type { CatalogSettings } from "#catalog/model/settings/catalog.ts";
import { updateSearchIndex } from "#catalog/search";
import { propagateEdits } from "#catalog/sensitivity";
import { recordCoverage, refreshStewardship, updateHoldings } from "#catalog/stewardship";
import { afterStoring, type Catalog, type EditFollowers, openStore } from "#catalog/store";

const FOLLOWERS: EditFollowers = {
  onEdits(catalog, revision) {
    followEdits(catalog, revision);
    notifyOfDeprecations(catalog, revision);
  },
  onFewChanged(catalog, assetIds) {
    regroup(catalog, assetIds);
    updateHoldings(catalog, assetIds);
    recordCoverage(catalog);
  },
  async afterCommit(catalog, wereMany) {
    await afterStoring(propagateEdits(catalog));
    if (wereMany) await afterStoring(updateAlternatives(catalog));
    if (wereMany) await afterStoring(refreshStewardship(catalog));
    await afterStoring(updateSearchIndex(catalog));
  },
};

export const openCatalog = (dataFolder: string, ownSettings: CatalogSettings): Promise<Catalog> =>
  openStore(dataFolder, ownSettings, FOLLOWERS);
