// What each owner holds, and what it lacks.

export {
  type Coverage,
  coverageByDataset,
  coverageByDomain,
  coverageByOwner,
  coverageTrend,
  readCoverage,
  recordCoverage,
} from "./coverage.ts";
export { type EditableProfile, forEditing, lastEditsOf } from "./editable.ts";
export { canHandOver, handOver, previewHandOver } from "./hand-over.ts";
export { updateHoldings } from "./holdings.ts";
export {
  datasetsHeldBy,
  headOfQueue,
  listQueue,
  QUEUES,
  type Queue,
  type QueueItem,
  queueLengths,
} from "./queues.ts";
export { refreshStewardship, refreshStewardshipQuickly, refreshStewardshipUsage } from "./refresh.ts";
export { acceptSuggestedOwners, picksInput } from "./suggested-owners.ts";
