import { listCostAdvice, readSpend } from "#catalog/cost";
import { endpoint, paging } from "./endpoint.ts";

export const costEndpoints = [
  endpoint("get", "/cost", {
    summary: "Bytes billed each day against the limit, and the caller's own share",
    handle: ({ catalog }) => readSpend(catalog),
  }),
  endpoint("get", "/cost/advice", {
    summary: "Tables that would be cheaper to query if partitioned, clustered, filtered or merged",
    query: paging,
    handle: ({ catalog, query }) => listCostAdvice(catalog, query),
  }),
];
