// Descriptions written back to the warehouse.

export { approvalsInput, listWrites, MAX_ASSETS_PER_WRITE, requireWriters, writeBack } from "./apply.ts";
export { fingerprintOf } from "./plan.ts";
export { type PendingAsset, previewWriteBack } from "./preview.ts";
