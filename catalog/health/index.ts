// Freshness, volume, tests, runs and their alerts.

export { alertQuery, type ListedAlert, listAlerts } from "./alerts/list.ts";
export { reconcile } from "./alerts/reconcile.ts";
export {
  type AssetTrouble,
  type NodeTrouble,
  troubleOfAsset,
  troubleOfNodes,
  worstAlertFinder,
} from "./alerts/trouble.ts";
export { type Health, readHealth, type SignalState, summariseHealth } from "./centre.ts";
export type { WatchedSource } from "./checks/crawls.ts";
export { checkTests } from "./checks/tests.ts";
export { evaluateHealth, reviewReports } from "./evaluate.ts";
export { receiveEvent, receiveEvents, receiveValidation, SENDER_ROLE } from "./events/receive.ts";
export { isMonitored } from "./monitored.ts";
export { listPipelines, type PipelineJob, pipelineQuery, pipelinesBrokenBy } from "./pipelines.ts";
export { pruneHealth } from "./prune.ts";
export { type Quality, readQuality } from "./quality.ts";
