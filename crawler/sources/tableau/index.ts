import { z } from "zod";
import type { SourceType } from "#catalog/model/source.ts";
import { httpUrl } from "../http.ts";

const settings = {
  url: httpUrl,
  site: z.string().default(""),
  tokenName: z.string().min(1),
  tokenSecret: z.string().min(1),
  namespaces: z.record(z.string(), z.string().min(1)).default({}),
};

export type TableauSettings = z.output<z.ZodObject<typeof settings>>;

export const tableau: SourceType<typeof settings> = {
  type: "tableau",
  settings,
  open: async (given) => (await import("./source.ts")).openTableau(given),
};
