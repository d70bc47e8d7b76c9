// Walks of the graph of tables and columns.

export { type Affected, affectedByColumn, affectedByTable } from "./affected.ts";
export {
  type ColumnLink,
  columnKeyOf,
  linkKeyOf,
  linksOver,
  type NodeColumn,
  pathsByNode,
  Schemas,
} from "./column-links.ts";
export { hopsThrough, isWithin, overlap } from "./column-paths.ts";
export { distinctLinks, resolveColumn, walkColumn } from "./column-walk.ts";
export { type Counts, countSide } from "./counts.ts";
export { type EdgeList, edgeListQuery, listEdges } from "./edge-list.ts";
export {
  type ColumnFormulas,
  explainSqlWith,
  Formulas,
  readFormulas,
  readFormulasOf,
  type SqlExplainer,
} from "./formulas.ts";
export { countGaps, type Gaps, gapsOf, listGaps } from "./gaps.ts";
export { LineageGraph, type TableEdge } from "./graph.ts";
export { correctLayers } from "./layers.ts";
export { countDatasetFlows, type DatasetMap, type FlowDetail, mapQuery, readFlow, readMap } from "./map.ts";
export { describeNodes, type LineageNode, resolveStart } from "./nodes.ts";
export { type PartitionKey, queryLimitsOf, TIME_TYPES } from "./query-limits.ts";
export { columnParam, type Lineage, lineageQuery, MAX_NODES, readLineage, sidesOf } from "./read-lineage.ts";
export {
  uncrawledUnderViews,
  unseenUnderViews,
  viewDependencies,
  viewsWithIncompleteParents,
} from "./view-dependencies.ts";
export { gapsAlong, type Walked } from "./walk-gaps.ts";
