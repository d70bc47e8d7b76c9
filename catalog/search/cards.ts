import { textOfMarkdown } from "#catalog/util/markdown-text.ts";
import { memoize } from "#catalog/util/memoize.ts";
import { labelTexts, type SearchDocument } from "./documents.ts";

export const plainTextOf = memoize(textOfMarkdown);

/** What a result shows. The index stores it, which is several times quicker than assembling profiles. */
export function cardOf({ asset, texts, sheets }: SearchDocument) {
  const { id, name, kind, status, project, dataset, shortName, layer, owners, tags, certified } = asset;
  const { namespace, modifiedAt, rowCount, shardCount } = asset;
  return {
    summary: {
      ...{ id, name, kind, status, project, dataset, shortName, layer, owners, tags, certified },
      ...{ namespace, modifiedAt, rowCount, shardCount },
    },
    datasetId: asset.datasetId,
    isDeprecated: asset.deprecation !== null,
    description: asset.description && plainTextOf(asset.description),
    title: asset.title,
    terms: asset.terms,
    sheets: sheets.length > 0 ? sheets : undefined,
    shardYears: texts.shardYears,
    labels: labelTexts(asset),
  };
}

export type ResultCard = ReturnType<typeof cardOf>;
