import { z } from "zod";
import type { SourceType } from "#catalog/model/source.ts";
import { httpUrl } from "../http.ts";

const settings = {
  path: z.string().min(1).optional(),
  url: httpUrl.optional(),
  token: z.string().min(1).optional(),
  namespace: z.string().min(1).optional(),
  unmanaged: z.array(z.string().min(1)).default([]),
};

export type DbtSettings = z.output<z.ZodObject<typeof settings>>;

export const dbt: SourceType<typeof settings> = {
  type: "dbt",
  settings,
  open: async (given, configFolder) => (await import("./source.ts")).openDbt(given, configFolder),
};
