import { resolve } from "node:path";
import { z } from "zod";
import { BIGQUERY } from "#catalog/model/names.ts";
import type { SourceType } from "#catalog/model/source.ts";
import { diagnoseFolder, readFolder } from "./read-folder.ts";

const name = z.string().min(1);

const settings = {
  path: name,
  namespace: name.default(BIGQUERY),
  project: name.optional(),
  dataset: name.optional(),
  tables: z.record(z.string(), name).default({}),
};

export const greatExpectations: SourceType<typeof settings> = {
  type: "great-expectations",
  settings,
  async open({ path, ...mapping }, configFolder) {
    const folder = resolve(configFolder, path);
    return {
      covers: () => false,
      inventory: () => readFolder(folder, mapping),
      diagnose: () => diagnoseFolder(folder, mapping),
    };
  },
};
