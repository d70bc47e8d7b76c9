import { z } from "zod";
import type { SourceType } from "#catalog/model/source.ts";
import { databaseSettings, name, optionalDatabase, user } from "../upstream/settings.ts";

const settings = {
  ...databaseSettings("mongodb", 27_017, {
    database: optionalDatabase,
    user: user
      .optional()
      .meta({ title: "User", description: "An account that can only read, if the server asks for one." }),
  }),
  authSource: name.default("admin").meta({
    title: "Authentication database",
    description: "The database in which the account was created.",
    advanced: true,
  }),
  sampleSize: z.int().min(0).max(10_000).default(1_000).meta({
    title: "Documents sampled",
    description:
      "How many of a collection are read to find its fields. No value is stored. With 0, only validators are read.",
    advanced: true,
  }),
};

export type MongoSettings = z.output<z.ZodObject<typeof settings>>;

export const mongodb: SourceType<typeof settings> = {
  type: "mongodb",
  title: "MongoDB",
  summary: "Collections and views, with fields from their validators or a sample.",
  upstream: true,
  settings,
  open: async (given, configFolder) => (await import("./source.ts")).openMongo(given, configFolder),
};
