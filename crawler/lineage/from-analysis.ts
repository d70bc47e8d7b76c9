import type { Parent } from "#catalog/model/derivation.ts";
import { BIGQUERY } from "#catalog/model/names.ts";
import type { ColumnSource, OutputColumn, StatementAnalysis, TableName } from "../sql/analysis.ts";

/**
 * A struct built in this statement repeats its fields' sources. Keep the fields' own, which say where each value goes.
 */
function ownSources(columns: OutputColumn[], index: number): ColumnSource[] {
  const { path, sources } = columns[index] as OutputColumn;
  let own = sources;
  for (let next = index + 1; own.length > 0 && columns[next]?.path.startsWith(`${path}.`); next++) {
    const ofField = columns[next]?.sources ?? [];
    own = own.filter((source) => !ofField.some((it) => it.table === source.table && it.path === source.path));
  }
  return own;
}

/**
 * The tables that a statement reads, and how it uses their columns. Column names made from literals (as by PIVOT) may
 * be personal data, so they are left out unless `keepLiteralNames` is set, as it is for a view.
 */
export function parentsOf(statement: StatementAnalysis, { keepLiteralNames = false } = {}): Parent[] {
  const parents = new Map<TableName, Parent>();
  const parentFor = (table: TableName): Parent => {
    const parent = parents.get(table) ?? {
      table: { namespace: BIGQUERY, project: table.project, dataset: table.dataset, table: table.table },
      edges: [],
      conditions: [],
      complete: !statement.opaqueTables.includes(table),
    };
    parents.set(table, parent);
    return parent;
  };
  for (const table of statement.tables) parentFor(table);

  const conditions = [
    ...statement.indirect,
    ...statement.keys,
    ...statement.filters,
    ...statement.joins.flatMap(({ left, right }) => [left, right]),
  ];
  for (const [index, column] of statement.columns.entries()) {
    for (const source of ownSources(statement.columns, index)) {
      const parent = parentFor(source.table);
      if (column.fromLiteral && !keepLiteralNames) parent.complete = false;
      else parent.edges.push([source.path, column.path, source.flow]);
    }
  }
  for (const { table, path } of conditions) parents.get(table)?.conditions.push(path);
  return [...parents.values()].map((parent) => ({ ...parent, conditions: [...new Set(parent.conditions)] }));
}
