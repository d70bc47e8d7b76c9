// Work that nobody waits for, and the wiring of the features to the store.

export { openCatalog } from "./followers.ts";
export { startSending } from "./outbox/sender.ts";
export { startCalling } from "./outbox/webhook-sender.ts";
export { applyRetention, daysSinceRetention } from "./retention.ts";
export { startUpkeep } from "./upkeep.ts";
