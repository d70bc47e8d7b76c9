import { fullName } from "#catalog/model/names.ts";
import type {
  AnalysisError,
  ColumnName,
  Gap,
  SqlAnalysis,
  StatementAnalysis,
} from "#crawler/sql/analysis.ts";
import { columns } from "../output.ts";

const GAPS: Record<Gap["reason"], (name?: string) => string> = {
  unparsed: () => "Some of the text was read at table level only.",
  "dynamic-sql": () => "Some of the SQL is only known at run time, and may read other tables.",
  procedure: (name) => `The procedure ${name} may read or write other tables.`,
  "table-function": (name) => `The table function ${name} may read other tables.`,
  function: (name) => `The function ${name} may read other tables.`,
  graph: (name) => `The graph ${name} stands on tables that are not named here.`,
  "unresolved-table": (name) => `${name} has no dataset. Give one with --dataset.`,
};

export const columnName = ({ table, path }: ColumnName): string => `${fullName(table)}.${path}`;

export const describeError = ({ message, line, column }: AnalysisError): string =>
  `${message} (line ${line}, column ${column}).`;

export function describeAnalysis({ statements, gaps }: SqlAnalysis): string[] {
  const notes = gaps.map(({ reason, name }) => GAPS[reason](name));
  const sections =
    statements.length > 0 ? statements.map(describeStatement) : [["No statement reads or writes a table."]];
  return [...sections, notes].flatMap((lines) => (lines.length > 0 ? ["", ...lines] : [])).slice(1);
}

function describeStatement(statement: StatementAnalysis, index: number): string[] {
  const { kind, target, temporary, tables, error } = statement;
  const written = target ? ` ${fullName(target)}` : temporary ? " (temporary)" : "";
  const outputs = statement.columns.map(({ path, sources }) => [
    path,
    "←",
    sources.map(columnName).join(", ") || "(no column)",
  ]);
  const lacksSchema = !statement.columnsComplete && !error;
  return [
    `${index + 1}. ${kind.replace("-", " ")}${written}`,
    ...labelled("Reads", tables.map(fullName)),
    ...labelled("Columns", [
      ...columns(outputs),
      ...(lacksSchema ? ["(the rest depends on schemas that the text does not give)"] : []),
    ]),
    ...labelled(
      "Joins",
      statement.joins.map(({ left, right }) => `${columnName(left)} = ${columnName(right)}`),
    ),
    ...labelled(
      "Filters",
      statement.filters.map((filter) => `${columnName(filter)} (${filter.comparison})`),
    ),
    ...labelled("Error", error ? [describeError(error)] : []),
  ];
}

const labelled = (label: string, lines: string[]): string[] =>
  lines.map((line, index) => `   ${(index === 0 ? label : "").padEnd(9)}${line}`);
