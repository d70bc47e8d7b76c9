// Helios's own files, and those that people type. A misread heading would put values in the wrong field.
import { fieldNamed } from "#catalog/model/fields/registry.ts";
import { unescapeCell } from "#catalog/util/csv.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { COLUMNS, FIELD_COLUMNS } from "./cells.ts";
import { type Format, type SheetRow, spellingOf } from "./read-sheet.ts";

/** Takes the spellings of each meaning, separated by spaces. */
export function meaningsFrom(spellings: Record<string, string>): Map<string, string> {
  const entries = Object.entries(spellings);
  return new Map(entries.flatMap(([meaning, all]) => all.split(" ").map((it) => [it, meaning] as const)));
}

const MEANINGS = meaningsFrom({
  name: "name table tablename tableid asset assetname fullname",
  column: "column columnname columnpath col colname field fieldname fieldpath",
  ...Object.fromEntries(
    COLUMNS.map(({ name, headings }) => [name, [spellingOf(name), ...headings].join(" ")]),
  ),
  dataset: "dataset datasetname datasetid schema schemaname tableschema",
  project: "project projectid tablecatalog",
  namespace: "namespace",
  type: "type datatype columntype",
  fingerprint: "fingerprint",
});
for (const { name, field } of FIELD_COLUMNS.toReversed())
  MEANINGS.set(spellingOf(fieldNamed(field).title), name);

interface Heading {
  /** As the file has it. */
  text: string;
  /** Undefined for a column that is not read. */
  meaning: string | undefined;
  /** For `table_comment` and the like: the only rows in which it may hold anything. */
  onlyFor?: "asset" | "column";
}

export function requireDistinct(headings: Heading[]): void {
  const firsts = new Map<string | undefined, string>();
  for (const { text, meaning } of headings) {
    const first = firsts.get(meaning);
    firsts.set(meaning, text);
    // A type is not imported, so two of them do no harm.
    if (!first || !meaning || meaning === "type") continue;
    throw new HeliosError(
      "invalid",
      `The header has two columns named "${meaning}", or meaning that: "${first}" and "${text}". Rename or delete one.`,
    );
  }
}

export const ownFormat: Format = {
  fits(spellings) {
    const meanings = spellings.map((spelling) => MEANINGS.get(spelling));
    return meanings.includes("name") && COLUMNS.some(({ name }) => meanings.includes(name));
  },
  layoutOf(header) {
    const headings = readHeadings(header);
    requireDistinct(headings);
    return {
      ignoredColumns: headings.flatMap(({ text, meaning }) => (meaning ? [] : text)),
      read: (cells, asWritten) => [readRow(headings, cells, asWritten)],
    };
  },
};

function readHeadings(cells: string[]): Heading[] {
  const spellings = cells.map(spellingOf);
  return spellings.map((spelling, index) => {
    // Beside a description, a comment is somebody's remark on the row.
    const isRemark = /^comments?$/.test(spelling) && spellings.some((it) => /desc(ription)?$/.test(it));
    const meaning = isRemark ? undefined : MEANINGS.get(spelling);
    const subject = meaning === "description" && /^(table|column|field)/.exec(spelling)?.[0];
    const onlyFor = subject ? (subject === "table" ? "asset" : "column") : undefined;
    return { text: cells[index] as string, meaning, onlyFor };
  });
}

function readRow(header: Heading[], cells: string[], asWritten: (index: number) => string) {
  const columnAt = header.findIndex(({ meaning }) => meaning === "column");
  const subject = cells[columnAt]?.trim() ? "column" : "asset";
  const read: Omit<SheetRow, "row"> = { cells: {} };
  for (const [index, { text, meaning, onlyFor = subject }] of header.entries()) {
    const cell = cells[index];
    if (cell === undefined) break;
    if (!meaning) {
      if (cell && columnAt < 0) read.unread = [...(read.unread ?? []), { heading: text, cell }];
    } else if (onlyFor === subject) {
      read.cells[meaning] = unescapeCell(
        meaning === "name" || meaning === "column" ? asWritten(index) : cell,
      );
    } else if (cell.trim()) {
      const names = subject === "column" ? "names a column" : "names no column";
      const advice = 'Give the table and each column a row, under "description".';
      throw new HeliosError("invalid", `Its "${text}" is filled in, but it ${names}. ${advice}`);
    }
  }
  return read;
}
