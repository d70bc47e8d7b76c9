import { z } from "zod";
import { BIGQUERY } from "#catalog/model/names.ts";
import type { SourceType } from "#catalog/model/source.ts";
import { httpUrl } from "../http.ts";

const settings = {
  url: httpUrl,
  token: z.string().min(1).optional(),
  namespace: z.string().min(1).default(BIGQUERY),
  project: z.string().min(1).optional(),
  keysAreTables: z.boolean().default(false),
};

export type DagsterSettings = z.output<z.ZodObject<typeof settings>>;

export const dagster: SourceType<typeof settings> = {
  type: "dagster",
  settings,
  open: async (given) => (await import("./source.ts")).openDagster(given),
};
