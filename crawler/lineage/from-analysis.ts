import { opaqueParent, type Parent } from "#catalog/model/derivation.ts";
import { BIGQUERY, type TableRef } from "#catalog/model/names.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import type {
  ColumnName,
  ColumnSource,
  OutputColumn,
  StatementAnalysis,
  TableName,
} from "../sql/analysis.ts";
import type { Lookups } from "./schemas.ts";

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
export function parentsOf(
  statement: StatementAnalysis,
  { keepLiteralNames = false, namespace = BIGQUERY } = {},
): Parent[] {
  const parents = new Map<TableName, Parent>();
  const parentFor = (table: TableName): Parent => {
    const parent = parents.get(table) ?? {
      table: { namespace, project: table.project, dataset: table.dataset, table: table.table },
      edges: [],
      conditions: [],
      complete: !statement.opaqueTables.includes(table),
    };
    parents.set(table, parent);
    return parent;
  };
  for (const table of statement.tables) parentFor(table);

  const conditions = [
    ...statement.unnested,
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
  const pathsByTable = (columns: ColumnName[]) => groupBy(columns.map(({ table, path }) => [table, path]));
  const indirect = pathsByTable(statement.indirect);
  // An INSERT or MERGE fills a fixed list of columns, so even its `*` must bring them all.
  const fillsFixedColumns = statement.kind === "insert" || statement.kind === "merge";
  const required = pathsByTable([...statement.required, ...(fillsFixedColumns ? statement.references : [])]);
  return [...parents].map(([table, parent]) => {
    const deciding = new Set(parent.conditions);
    return {
      ...parent,
      conditions: [...deciding],
      mentions: (indirect.get(table) ?? []).filter((path) => !deciding.has(path)),
      required: [...new Set(required.get(table))],
    };
  });
}

/** Adds the tables that a server or tool names as parents, where the SQL did not show them. */
export function withOtherParents(parents: Parent[], tables: TableRef[], { identify }: Lookups): Parent[] {
  const named = new Set(parents.map(({ table }) => identify(table)));
  return [...parents, ...tables.filter((table) => !named.has(identify(table))).map(opaqueParent)];
}
