import { z } from "zod";
import { mostUsedAssets, readAssetUsage, readObservation, usageQuery } from "#catalog/usage";
import { endpoint, limitParam } from "./endpoint.ts";

export const usageEndpoints = [
  endpoint("get", "/assets/{name}/usage", {
    summary: "An asset's reads, readers, used columns, joins, common queries and writers",
    query: usageQuery,
    handle: ({ catalog, params, query }) => readAssetUsage(catalog, params.name, query),
  }),
  endpoint("get", "/usage/most-used", {
    summary: "List the assets with the most readers in the last 30 days",
    query: z.object({ limit: limitParam(20, 1000) }),
    handle: ({ catalog, query }) => ({ items: mostUsedAssets(catalog, query) }),
  }),
  endpoint("get", "/usage/coverage", {
    summary: "The projects whose job logs are observed, and the times for which each log is complete",
    handle: ({ catalog }) => readObservation(catalog),
  }),
];
