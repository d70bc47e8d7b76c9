import { z } from "zod";
import { BIGQUERY } from "#catalog/model/names.ts";
import type { ToolSource } from "#catalog/model/source.ts";
import { allowUnencrypted } from "#catalog/util/encryption.ts";
import { httpUrl, requireEncryption } from "../shared/http.ts";

const settings = {
  url: httpUrl.meta({ title: "Address", description: "The webserver, or a Dagster+ deployment." }),
  token: z.string().min(1).optional().meta({
    title: "Token",
    description: "A Dagster+ user token, or the bearer token of a proxy.",
    secret: true,
  }),
  namespace: z.string().min(1).default(BIGQUERY).meta({
    title: "Namespace",
    description: "Where the tables are, as OpenLineage spells it.",
    advanced: true,
  }),
  project: z.string().min(1).optional().meta({
    title: "Project",
    description: "The project or database of a table that is named as dataset.table.",
  }),
  keysAreTables: z.boolean().default(false).meta({
    title: "Keys are tables",
    description: "Take the last two parts of an asset's key for its dataset and table, where it names none.",
    advanced: true,
  }),
  allowUnencrypted,
};

export type DagsterSettings = z.output<z.ZodObject<typeof settings>>;

export const source: ToolSource<typeof settings> = {
  summary: "Assets, their owners and their runs.",
  settings,
  async open(given) {
    requireEncryption(given, given.token);
    return (await import("./source.ts")).openDagster(given);
  },
};
