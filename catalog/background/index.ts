// Work that nobody waits for, and the wiring of the features to the store.

export { afterAllSources, afterLastSource, afterSource, fitSteps } from "./after-crawl.ts";
export { catchUp, openCatalog } from "./followers.ts";
export { LONG_TASKS, type LongTask, portalJobs } from "./jobs.ts";
export { startSending } from "./outbox/sender.ts";
export { startJobs } from "./runner.ts";
