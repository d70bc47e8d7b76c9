// The models of a changed dbt project, with the columns that they will have.

import { type Branch, codeDigest } from "#catalog/model/branch.ts";
import type { Declaration } from "#catalog/model/declared.ts";
import { fullName } from "#catalog/model/names.ts";
import { sqlDialectOf } from "#catalog/model/systems.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { analyseSql } from "../../sql/analyse.ts";
import type { TableName } from "../../sql/analysis.ts";
import { inFolder, readArtifacts } from "./artifact-readers.ts";
import { declarationsOf } from "./declarations.ts";
import { Manifest } from "./manifest.ts";

type Columns = Branch["nodes"][number]["columns"];

export async function readBranch(folder: string): Promise<Branch> {
  const { "manifest.json": json, "catalog.json": built = {} } = await readArtifacts(inFolder(folder));
  if (!json)
    throw new HeliosError("not-found", `There is no manifest.json in ${folder}. Give dbt's target folder.`);
  const manifest = new Manifest(json);
  const tables = declarationsOf(manifest, built, { isUnmanaged: () => false }).filter(
    ({ node }) => node.relation,
  );
  const columnsOf = columnReader(tables);
  return {
    project: manifest.project,
    nodes: tables
      .filter(({ node }) => node.resourceType !== "source" && node.resourceType !== "exposure")
      .map((it) => ({
        key: it.node.key,
        configuredName: it.node.configuredName,
        code: codeDigest(it.code?.raw),
        columns: columnsOf(it),
      })),
  };
}

/** From catalog.json where the branch was built. Otherwise its compiled SQL gives their names, though not their types. */
function columnReader(tables: Declaration[]): (table: Declaration) => Columns {
  const keyOf = (name: TableName) => fullName(name).toLowerCase();
  const byName = new Map(
    tables.flatMap((it) => (it.node.relation ? [[keyOf(it.node.relation.ref), it]] : [])),
  );
  const known = new Map<Declaration, Columns>();

  function columnsOf(table: Declaration): Columns {
    if (!known.has(table)) {
      // An incremental model reads itself.
      known.set(table, undefined);
      known.set(
        table,
        table.observed?.columns.map(({ path, type, mode }) => ({ path, type, mode })) ?? selectedBy(table),
      );
    }
    return known.get(table);
  }

  function selectedBy({ node, code }: Declaration): Columns {
    const ref = node.relation?.ref;
    const dialect = sqlDialectOf(ref?.namespace ?? "");
    // A snapshot has more columns than its query.
    if (!code?.compiled || !dialect || node.resourceType !== "model") return undefined;
    const { statements, errors } = analyseSql(code.compiled, {
      dialect,
      defaultProject: ref?.project,
      lineageOnly: true,
      columnsOf(name) {
        const parent = byName.get(keyOf(name));
        return parent && columnsOf(parent)?.map((column) => ({ ...column, type: column.type ?? "" }));
      },
    });
    const query = statements.at(-1);
    if (errors.length > 0 || !query?.columnsComplete) return undefined;
    return query.columns.map(({ path }) => ({ path }));
  }
  return columnsOf;
}
