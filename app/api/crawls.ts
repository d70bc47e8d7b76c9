import { z } from "zod";
import { listRuns, listSources, requestCrawl } from "#catalog/sources";
import { listHeldSources } from "#catalog/store";
import { endpoint, nextCursor, pageOfAll, paging } from "./endpoint.ts";

export const crawlEndpoints = [
  endpoint({
    method: "get",
    path: "/sources",
    summary: "List the sources, with their schedules and last crawls",
    query: paging,
    handle: ({ catalog, sources, query }) => pageOfAll(query, listSources(catalog, sources)),
  }),
  endpoint({
    method: "get",
    path: "/held-sources",
    summary: "List the sources that left the configuration and wait to be retired",
    query: paging,
    handle: ({ catalog, query }) => pageOfAll(query, listHeldSources(catalog)),
  }),
  endpoint({
    method: "get",
    path: "/crawls",
    summary: "List crawls, newest first",
    query: paging.extend({ source: z.string().optional() }),
    handle({ catalog, query: { source, limit, cursor } }) {
      const items = listRuns(catalog, { source, limit, before: cursor });
      return { items, next: nextCursor(items, limit) };
    },
  }),
  endpoint({
    method: "post",
    path: "/crawls",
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
