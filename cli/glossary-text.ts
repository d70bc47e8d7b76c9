import type { Term } from "#catalog/curation/glossary/terms.ts";
import { columns } from "./output.ts";

/** A term's answer card, for the terminal. */
export function describeTerm({ name, synonyms, definition, owner, links, dashboard }: Term): string[] {
  const rows = [
    ...(owner ? [["Owner", owner.title]] : []),
    ...links.map(({ name, column, gone }) => [column ? "Column" : "Data", gone ? `${name} (gone)` : name]),
    ...(dashboard ? [["Dashboard", `${dashboard.title} <${dashboard.url}>`]] : []),
  ];
  return [
    synonyms.length > 0 ? `${name} (${synonyms.join(", ")})` : name,
    ...definition.split("\n").map((line) => `  ${line}`.trimEnd()),
    ...columns(rows, "  "),
    "",
  ];
}
