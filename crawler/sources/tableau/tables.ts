import { BIGQUERY, splitName, type TableRef } from "#catalog/model/names.ts";
import { analyseSql } from "../../sql/analyse.ts";
import { type JsonObject, object, text } from "../shared/json.ts";

/** Files have no place in a warehouse. */
const FILES =
  /^(excel|textscan|hyper|dataengine|cloudfile|google-sheets|webdata|ogr|semistructpassivestore|pdf)/;

type Namespaces = Record<string, string>;

const typeOf = ({ connectionType, database }: JsonObject) =>
  text(connectionType) ?? text(object(database).connectionType);

/** Tableau spells a full name `[project.dataset].[table]` for BigQuery, and `[schema].[table]` for most others. */
export function tableOf(table: JsonObject, namespaces: Namespaces): TableRef | undefined {
  const database = object(table.database);
  const type = typeOf(table);
  if (!type || FILES.test(type)) return undefined;
  const namespace = namespaces[type] ?? type;
  const ref = splitName(namespace, (text(table.fullName) ?? text(table.name) ?? "").replace(/[[\]`"]/g, ""));
  if (!ref.table) return undefined;
  const dataset = ref.dataset || text(table.schema);
  const project = ref.project || (text(database.name) ?? "");
  // MySQL has no level between the database and its tables.
  return dataset ? { ...ref, project, dataset } : { ...ref, project: "", dataset: project };
}

/**
 * A token without the right to view a table or custom SQL gets it with no name or text. This gives the namespace
 * that such a one may be in, and BigQuery's where even that is hidden.
 */
export function hiddenIn(table: JsonObject, namespaces: Namespaces): string | undefined {
  const type = typeOf(table) ?? BIGQUERY;
  if (FILES.test(type) || text(table.query)) return undefined;
  const namespace = namespaces[type] ?? type;
  const ref = tableOf(table, namespaces);
  return ref && (namespace !== BIGQUERY || ref.project) ? undefined : namespace;
}

/** Tableau's own reading of custom SQL often misses tables, so BigQuery's is analysed here as well. */
export function tablesInCustomSql(customSql: JsonObject): TableRef[] {
  const { query, database } = customSql;
  if (typeOf(customSql) !== BIGQUERY) return [];
  // Tableau doubles the signs of comparison, to tell them from a parameter's brackets.
  const sql = (text(query) ?? "")
    .replace(/<\[?Parameters\]?\.[^<>]*>/g, "NULL")
    .replaceAll("<<", "<")
    .replaceAll(">>", ">");
  return analyseSql(sql, { defaultProject: text(object(database).name), lineageOnly: true })
    .reads.filter(({ dataset }) => dataset !== "")
    .map(({ project, dataset, table }) => ({ namespace: BIGQUERY, project, dataset, table }));
}
