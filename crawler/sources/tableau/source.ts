import type { Problem } from "#catalog/model/crawl.ts";
import { BIGQUERY } from "#catalog/model/names.ts";
import type { Source } from "#catalog/model/source.ts";
import { countOf } from "#catalog/util/format.ts";
import type { CallOptions } from "../shared/http.ts";
import { type JsonObject, objects } from "../shared/json.ts";
import { TableauApi } from "./api.ts";
import { CONTENT_FIELDS, declarationOf, shortNamesOf, sqlByReader, type TableauContent } from "./content.ts";
import type { TableauSettings } from "./index.ts";
import { hiddenIn } from "./tables.ts";

const SUBJECT = "Metadata API";
const ADVICE = "Use the token of a site administrator.";

async function readSite(api: TableauApi, { namespaces }: TableauSettings) {
  const list = (connection: keyof typeof CONTENT_FIELDS) => api.list(connection, CONTENT_FIELDS[connection]);
  const workbooks = await list("workbooksConnection");
  const datasources = await list("publishedDatasourcesConnection");
  const customSql = await list("customSQLTablesConnection");
  const contents = [
    ...workbooks.nodes.map((item): TableauContent => ({ type: "workbook", item })),
    ...datasources.nodes.map((item): TableauContent => ({ type: "datasource", item })),
  ];
  const sqlOf = sqlByReader(customSql.nodes);
  const listed = new Set(datasources.nodes.map(({ id }) => id));

  /** For each workbook or data source, the namespaces in which it reads something that has no name. */
  const hidden = new Map<JsonObject, string[]>();
  for (const { item } of contents) {
    const sql = sqlOf.get(item.id) ?? [];
    const tables = [item.upstreamTables, sql, ...sql.map(({ tables }) => tables)].flatMap(objects);
    const places = tables.flatMap((table) => hiddenIn(table, namespaces) ?? []);
    if (objects(item.upstreamDatasources).some(({ id }) => !listed.has(id))) places.push(BIGQUERY);
    if (places.length > 0) hidden.set(item, places);
  }
  const isHiding = (api.isFiltered || hidden.size > 0) && !(await api.isAdministrator());
  const isFiltered = isHiding && api.isFiltered;
  const warnings = new Set([workbooks, datasources, customSql].flatMap(({ warnings }) => [...warnings]));
  const problems = [...warnings].map(problemOfWarning);
  if (isHiding) problems.push(problemOfHidden(hidden, isFiltered));
  const isPartial = (item: JsonObject) =>
    isFiltered ||
    (isHiding && hidden.get(item)?.includes(BIGQUERY)) ||
    workbooks.doubtful.has(item) ||
    datasources.doubtful.has(item) ||
    customSql.warnings.size > 0;
  return { contents, sqlOf, isPartial, problems, workbookCount: workbooks.nodes.length };
}

/** Any problem but a notice holds back cleanup, which drops only in BigQuery. */
function problemOfHidden(hidden: Map<JsonObject, string[]>, isFiltered: boolean): Problem {
  const readers = countOf(hidden.size, "workbook or data source", "workbooks or data sources");
  const cause = isFiltered
    ? "Tableau leaves out what this token may not view."
    : `Tableau does not let this token view the tables of ${readers}.`;
  const notice = !isFiltered && ![...hidden.values()].flat().includes(BIGQUERY);
  return { subject: SUBJECT, message: `${cause} ${ADVICE}`, notice };
}

const problemOfWarning = (warning: string): Problem => ({
  subject: SUBJECT,
  message: `Tableau gave partial results, so what was known before is kept. It said: ${warning}`,
});

export function openTableau(given: TableauSettings): Source {
  // People copy the address from their browser, with the page after a `#`.
  const settings = { ...given, url: given.url.replace(/\/?#.*$|\/$/, "") };

  async function read(calling: CallOptions) {
    const api = new TableauApi(settings, calling);
    await api.signIn();
    return readSite(api, settings).finally(() => api.signOut());
  }

  return {
    covers: () => false,
    async *inventory(context) {
      const { contents, sqlOf, isPartial, problems } = await read(context);
      for (const [content, shortName] of shortNamesOf(contents)) {
        const declaration = declarationOf(content, shortName, sqlOf.get(content.item.id) ?? [], settings);
        yield { type: "declaration", ...declaration, isPartial: isPartial(content.item) };
      }
      if (problems.every(({ notice }) => notice)) yield { type: "all-declared" };
      for (const problem of problems) yield { type: "problem", problem };
    },
    // Only reading everything shows whether a name is hidden.
    async diagnose() {
      const { workbookCount, problems } = await read({});
      return [
        { subject: SUBJECT, outcome: "ok", message: `The token sees ${countOf(workbookCount, "workbook")}.` },
        ...problems.map(({ subject, message, notice }) => ({
          subject,
          outcome: notice ? ("warning" as const) : ("failed" as const),
          message,
        })),
      ];
    },
  };
}
