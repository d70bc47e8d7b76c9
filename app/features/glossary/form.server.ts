import { z } from "zod";
import { splitList } from "#catalog/util/split-list.ts";

/** The fields of `TermForm`, as the catalog takes them. It checks their contents. */
export const termForm = z
  .object({
    name: z.string(),
    definition: z.string(),
    synonyms: z.string(),
    owner: z.string(),
    links: z.string(),
    dashboardTitle: z.string().trim(),
    dashboardUrl: z.string().trim(),
  })
  .transform(({ synonyms, links, dashboardTitle: title, dashboardUrl: url, ...plain }) => ({
    ...plain,
    synonyms: splitList(synonyms),
    links: splitList(links),
    dashboard: title || url ? { title: title || "Dashboard", url } : null,
  }));
