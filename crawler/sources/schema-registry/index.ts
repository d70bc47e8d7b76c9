import { z } from "zod";
import type { SourceType } from "#catalog/model/source.ts";
import { allowUnencrypted } from "#catalog/util/encryption.ts";
import { httpUrl, requireEncryption } from "../shared/http.ts";
import { caFile, name, namespaceOf, password, patternSettings, seconds } from "../upstream/settings.ts";

const settings = {
  url: httpUrl.meta({ title: "Address", description: "Such as https://registry.example.com:8081." }),
  user: name
    .optional()
    .meta({ title: "User", description: "An account or API key, if the registry asks for one." }),
  password,
  token: z
    .string()
    .regex(/^[!-~]+$/, "must be one word of plain characters")
    .optional()
    .meta({
      title: "Token",
      description: "A bearer token, in place of a user and password.",
      secret: true,
      advanced: true,
    }),
  caFile,
  ...patternSettings({ include: "orders or shop.*", exclude: "*-changelog" }),
  namespace: namespaceOf(
    "kafka",
    "The broker as other tools know it. By default, the registry's host and port.",
  ),
  timeoutSeconds: seconds.default(15).meta({
    title: "Seconds for a request",
    description: "The deadline of each request, with its retries.",
    advanced: true,
  }),
  allowUnencrypted,
};

export type RegistrySettings = z.output<z.ZodObject<typeof settings>>;

export const schemaRegistry: SourceType<typeof settings> = {
  type: "schema-registry",
  title: "Schema Registry",
  summary: "Kafka events, from their Avro and JSON schemas.",
  upstream: true,
  settings,
  async open(given, configFolder) {
    requireEncryption(given, given.token ?? given.password);
    return (await import("./source.ts")).openRegistry(given, configFolder);
  },
};
