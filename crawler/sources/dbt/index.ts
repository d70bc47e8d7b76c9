import { z } from "zod";
import type { ToolSource } from "#catalog/model/source.ts";
import { allowUnencrypted } from "#catalog/util/encryption.ts";
import { httpUrl, nonEmpty, requireEncryption } from "../shared/http.ts";

const settings = {
  path: nonEmpty.optional().meta({
    title: "Folder",
    description: "The folder that holds manifest.json. Give this or an address.",
    path: true,
  }),
  url: httpUrl
    .optional()
    .meta({ title: "Address", description: "The address of the folder that holds manifest.json." }),
  token: nonEmpty
    .optional()
    .meta({ title: "Token", description: "Sent to the address as a bearer token.", secret: true }),
  namespace: nonEmpty.optional().meta({
    title: "Namespace",
    description: "The warehouse, such as postgres://db.example.com:5432. BigQuery needs none.",
    advanced: true,
  }),
  unmanaged: z.array(z.string().min(1)).default([]).meta({
    title: "Shared datasets",
    description: "Patterns of datasets in which an undeclared table is no drift.",
    advanced: true,
  }),
  runUrl: httpUrl.optional().meta({
    title: "Link to a run",
    description: "Where failures link. `{invocation_id}` and the keys of dbt's `metadata.env` are filled in.",
    advanced: true,
  }),
  allowUnencrypted,
};

export type DbtSettings = z.output<z.ZodObject<typeof settings>>;

export const source: ToolSource<typeof settings> = {
  summary: "Models, tests, owners and lineage from a project's artifacts.",
  settings,
  async open(given, configFolder) {
    // The query of a signed address is a secret too.
    requireEncryption(given, given.token ?? URL.parse(given.url ?? "")?.search);
    return (await import("./source.ts")).openDbt(given, configFolder);
  },
};
