// Descriptions and sensitivity that flow along lineage.

export {
  type AnnotatedColumn,
  annotatedColumns,
  type DescribedColumn,
  describedColumns,
  type Origin,
} from "./columns.ts";
export { decideFindings, findingDecisionInput } from "./decide.ts";
export { type FindingsQuery, findingsQuery, listFindings } from "./findings.ts";
export { markInheritorsChanged } from "./restricted-origins.ts";
export type { FindingKind } from "./store.ts";
export { isPropagating, propagateEdits, updatePropagation } from "./update.ts";
