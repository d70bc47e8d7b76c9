// What is stored about assets: crawled records, edits, declarations, edges, reports and the change feed.

export {
  assetById,
  assetByName,
  assetFields,
  assetOfTable,
  assetsById,
  birthOf,
  columnsOfSchema,
  crawledColumns,
  crawledFacts,
  crawledFactsOf,
  formerlyNamed,
  isOnlyDeclared,
  locationsOf,
} from "./assets.ts";
export {
  type Catalog,
  closeCatalog,
  type EditFollowers,
  inSnapshot,
  lastingStateOf,
  openingOf,
  openStore,
  stateOf,
  wake,
  wholeOf,
} from "./catalog.ts";
export {
  confirmClock,
  dataTime,
  earliestNow,
  isClockBehind,
  latestNow,
  logEnd,
  resetFutureTimestamps,
  retentionTime,
} from "./clock.ts";
export {
  afterStoring,
  awaitRecordedImport,
  commitEdits,
  commitManyEdits,
  finishStagedEdits,
  hasStagedEdits,
} from "./commit.ts";
export {
  acquireCrawlLock,
  type CrawlRun,
  failCrashedRun,
  type HeldSource,
  isCrawling,
  lastFinishedRun,
  listHeldSources,
  pruneRuns,
  replaceHeldSources,
  saveFailure,
  saveRun,
  startRun,
  tryCrawlLock,
} from "./crawl-runs.ts";
export {
  type Curated,
  columnKeyFor,
  curatedAssets,
  curatedColumns,
  deprecationOf,
  keyOfTarget,
  type Stored,
  storedValue,
  type Target,
} from "./curated-values.ts";
export { codeOf, saveTraces, tracedHashOf } from "./declarations/code.ts";
export { type DeclaredWords, mergeWords, sourceColumns, sourceDescription } from "./declarations/merge.ts";
export {
  allNodes,
  byAsset,
  DeclaredGraph,
  graphAbove,
  hasDeclarations,
  isFromPackage,
  nodesOfAsset,
  nodesOfAssets,
  nodesWhere,
  partsOfAsset,
} from "./declarations/nodes.ts";
export { storeDeclarations, storeResults, withdrawOtherDeclarations } from "./declarations/store.ts";
export {
  type DerivedEdge,
  type DerivedEdgeWithColumns,
  derivedEdgesOf,
  IS_CURRENT,
  JOINS,
  jobsSince,
  LAST_SEEN,
  usesOf,
} from "./edges/edges.ts";
export { assetsNamed, isWildcard } from "./edges/name-matching.ts";
export { identifyName, type LineageName, nameFields, nodesOfName, pruneNames } from "./edges/names.ts";
export { forgetLiterals, removeDerivation, replaceDerivations, storeDerivation } from "./edges/store.ts";
export {
  type LineageDefinition,
  lineageDefinitionOf,
  pendingTraces,
  routinesVersion,
  type Trace,
  type TraceGap,
} from "./edges/traces.ts";
export { ageJobEdges, followChanges, saveLineageTraces } from "./edges/upkeep.ts";
export {
  type Authorship,
  type Edit,
  latestEdit,
  markTablesChanged,
  recordEdit,
  requireUnchanged,
  revisionOf,
} from "./edits.ts";
export { changesAfter, feedConsumer, latestChange, markChanged, takeChanges } from "./feed.ts";
export { type AssetEvent, pruneHistory, recordSize } from "./history.ts";
export { datasetsWithName } from "./identifiers.ts";
export { assetsLabelled, followLabelRules, labelKeys, labelRulesOf } from "./labels.ts";
export { areLayersGuessed, findLayer, layerFinder, layerOf } from "./layers.ts";
export { progressOf } from "./progress.ts";
export { pruneMissing, pruneShards } from "./prune-missing.ts";
export { storeRunReport, tablesOfRun, upsertJob } from "./reports/runs.ts";
export { removeTests, storeTestResult } from "./reports/tests.ts";
export { type Rules, revisionOfRules, saveRules, sharedPartOf, storedRules } from "./rules.ts";
export type { ColumnChange } from "./schema-diff.ts";
export { physicalTablesOf, type ShardSummary, summariseShards } from "./shards.ts";
export { storageFailure } from "./storage-failure.ts";
export {
  asVersion,
  currentTerms,
  currentVersion,
  lastEditorOf,
  nextTermId,
  saveVersion,
  type TermEdit,
  type TermVersion,
  termFinder,
  termNamed,
  termNamesOf,
  termsOfAsset,
  termsPointingAt,
  versionsOf,
} from "./terms.ts";
export { Listings } from "./writer/absences.ts";
export { identifyDataset, identifyTable } from "./writer/identity.ts";
export { InventoryWriter, retireOtherSources } from "./writer/inventory-writer.ts";
export { noteOwnModification, withoutOwnModification } from "./writer/own-modifications.ts";
export { Placeholders } from "./writer/placeholders.ts";
export { contentOf, findRecord, saveRecord, setRecordStatus } from "./writer/records.ts";
export { summariseAsset } from "./writer/summarise.ts";
