import { opaqueParent, type Parent } from "#catalog/model/derivation.ts";
import type { Column, Routine } from "#catalog/model/facts.ts";
import { BIGQUERY, fullName, type TableRef } from "#catalog/model/names.ts";
import { usesGoogleSql } from "#catalog/model/systems.ts";
import type { LineageDefinition, Trace } from "#catalog/store";
import { analyseRoutine, analyseSql } from "../sql/analyse.ts";
import type { SqlAnalysis, StatementAnalysis } from "../sql/analysis.ts";
import { passesThrough } from "../sql/pass-through.ts";
import { parentsOf, withOtherParents } from "./from-analysis.ts";
import type { Lookups } from "./schemas.ts";

/** What the SQL of a view or routine reads and writes. */
export function traceSql(
  target: TableRef,
  { view, routine }: LineageDefinition,
  lookups: Lookups,
): Omit<Trace, "copy"> {
  if (routine) return traceRoutine(target, routine, lookups);
  return view ? traceView(target, view, lookups) : { view: [] };
}

function traceView(
  target: TableRef,
  { sql, legacy, reads, columns }: NonNullable<LineageDefinition["view"]>,
  lookups: Lookups,
): Omit<Trace, "copy"> {
  const listed = reads?.map((table) => ({ ...target, ...table }));
  if (listed && sql && lookups.dialect) return traceListed(target, sql, listed, lookups);
  if (listed) return { view: [{ target, parents: listed.map(opaqueParent) }] };
  if (!sql?.trim()) return { view: [], gap: { reason: "no-sql" } };
  if (!usesGoogleSql(target.namespace)) return { view: [], gap: { reason: "unparsed" } };

  const options = { ...lookups, defaultProject: target.project, legacy, resultColumns: columns };
  const { analysis, gap } = inOwnDataset(target, (defaultDataset) =>
    analyseSql(sql, { ...options, defaultDataset }),
  );
  const parents = allParents(analysis, columns);
  return {
    view: [{ target, sql, parents: legacy ? parents : withPassedThrough(parents, sql, lookups) }],
    gap,
  };
}

/** Any other parent is a function or a lookup in the select list, so only the one with most columns used is tried. */
function withPassedThrough(parents: Parent[], sql: string, lookups: Lookups): Parent[] {
  const [likeliest] = parents
    .filter(({ table }) => !lookups.routineOf(table))
    .sort((a, b) => b.edges.length - a.edges.length);
  if (!likeliest) return parents;
  const paths = lookups.columnsOf(likeliest.table)?.map(({ path }) => path);
  const table = { name: fullName(likeliest.table), columns: paths?.filter((path) => !path.includes(".")) };
  if (!passesThrough(sql, table, lookups.dialect)) return parents;
  return parents.map((parent) => (parent === likeliest ? { ...parent, isPassedThrough: true } : parent));
}

/** The server has named the tables, and has spelled the SQL out with every schema and with the view's own names. */
function traceListed(
  target: TableRef,
  sql: string,
  tables: TableRef[],
  lookups: Lookups,
): Omit<Trace, "copy"> {
  const analysis = analyseSql(sql, { ...lookups, defaultProject: target.project });
  const query = analysis.errors.length === 0 ? analysis.statements.at(-1) : undefined;
  const read = query ? parentsOf(query, { keepLiteralNames: true, namespace: target.namespace }) : [];
  const parents = withPassedThrough(withOtherParents(read, tables, lookups), sql, lookups);
  return { view: [{ target, sql, parents }], gap: gapOf(analysis) };
}

/** The dataset that was the default when it was made is not on record. Its own is the likeliest. */
function inOwnDataset({ dataset }: TableRef, analyse: (defaultDataset?: string) => SqlAnalysis) {
  const strict = analyse();
  const isUnresolved = strict.gaps.some(({ reason }) => reason === "unresolved-table");
  return { analysis: isUnresolved ? analyse(dataset) : strict, gap: gapOf(strict) };
}

function traceRoutine(target: TableRef, routine: Routine, lookups: Lookups): Omit<Trace, "copy"> {
  const { type, language, body: sql } = routine;
  // A function in another language cannot run a query, but a Spark procedure can.
  if (language !== "SQL" && type !== "procedure") return { view: [] };
  if (language !== "SQL" || !sql) return { view: [], gap: { reason: "no-sql" } };
  const { analysis, gap } = inOwnDataset(target, (defaultDataset) =>
    analyseRoutine({ ...routine, name: target }, { ...lookups, defaultDataset }),
  );
  if (type !== "procedure") return { view: [{ target, sql, parents: allParents(analysis, []) }], gap };

  // A procedure has no columns, so every column that it uses bears on all that it does.
  const parents = analysis.statements.flatMap((statement) =>
    parentsOf({ ...statement, columns: [], keys: statement.references }),
  );
  const itself = { table: target, edges: [], conditions: [], complete: true };
  const written = analysis.writes
    .filter(({ dataset }) => dataset !== "")
    .map((table) => ({
      target: { namespace: BIGQUERY, ...table },
      sql,
      parents: analysis.statements
        .flatMap((statement) =>
          statement.target === table ? parentsOf(statement, { keepLiteralNames: true }) : [],
        )
        .concat(itself),
    }));
  return { view: [{ target, sql, parents }], routine: written, gap };
}

function allParents({ statements, reads }: SqlAnalysis, columns: Column[]): Parent[] {
  const query = statements.at(-1);
  const parents = query ? parentsOf(withDeclaredNames(query, columns), { keepLiteralNames: true }) : [];
  const named = new Set(parents.map(({ table }) => fullName(table)));
  const others = reads.filter((table) => !named.has(fullName(table)));
  return [...parents, ...others.map((table) => opaqueParent({ namespace: BIGQUERY, ...table }))];
}

/** `CREATE VIEW v (a, b)` names columns by position, and only the view's schema still shows it. */
function withDeclaredNames(query: StatementAnalysis, schema: Column[]): StatementAnalysis {
  const topLevel = (columns: { path: string }[]) =>
    columns.map(({ path }) => path).filter((path) => !path.includes("."));
  const [selected, declared] = [topLevel(query.columns), topLevel(schema)];
  if (!query.columnsComplete || selected.length !== declared.length) return query;

  // A view's schema is not refreshed when a table under its `SELECT *` changes, so the names can differ without having
  // been declared.
  const declaredNames = new Set(declared.map((name) => name.toLowerCase()));
  const isMisplaced = (name: string, position: number) =>
    declaredNames.has(name.toLowerCase()) && name.toLowerCase() !== declared[position]?.toLowerCase();
  if (selected.some(isMisplaced)) return query;

  let position = -1;
  const columns = query.columns.map((column) => {
    if (!column.path.includes(".")) position++;
    return { ...column, path: declared[position] + column.path.slice(selected[position]?.length) };
  });
  return { ...query, columns };
}

function gapOf({ errors: [error], gaps }: SqlAnalysis): Trace["gap"] {
  if (error) return { reason: "unparsed", detail: `Line ${error.line}: ${error.message}` };
  const [gap] = gaps;
  if (!gap) return undefined;
  const reason =
    gap.reason === "dynamic-sql" || gap.reason === "unparsed" || gap.reason === "unresolved-table"
      ? gap.reason
      : "routine";
  return { reason, detail: gap.name };
}
