import { countOf } from "#catalog/model/format.ts";
import type { Source } from "#catalog/model/source.ts";
import { object } from "../shared/json.ts";
import { TableauApi } from "./api.ts";
import { type Content, declarationOf, FIELDS, shortNamesOf, sqlByReader } from "./content.ts";
import type { TableauSettings } from "./index.ts";

async function readSite(api: TableauApi) {
  const list = (connection: keyof typeof FIELDS) => api.list(connection, FIELDS[connection]);
  return {
    workbooks: await list("workbooksConnection"),
    datasources: await list("publishedDatasourcesConnection"),
    customSql: await list("customSQLTablesConnection"),
  };
}

export function openTableau(given: TableauSettings): Source {
  // People copy the address from their browser, with the page after a `#`.
  const settings = { ...given, url: given.url.replace(/\/?#.*$|\/$/, "") };

  async function signedIn<T>(api: TableauApi, work: (api: TableauApi) => Promise<T>): Promise<T> {
    await api.signIn();
    return work(api).finally(() => api.signOut());
  }

  return {
    covers: () => false,
    async *inventory(context) {
      const { workbooks, datasources, customSql } = await signedIn(
        new TableauApi(settings, context),
        readSite,
      );
      const contents = [
        ...workbooks.nodes.map((item): Content => ({ type: "workbook", item })),
        ...datasources.nodes.map((item): Content => ({ type: "datasource", item })),
      ];
      const sqlOf = sqlByReader(customSql.nodes);
      for (const [content, shortName] of shortNamesOf(contents)) {
        const { item } = content;
        const isPartial =
          workbooks.doubtful.has(item) || datasources.doubtful.has(item) || customSql.warnings.size > 0;
        yield {
          type: "declaration",
          ...declarationOf(content, shortName, sqlOf.get(item.id) ?? [], settings),
          isPartial,
        };
      }

      const warnings = new Set([workbooks, datasources, customSql].flatMap(({ warnings }) => [...warnings]));
      if (warnings.size === 0) yield { type: "all-declared" };
      for (const warning of warnings) {
        const message = `Tableau gave partial results, so what was known before is kept. It said: ${warning}`;
        yield { type: "problem", problem: { subject: "Metadata API", message } };
      }
    },
    diagnose: () =>
      signedIn(new TableauApi(settings, {}), async (api) => {
        const { data, faults } = await api.query("{ workbooksConnection(first: 1) { totalCount } }", {});
        const total = object(data.workbooksConnection).totalCount;
        const subject = "Metadata API";
        if (typeof total !== "number")
          return [{ subject, outcome: "failed", message: faults[0]?.message ?? "It gave no data." }];
        return [
          { subject, outcome: "ok", message: `The token sees ${countOf(total, "workbook")}.` },
          ...faults.map(({ message }) => ({ subject, outcome: "warning" as const, message })),
        ];
      }),
  };
}
