import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { fullName } from "#catalog/model/names.ts";
import { analyseSql } from "#crawler/sql/analyse.ts";

const fixture = (...path) => join(import.meta.dirname, "fixtures", ...path);
const readYaml = (...path) => parse(readFileSync(fixture(...path), "utf8"));

const schemas = new Map(
  Object.entries(readYaml("schemas.yaml")).map(([name, types]) => [
    name,
    Object.entries(types).map(([path, type]) =>
      type.endsWith("[]") ? { path, type: type.slice(0, -2), mode: "repeated" } : { path, type },
    ),
  ]),
);

export const lineageCases = readdirSync(fixture("lineage")).flatMap((file) =>
  Object.entries(readYaml("lineage", file)).map(([title, expected]) => ({ title, ...expected })),
);

/** Analyses against the fixtures' schemas. */
export const analyse = (sql, options = {}) =>
  analyseSql(sql, {
    defaultProject: "ferry",
    defaultDataset: "ops",
    columnsOf: (table) => schemas.get(fullName(table)),
    ...options,
  });

export const shortName = (table) => fullName(table).replace(/^ferry\.(ops\.)?/, "");
export const shortColumn = ({ table, path }) => `${shortName(table)}.${path}`;
export const tableList = (tables) => tables.map(shortName).sort().join(" ");
export const columnList = (columns) => columns.map(shortColumn).sort().join(" ");
