import type { z } from "zod";
import type { SourceType } from "#catalog/model/source.ts";
import { databaseSettings, optionalDatabase, user } from "../upstream/settings.ts";

const settings = databaseSettings("mysql", 3306, { database: optionalDatabase, user });

export type MysqlSettings = z.output<z.ZodObject<typeof settings>>;

export const mysql: SourceType<typeof settings> = {
  type: "mysql",
  title: "MySQL or MariaDB",
  summary: "Tables and views of a server's databases, with comments, keys and sizes.",
  upstream: true,
  settings,
  open: async (given, configFolder) => (await import("./source.ts")).openMysql(given, configFolder),
};
