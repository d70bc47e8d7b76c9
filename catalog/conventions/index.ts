// Checks of a warehouse's layers and names.

export { findingsQuery, listFindings, summariseConventions, waiveFinding, waiverInput } from "./findings.ts";
export { updateConventions } from "./update.ts";
