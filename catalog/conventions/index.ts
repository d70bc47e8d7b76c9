// Checks of a warehouse's layers and names.

export {
  conventionFindingsQuery,
  listConventionFindings,
  summariseConventions,
  waiveFinding,
  waiverInput,
} from "./findings.ts";
export { updateConventions } from "./update.ts";
