import type { Answer } from "#catalog/presenters";
import { columns } from "./output.ts";

/** A term's answer card, for the terminal. */
export function describeTerm(term: Answer): string[] {
  const { name, synonyms, definition, owner, links, dashboard } = term;
  const rows = [
    ...(owner ? [["Owner", owner.title]] : []),
    ...links.map(({ name, column, gone }) => [column ? "Column" : "Data", gone ? `${name} (gone)` : name]),
    ...("metric" in term && term.metric.formula ? [["Formula", term.metric.formula]] : []),
    ...(dashboard ? [["Dashboard", `${dashboard.title} <${dashboard.url}>`]] : []),
  ];
  return [
    synonyms.length > 0 ? `${name} (${synonyms.join(", ")})` : name,
    ...definition.split("\n").map((line) => `  ${line}`.trimEnd()),
    ...columns(rows, "  "),
    "",
  ];
}
