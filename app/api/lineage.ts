import { lineageQuery, readLineage } from "#catalog/lineage/read-lineage.ts";
import { endpoint } from "./endpoint.ts";

export const lineageEndpoints = [
  endpoint({
    method: "get",
    path: "/assets/{name}/lineage",
    summary: "What an asset or one of its columns comes from, and what is made from it",
    query: lineageQuery,
    handle: ({ catalog, caller, params, query }) => readLineage(catalog, caller, params.name, query),
  }),
];
