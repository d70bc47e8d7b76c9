import {
  edgeListQuery,
  lineageQuery,
  listEdges,
  listGaps,
  mapQuery,
  readFlow,
  readLineage,
  readMap,
} from "#catalog/lineage";
import { branchInput } from "#catalog/model/branch.ts";
import {
  edgeQuery,
  explore,
  exploreQuery,
  impactCsv,
  impactQuery,
  readBranchImpact,
  readEdgeEvidence,
  readImpact,
} from "#catalog/presenters";
import { BYTE_ORDER_MARK } from "#catalog/util/csv.ts";
import { MEGABYTE } from "../server/limits.ts";
import { endpoint, paging } from "./endpoint.ts";

export const lineageEndpoints = [
  endpoint("get", "/assets/{name}/lineage", {
    summary: "What an asset or one of its columns comes from, and what is made from it",
    query: lineageQuery,
    handle: ({ catalog, params, query }) => readLineage(catalog, params.name, query),
  }),
  endpoint("get", "/assets/{name}/lineage/edges", {
    summary: "List the edges to the end of every branch, nearest first",
    query: edgeListQuery.extend(paging.shape),
    handle: ({ catalog, params, query }) => listEdges(catalog, params.name, query),
  }),
  endpoint("get", "/assets/{name}/lineage/graph", {
    summary: "The cards, groups and links that the portal's graph draws",
    query: exploreQuery,
    handle: ({ catalog, params, query }) => explore(catalog, params.name, query),
  }),
  endpoint("get", "/assets/{name}/impact", {
    summary:
      "List an asset and what a change to it or to a column would reach, with owners and recent readers",
    query: impactQuery.extend(paging.shape),
    handle: ({ catalog, params, query }) => readImpact(catalog, params.name, query),
  }),
  endpoint("get", "/assets/{name}/impact.csv", {
    summary: "The whole impact analysis as CSV",
    download: ["text/csv"],
    query: impactQuery.pick({ column: true }),
    handle: ({ catalog, params, query, response }) => {
      const csv = impactCsv(catalog, params.name, query.column);
      const subject = [params.name, query.column].filter(Boolean).join(".");
      response.attachment(`impact-${subject.replace(/[^\w.-]/g, "")}.csv`).send(BYTE_ORDER_MARK + csv);
    },
  }),
  endpoint("post", "/impact/branch", {
    summary: "Compare a branch's dbt models with the catalog, and say what it would break. Stores nothing",
    body: branchInput,
    maxBytes: 16 * MEGABYTE,
    role: "viewer",
    handle: ({ catalog, body }) => readBranchImpact(catalog, body),
  }),
  endpoint("get", "/lineage/evidence", {
    summary: "The definitions and jobs behind the edge between two nodes, given by id",
    query: edgeQuery,
    handle: ({ catalog, query }) => readEdgeEvidence(catalog, query),
  }),
  endpoint("get", "/lineage/map", {
    summary: "How data moves between datasets",
    query: mapQuery,
    handle: ({ catalog, query }) => readMap(catalog, query),
  }),
  endpoint("get", "/lineage/flow", {
    summary: "List the edges between the tables of two datasets, given by id",
    query: edgeQuery.extend(paging.shape),
    handle: ({ catalog, query }) => readFlow(catalog, query, query),
  }),
  endpoint("get", "/lineage/gaps", {
    summary: "List the views whose parents may be incomplete",
    query: paging,
    handle: ({ catalog, query }) => listGaps(catalog, query),
  }),
];
