// Compares the columns that Helios finds a statement to reference with those that ZetaSQL finds.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fullName } from "#catalog/model/names.ts";
import { columnsOf } from "#crawler/sources/bigquery/columns.ts";
import { analyseSql } from "#crawler/sql/analyse.ts";
import { installZetaSql } from "./zetasql.ts";

/**
 * `tables` maps full names to REST schemas' fields, and `routines` to REST routines. Gives each statement back with
 * ZetaSQL's `error`, or with the columns that Helios has `missed` and those that it has as `extra`.
 */
export function compareReferences({ tables, routines = {}, statements }) {
  const known = { ...tables };
  const schemas = new Map();
  function schemaOf(table) {
    const name = fullName(table);
    // A wildcard has the columns of the last table that it matches.
    if (name.endsWith("*"))
      known[name] ??= tables[Object.keys(tables).findLast((it) => it.startsWith(name.slice(0, -1)))];
    if (known[name] && !schemas.has(name)) schemas.set(name, columnsOf({ fields: known[name] }));
    return schemas.get(name);
  }
  const ours = statements.map(({ sql, project }) => {
    const query = analyseSql(sql, { defaultProject: project, columnsOf: schemaOf }).statements.at(-1);
    return new Set(query?.references.map(({ table, path }) => `${fullName(table)}.${path.split(".")[0]}`));
  });
  const output = execFileSync(
    join(installZetaSql(), "python"),
    [join(import.meta.dirname, "referenced-columns.py")],
    { input: JSON.stringify({ tables: known, routines, statements }), encoding: "utf8", maxBuffer: 2 ** 30 },
  );
  return output
    .trim()
    .split("\n")
    .map((line, index) => {
      const { columns, error } = JSON.parse(line);
      if (error) return { ...statements[index], error };
      const missed = columns.filter((column) => !ours[index].has(column));
      const extra = [...ours[index]].filter((column) => !columns.includes(column));
      return { ...statements[index], columns, missed, extra };
    });
}
