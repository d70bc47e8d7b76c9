import { z } from "zod";
import { listRuns } from "#catalog/crawls/runs.ts";
import { listSources, requestCrawl } from "#catalog/crawls/sources.ts";
import { cursorParam, endpoint, limitParam, nextCursor } from "./endpoint.ts";

export const crawlEndpoints = [
  endpoint({
    method: "get",
    path: "/sources",
    summary: "List the sources, with their schedules and last crawls",
    handle: ({ catalog, caller, sources }) => ({ items: listSources(catalog, caller, sources) }),
  }),
  endpoint({
    method: "get",
    path: "/crawls",
    summary: "List crawls, newest first",
    query: z.object({ source: z.string().optional(), limit: limitParam(50, 500), cursor: cursorParam }),
    handle({ catalog, caller, query: { source, limit, cursor } }) {
      const items = listRuns(catalog, caller, { source, limit, before: cursor });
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
    handle: ({ catalog, caller, sources, body }) => ({
      queued: requestCrawl(catalog, caller, sources, body),
    }),
  }),
];
