import type { Declaration } from "#catalog/model/declared.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { type JsonObject, nonEmpty, object, objects, text } from "../shared/json.ts";
import type { TableauSettings } from "./index.ts";
import { tableOf, tablesInCustomSql } from "./tables.ts";

const TABLE = "name schema fullName connectionType database { name connectionType }";
const COMMON = `id luid name description projectName vizportalUrlId owner { username email } tags { name }
  upstreamTables { ${TABLE} }`;

export const CONTENT_FIELDS = {
  workbooksConnection: `${COMMON} upstreamDatasources { id } dashboards { name } sheets { name }`,
  publishedDatasourcesConnection: `${COMMON} upstreamDatasources { id }`,
  customSQLTablesConnection: `id query connectionType database { name connectionType } tables { ${TABLE} }
    downstreamWorkbooks { id } downstreamDatasources { id }`,
};

export interface TableauContent {
  type: "workbook" | "datasource";
  item: JsonObject;
}

/** Custom SQL by the id of each workbook and data source that stands on it. */
export function sqlByReader(customSql: JsonObject[]): Map<unknown, JsonObject[]> {
  const readersOf = (sql: JsonObject) => [
    ...objects(sql.downstreamWorkbooks),
    ...objects(sql.downstreamDatasources),
  ];
  return groupBy(customSql.flatMap((sql) => readersOf(sql).map(({ id }) => [id, sql] as const)));
}

/** A dot would read as one more level of the name, a closing star as a wildcard. */
const namePart = (name: unknown) => text(name)?.replace(/[.*]/g, " ").replace(/\s+/g, " ").trim();

const projectOf = ({ projectName }: JsonObject) => namePart(projectName) || "Personal space";

/** Projects in different places may share a name, and so may their contents. The oldest keeps the plain name. */
export function shortNamesOf(contents: TableauContent[]): Map<TableauContent, string> {
  const taken = new Set<string>();
  const oldestFirst = contents.toSorted(
    (a, b) => Number(a.item.vizportalUrlId) - Number(b.item.vizportalUrlId),
  );
  return new Map(
    oldestFirst.map((content) => {
      const { name, vizportalUrlId, id } = content.item;
      const plain = `${namePart(name) || id}${content.type === "datasource" ? " (data source)" : ""}`;
      const place = `${projectOf(content.item)}.${plain}`;
      const shortName = taken.has(place) ? `${plain} (${vizportalUrlId ?? id})` : plain;
      taken.add(place);
      return [content, shortName];
    }),
  );
}

export function declarationOf(
  { type, item }: TableauContent,
  shortName: string,
  customSql: JsonObject[],
  { url, site, namespaces }: TableauSettings,
): Declaration {
  const names = (list: unknown) => objects(list).flatMap(({ name }) => text(name) ?? []);
  const { email, username } = object(item.owner);
  const tables = [item.upstreamTables, ...customSql.map(({ tables }) => tables)].flatMap(objects);
  const queries = [...new Set(customSql.flatMap(({ query }) => text(query) ?? []))].sort();
  const project = projectOf(item);
  const ref = {
    namespace: `tableau://${new URL(url).host}`,
    project: site || "tableau",
    dataset: project,
    table: shortName,
  };
  const page = text(item.vizportalUrlId);
  return {
    node: {
      key: String(item.id),
      tool: "tableau",
      resourceType: type,
      name: text(item.name) ?? shortName,
      project,
      relation: { ref, kind: "dashboard" },
      description: text(item.description),
      owners: [text(email) ?? text(username) ?? []].flat(),
      tags: names(item.tags),
      parents: objects(item.upstreamDatasources).map(({ id }) => String(id)),
      parentTables: [
        ...tables.flatMap((table) => tableOf(table, namespaces) ?? []),
        ...customSql.flatMap(tablesInCustomSql),
      ],
      parts: nonEmpty([...new Set([...names(item.dashboards), ...names(item.sheets)])]),
      dashboardId: text(item.luid)?.toLowerCase(),
      columns: [],
      tests: [],
      url:
        page && `${url}/#${site && `/site/${encodeURIComponent(site)}`}/${type}s/${encodeURIComponent(page)}`,
    },
    code: queries.length > 0 ? { raw: queries.join(";\n\n") } : undefined,
  };
}
