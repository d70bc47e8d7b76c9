import { z } from "zod";
import {
  approvalsInput,
  listWrites,
  MAX_ASSETS_PER_WRITE,
  previewWriteBack,
  writeBack,
} from "#catalog/write-back";
import { cursorParam, endpoint, limitParam, paging } from "./endpoint.ts";

export const writeBackEndpoints = [
  endpoint("get", "/write-back", {
    summary: "Preview the descriptions that would be written to the warehouse",
    query: z.object({
      name: z.string().optional(),
      limit: limitParam(100, MAX_ASSETS_PER_WRITE),
      cursor: cursorParam,
    }),
    handle: async ({ catalog, sources, query }) =>
      previewWriteBack(catalog, await sources.descriptionWriters(), query),
  }),
  endpoint("post", "/write-back", {
    summary: "Write what a preview showed for these assets",
    body: z.strictObject({ assets: approvalsInput }),
    handle: async ({ catalog, sources, body }) => ({
      results: await writeBack(catalog, await sources.descriptionWriters(), body.assets),
    }),
  }),
  endpoint("get", "/write-back/writes", {
    summary: "What was written to the warehouse and what it replaced, newest first",
    query: paging,
    handle: ({ catalog, query }) => listWrites(catalog, query),
  }),
];
