// Work that nobody waits for, and the wiring of the features to the store.

export { afterAllSources, afterSource } from "./after-crawl.ts";
export { openCatalog } from "./followers.ts";
export { startSending } from "./outbox/sender.ts";
export { startCalling } from "./outbox/webhook-sender.ts";
export { startUpkeep } from "./upkeep.ts";
