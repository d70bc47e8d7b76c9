// The search index, and its answers.

export { servingIndex } from "./embedded/tables.ts";
export {
  buildIndexAhead,
  indexAhead,
  indexBacklog,
  indexNewestChanges,
  isIndexBehind,
  updateEmbeddedIndex,
} from "./embedded/update.ts";
export { DEEPEST_RESULT } from "./engine.ts";
export type { Highlighted } from "./highlight.ts";
export type { Hit } from "./hits.ts";
export type { FacetCount, Facets } from "./query/facets.ts";
export { type SearchResult, search, searchDatasets, searchInput } from "./search.ts";
export { DAYS_KEPT, dismissUnansweredSearch, listUnansweredSearches, noteSearch } from "./unanswered.ts";
export { searchJobs, updateAssetVectors, updateSearchIndex } from "./update-index.ts";
