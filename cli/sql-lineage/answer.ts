import { fullName } from "#catalog/model/names.ts";
import { SQL_DIALECTS, type SqlDialect } from "#catalog/model/systems.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { checkJsonLimits } from "#catalog/util/json-limits.ts";
import { columnsOf } from "#crawler/sources/bigquery/columns.ts";
import { isObject, type JsonObject, text } from "#crawler/sources/shared/json.ts";
import { analyseSql } from "#crawler/sql/analyse.ts";
import type { AnalysisOptions, Gap, OutputColumn, SqlAnalysis } from "#crawler/sql/analysis.ts";
import { columnName, describeError } from "./describe.ts";

interface LineResult {
  id: unknown;
  reads?: string[];
  writes?: string[];
  columns?: Record<string, string[]>;
  gaps?: Gap[];
  error?: string;
}

/** For one text or one line: enough for the longest SQL that is analysed, with its tables' schemas. */
export const MAX_CHARACTERS = 16_000_000;

const WITHOUT_COLUMNS = ["other", "alter", "drop"];

export function answerLine(line: string, lineNumber: number, defaults: AnalysisOptions): LineResult {
  let id: unknown = null;
  try {
    const request = parseRequest(line);
    if (request.id instanceof Object) throw new HeliosError("invalid", "id must be text or a number.");
    id = request.id ?? null;
    return { id, ...answer(request, defaults) };
  } catch (error) {
    if (!(error instanceof HeliosError)) throw error;
    return { id, error: `Input line ${lineNumber}: ${error.message}` };
  }
}

function parseRequest(line: string): JsonObject {
  checkJsonLimits("It", Buffer.from(line), MAX_CHARACTERS);
  try {
    const request: unknown = JSON.parse(line);
    if (isObject(request)) return request;
  } catch {
    // Reported below, as is JSON of another kind.
  }
  throw new HeliosError("invalid", "Each line must hold one whole JSON object, in UTF-8.");
}

function answer(request: JsonObject, defaults: AnalysisOptions): Omit<LineResult, "id"> {
  if (typeof request.sql !== "string") throw new HeliosError("invalid", "sql must be text.");
  const schemas = schemasOf(request.schemas ?? {});
  const analysis = analyseSql(request.sql, {
    dialect: dialectOf(request) ?? defaults.dialect,
    defaultProject: optionalText(request, "defaultProject") ?? defaults.defaultProject,
    defaultDataset: optionalText(request, "defaultDataset") ?? defaults.defaultDataset,
    columnsOf: schemas.size > 0 ? (table) => schemas.get(fullName(table)) : undefined,
    lineageOnly: true,
  });
  const { reads, writes, gaps, errors } = analysis;
  // With a prototype, V8 would make a hidden class for every new column name.
  const columns: Record<string, string[]> = Object.create(null);
  for (const { path, sources } of finalColumns(analysis)) columns[path] = sources.map(columnName).sort();
  return {
    reads: reads.map(fullName).sort(),
    writes: writes.map(fullName).sort(),
    columns,
    gaps: gaps.length > 0 ? gaps : undefined,
    error: errors[0] && describeError(errors[0]),
  };
}

function optionalText(request: JsonObject, key: string): string | undefined {
  if (typeof (request[key] ?? "") !== "string") throw new HeliosError("invalid", `${key} must be text.`);
  return text(request[key]);
}

function dialectOf(request: JsonObject): SqlDialect | undefined {
  const name = optionalText(request, "dialect");
  const dialect = SQL_DIALECTS.find((known) => known === name);
  if (name && !dialect)
    throw new HeliosError("invalid", `dialect must be one of ${SQL_DIALECTS.join(", ")}.`);
  return dialect;
}

function schemasOf(schemas: unknown) {
  if (!isObject(schemas) || !Object.values(schemas).every(Array.isArray)) {
    throw new HeliosError("invalid", "schemas must map each table's full name to a list of its fields.");
  }
  return new Map(Object.entries(schemas).map(([name, fields]) => [name, columnsOf({ fields })]));
}

/** Those of the last query or write. A struct's sources include those of its fields, which are left out. */
export function finalColumns({ statements }: SqlAnalysis): OutputColumn[] {
  const outermost: OutputColumn[] = [];
  for (const column of statements.findLast(({ kind }) => !WITHOUT_COLUMNS.includes(kind))?.columns ?? []) {
    const previous = outermost.at(-1);
    if (!previous || !column.path.startsWith(`${previous.path}.`)) outermost.push(column);
  }
  return outermost;
}
