import type { z } from "zod";
import type { SourceType } from "#catalog/model/source.ts";
import { databaseSettings, name, user } from "../upstream/settings.ts";

const settings = databaseSettings("postgres", 5432, {
  database: name.meta({
    title: "Database",
    description: "A source reads one database, with all its schemas.",
  }),
  user,
});

export type PostgresSettings = z.output<z.ZodObject<typeof settings>>;

export const postgres: SourceType<typeof settings> = {
  type: "postgres",
  title: "PostgreSQL",
  summary: "Tables and views of a database, with comments, keys and sizes.",
  upstream: true,
  settings,
  open: async (given, configFolder) => (await import("./source.ts")).openPostgres(given, configFolder),
};
