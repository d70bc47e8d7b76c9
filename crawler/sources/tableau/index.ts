import { z } from "zod";
import type { ToolSource } from "#catalog/model/source.ts";
import { allowUnencrypted } from "#catalog/util/encryption.ts";
import { httpUrl, nonEmpty, requireEncryption } from "../shared/http.ts";

const settings = {
  url: httpUrl.meta({ title: "Address", description: "The server. Its Metadata API must be enabled." }),
  site: z
    .string()
    .default("")
    .meta({ title: "Site", description: "As it appears in addresses. Leave it empty for the default site." }),
  tokenName: nonEmpty.meta({ title: "Token name", description: "The name of a personal access token." }),
  tokenSecret: nonEmpty.meta({ title: "Token secret", description: "That token's secret.", secret: true }),
  namespaces: z.record(z.string(), z.string().min(1)).default({}).meta({
    title: "Namespaces",
    description: "From a connection type, such as postgres, to its namespace.",
    advanced: true,
  }),
  allowUnencrypted,
};

export type TableauSettings = z.output<z.ZodObject<typeof settings>>;

export const source: ToolSource<typeof settings> = {
  summary: "Dashboards, and the tables that they read.",
  settings,
  async open(given) {
    requireEncryption(given, given.tokenSecret);
    return (await import("./source.ts")).openTableau(given);
  },
};
