import { edgeQuery, readEvidence } from "#catalog/lineage/evidence.ts";
import { explore, exploreQuery } from "#catalog/lineage/explorer/explore.ts";
import { listGaps } from "#catalog/lineage/gaps.ts";
import { impactCsv, impactQuery, readImpact } from "#catalog/lineage/impact.ts";
import { mapQuery, readFlow, readMap } from "#catalog/lineage/map.ts";
import { lineageQuery, readLineage } from "#catalog/lineage/read-lineage.ts";
import { BYTE_ORDER_MARK } from "#catalog/model/csv.ts";
import { endpoint } from "./endpoint.ts";

export const lineageEndpoints = [
  endpoint({
    method: "get",
    path: "/assets/{name}/lineage",
    summary: "What an asset or one of its columns comes from, and what is made from it",
    query: lineageQuery,
    handle: ({ catalog, caller, params, query }) => readLineage(catalog, caller, params.name, query),
  }),
  endpoint({
    method: "get",
    path: "/assets/{name}/lineage/graph",
    summary: "The cards, groups and links that the portal's graph draws",
    query: exploreQuery,
    handle: ({ catalog, caller, params, query }) => explore(catalog, caller, params.name, query),
  }),
  endpoint({
    method: "get",
    path: "/assets/{name}/impact",
    summary: "What a change to an asset or column would reach, with owners and recent readers",
    query: impactQuery,
    handle: ({ catalog, caller, params, query }) => readImpact(catalog, caller, params.name, query),
  }),
  endpoint({
    method: "get",
    path: "/assets/{name}/impact.csv",
    summary: "The whole impact analysis as CSV",
    query: impactQuery.pick({ column: true }),
    handle: ({ catalog, caller, params, query, response }) => {
      const csv = impactCsv(catalog, caller, params.name, query.column);
      const subject = [params.name, query.column].filter(Boolean).join(".");
      response.attachment(`impact-${subject.replace(/[^\w.-]/g, "")}.csv`).send(BYTE_ORDER_MARK + csv);
    },
  }),
  endpoint({
    method: "get",
    path: "/lineage/evidence",
    summary: "The definitions and jobs behind the edge between two nodes, given by id",
    query: edgeQuery,
    handle: ({ catalog, caller, query }) => readEvidence(catalog, caller, query),
  }),
  endpoint({
    method: "get",
    path: "/lineage/map",
    summary: "How data moves between datasets",
    query: mapQuery,
    handle: ({ catalog, caller, query }) => readMap(catalog, caller, query),
  }),
  endpoint({
    method: "get",
    path: "/lineage/flow",
    summary: "The edges between the tables of two datasets, given by id",
    query: edgeQuery,
    handle: ({ catalog, caller, query }) => readFlow(catalog, caller, query),
  }),
  endpoint({
    method: "get",
    path: "/lineage/gaps",
    summary: "The views whose parents may be incomplete",
    handle: ({ catalog, caller }) => listGaps(catalog, caller),
  }),
];
