import { z } from "zod";
import { listRuns, listSources, requestCrawl } from "#catalog/sources";
import { listHeldSources } from "#catalog/store";
import { sliceOf } from "#catalog/util/paging.ts";
import { endpoint, paging } from "./endpoint.ts";

export const crawlEndpoints = [
  endpoint("get", "/sources", {
    summary: "List the sources, with their schedules and last crawls",
    query: paging,
    handle: ({ catalog, sources, query }) => sliceOf(listSources(catalog, sources), query),
  }),
  endpoint("get", "/held-sources", {
    summary: "List the sources that left the configuration and wait to be retired",
    query: paging,
    handle: ({ catalog, query }) => sliceOf(listHeldSources(catalog), query),
  }),
  endpoint("get", "/crawls", {
    summary: "List crawls, newest first",
    query: paging.extend({ source: z.string().optional() }),
    handle: ({ catalog, query }) => listRuns(catalog, query),
  }),
  endpoint("post", "/crawls", {
    summary: "Crawl one source, or all, now",
    body: z.strictObject({
      source: z.string().optional(),
      fullSweep: z.boolean().optional(),
      confirmMissing: z.boolean().optional(),
    }),
    status: 202,
    handle: ({ catalog, sources, body }) => ({
      queued: requestCrawl(catalog, sources, body),
    }),
  }),
];
