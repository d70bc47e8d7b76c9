// What tools declare, beside what was crawled.

export { behindDashboards, sourcesWithUnseenDashboards } from "./dashboards.ts";
export { type Declarations, declaredSummary, describeDeclarations } from "./describe.ts";
export { type CoverageOf, lastListings } from "./drift/absent.ts";
export { countDrift, listDrift, pageOfDrift } from "./drift/findings.ts";
export { updateDrift } from "./drift/update.ts";
