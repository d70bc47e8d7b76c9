import { resolve } from "node:path";
import { z } from "zod";
import { BIGQUERY } from "#catalog/model/names.ts";
import type { ToolSource } from "#catalog/model/source.ts";
import { diagnoseFolder, readFolder } from "./read-folder.ts";

const name = z.string().min(1);

const settings = {
  path: name.meta({
    title: "Folder",
    description: "The folder that holds the validation results.",
    path: true,
  }),
  namespace: name.default(BIGQUERY).meta({
    title: "Namespace",
    description: "Where the tables are, as OpenLineage spells it.",
    advanced: true,
  }),
  project: name.optional().meta({ title: "Project", description: "For results that name none." }),
  dataset: name.optional().meta({ title: "Dataset", description: "For results that name none." }),
  tables: z.record(z.string(), name).default({}).meta({
    title: "Tables",
    description: "From a suite's or data asset's name to the full name of its table.",
    advanced: true,
  }),
};

export const source: ToolSource<typeof settings> = {
  summary: "Results of data tests, from a folder of validations.",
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
