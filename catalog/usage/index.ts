// Who reads and writes what, from the job logs.

export { explainedForScratch } from "#db/scratch.ts";
export { type AssetUsage, readAssetUsage, type UsageList, usageQuery } from "./asset-usage.ts";
export { COLUMNS_BY_PATTERN, columnsNamedBy } from "./column-usage.ts";
export {
  covers,
  expectedLogs,
  expectedProjects,
  expectLogs,
  observedProjects,
  readLogCoverage,
  readObservation,
  stopObservingOthers,
  storedJobTimes,
  unobservedProjects,
} from "./coverage.ts";
export { updateDashboards } from "./dashboards.ts";
export {
  type AssetRead,
  everyRead,
  everyUnknownRead,
  everyWrite,
  firstEvidence,
  hasUnexplainedRead,
  lastJobOf,
  untracedTemporaryReads,
} from "./history.ts";
export { assetsWithShortName, datasetPlaces } from "./places.ts";
export { computeCost, ratesIn, scanCost, slotCost, storageCost, type Work } from "./prices.ts";
export { oldestKept, pruneUsage, retractFuture } from "./prune.ts";
export {
  authorsOf,
  describeDashboard,
  type LoggedDashboard,
  mayNameReaders,
  readerPresenter,
  recentReaders,
  recentReadersOfColumn,
  topReaders,
} from "./readers.ts";
export { OF_ASSETS, withReads } from "./reads-sql.ts";
export {
  areDigestsBehind,
  MAIN_READER_DAYS,
  mainReaders,
  recentAudience,
  recentColumnReads,
  refreshDigests,
  refreshSummaries,
} from "./summaries.ts";
export {
  daysAgo,
  mostUsedAssets,
  RECENT_DAYS,
  refreshUsage,
  type UsedAsset,
  usageVersion,
} from "./totals.ts";
export type { JobPlan, JobStep } from "./writer/job-plan.ts";
export { Stage, type Temporaries } from "./writer/stage.ts";
export { storeStage, timesLogStored } from "./writer/store-stage.ts";
export { PRIVATE, TemporaryJobs, VARIABLES } from "./writer/temporary-jobs.ts";
export { countUnloggedStatements } from "./writer/unlogged-statements.ts";
