import { opaqueParent, type Parent } from "#catalog/model/derivation.ts";
import type { Column } from "#catalog/model/facts.ts";
import { BIGQUERY, fullName, type TableRef } from "#catalog/model/names.ts";
import { usesGoogleSql } from "#catalog/model/systems.ts";
import type { LineageDefinition, Trace } from "#catalog/store";
import { analyseSql } from "../sql/analyse.ts";
import type { AnalysisOptions, SqlAnalysis, StatementAnalysis } from "../sql/analysis.ts";
import { parentsOf } from "./from-analysis.ts";

export function traceView(
  target: TableRef,
  { sql, legacy, reads, columns }: NonNullable<LineageDefinition["view"]>,
  columnsOf: AnalysisOptions["columnsOf"],
): Omit<Trace, "copy"> {
  // The server has named the tables. Its SQL is not kept as evidence, since restricted names can be found only in
  // GoogleSQL.
  if (reads)
    return { view: [{ target, parents: reads.map((table) => opaqueParent({ ...target, ...table })) }] };
  if (!sql?.trim()) return { view: [], gap: { reason: "no-sql" } };
  if (!usesGoogleSql(target.namespace)) return { view: [], gap: { reason: "unparsed" } };

  const options = { defaultProject: target.project, columnsOf, legacy };
  const strict = analyseSql(sql, options);
  // The dataset that was the default when the view was made is not on record. Its own is the likeliest.
  const analysis = strict.gaps.some(({ reason }) => reason === "unresolved-table")
    ? analyseSql(sql, { ...options, defaultDataset: target.dataset })
    : strict;
  return { view: [{ target, sql, parents: allParents(analysis, columns) }], gap: gapOf(strict) };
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
  const reason = gap.reason === "unparsed" || gap.reason === "unresolved-table" ? gap.reason : "routine";
  return { reason, detail: gap.name };
}
