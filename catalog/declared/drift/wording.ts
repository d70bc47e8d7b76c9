import { fullName, type TableRef } from "#catalog/model/names.ts";
import { someOf } from "#catalog/util/format.ts";

export type DriftDetail =
  | { kind: "absent"; wasSeen: boolean; isMade: boolean }
  | { kind: "undeclared" }
  | { kind: "columns"; lacking: string[]; extra: string[] }
  | { kind: "types"; columns: { path: string; declared: string; actual: string }[] }
  | { kind: "parents"; unread: TableRef[]; undeclared: TableRef[] };

const NAMES_SHOWN = 8;

function sentence(start: string, names: string[]): string[] {
  return names.length > 0 ? [`${start} ${someOf(names, NAMES_SHOWN)}.`] : [];
}

export function wordDrift(detail: DriftDetail, isHidden: (table: TableRef) => boolean) {
  const named = (tables: TableRef[]) => [
    ...new Set(tables.map((table) => (isHidden(table) ? "a restricted table" : fullName(table)))),
  ];
  switch (detail.kind) {
    case "absent":
      return {
        message: `It is declared, but the warehouse ${detail.wasSeen ? "no longer has it" : "does not have it"}.`,
        advice: detail.isMade
          ? "Build it, or remove it from the project."
          : "Correct its name, restore the table, or remove it from the project.",
      };
    case "undeclared":
      return {
        message: "It is in a dataset that a project manages, but nothing declares it.",
        advice: "Add it to the project, move it elsewhere, or drop it if a renamed model left it behind.",
      };
    case "columns":
      return {
        message: [
          ...sentence("The table lacks the declared", detail.lacking),
          ...sentence("The contract leaves out", detail.extra),
        ].join(" "),
        advice: "Bring the declared columns up to date, or rebuild the table.",
      };
    case "types": {
      const pairs = detail.columns.map((it) => `${it.path} (${it.actual}, declared ${it.declared})`);
      return {
        message: sentence("The type differs for", pairs).join(""),
        advice: "Correct the declared type, or cast the column.",
      };
    }
    case "parents":
      return {
        message: [
          ...sentence("It reads the undeclared", named(detail.undeclared)),
          ...sentence("It does not read the declared", named(detail.unread)),
        ].join(" "),
        advice: "Declare every table that it reads, with ref() or source() in dbt, and rebuild it.",
      };
  }
}
