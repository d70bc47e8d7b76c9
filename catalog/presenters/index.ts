// Answers that are put together from several features.

export {
  type AssetDetail,
  columnsQuery,
  describeAsset,
  describeAssetInFull,
  listColumns,
  type PlainField,
  plainFieldsOf,
} from "./asset.ts";
export { type BranchImpact, readBranchImpact } from "./branch-impact.ts";
export { type EdgeEvidence, edgeQuery, readEdgeEvidence } from "./edge-evidence.ts";
export { type Card, type Exploration, explore, exploreQuery } from "./explorer/explore.ts";
export type { Row, RowLink } from "./explorer/rows.ts";
export type { Group } from "./explorer/visible-graph.ts";
export type { GlossaryAnswer } from "./glossary-answers.ts";
export { type Impact, type ImpactRow, impactCsv, impactQuery, readImpact } from "./impact.ts";
export { type RoutineNeighbours, routineNeighbours } from "./routine.ts";
export { type PresentedHit, type PresentedSearch, presentSearch } from "./search.ts";
export { listSetupSteps } from "./setup.ts";
export {
  describeOwner,
  readMyData,
  readOwner,
  readStewardship,
  resolveFilter,
  stewardshipFilter,
  stewardshipQuery,
  summariseStewardship,
} from "./stewardship.ts";
export { type CatalogMetrics, readMetrics } from "./vitals.ts";
