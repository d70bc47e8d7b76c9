import { resolve } from "node:path";
import type { SourceType } from "#catalog/model/source.ts";
import { settings } from "./settings.ts";

export const bigquery = {
  type: "bigquery",
  title: "BigQuery",
  summary: "Datasets, tables and the job log of Google Cloud projects.",
  settings,
  async open(given, configFolder) {
    const { BigQuerySource } = await import("./source.ts");
    return new BigQuerySource({ ...given, keyFile: given.keyFile && resolve(configFolder, given.keyFile) });
  },
  async openRemover(given, keyFile) {
    const { openRemover } = await import("./removal/remover.ts");
    return openRemover({ ...given, keyFile });
  },
} satisfies SourceType<typeof settings>;
