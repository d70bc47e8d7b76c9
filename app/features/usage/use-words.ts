import { usageWordsOf } from "#catalog/model/fact-labels.ts";
import { useAssetPage } from "../asset/asset-data.ts";

export const useUsageWords = () => usageWordsOf(useAssetPage().asset.kind);
