// Maps the headings of an imported file to fields. A misread heading would put values in the wrong field.
import { FIELDS } from "#catalog/model/fields/registry.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { CSV_FIELDS, type CsvField } from "./cells.ts";

const spellingOf = (cell: string) => cell.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** Without case, spaces or punctuation, so `column_name` is also `Column Name` and `columnName`. */
const SPELLINGS = {
  name: "name table tablename tableid asset assetname fullname",
  column: "column columnname columnpath col colname field fieldname fieldpath",
  ...(Object.fromEntries(
    CSV_FIELDS.map((field) => {
      const { title, csv } = FIELDS[field];
      return [field, [spellingOf(field), spellingOf(title), ...csv.headings].join(" ")];
    }),
  ) as Record<CsvField, string>),
  dataset: "dataset datasetname datasetid schema schemaname tableschema",
  project: "project projectid tablecatalog",
  namespace: "namespace",
  type: "type datatype columntype",
  fingerprint: "fingerprint",
};

export type HeadingField = keyof typeof SPELLINGS;

const MEANINGS = new Map(
  Object.entries(SPELLINGS).flatMap(([meaning, spellings]) =>
    spellings.split(" ").map((spelling) => [spelling, meaning as HeadingField] as const),
  ),
);

export interface Heading {
  /** As the file has it. */
  text: string;
  /** Undefined for a column that is not read. */
  meaning: HeadingField | undefined;
  /** For `table_comment` and the like: the only rows in which it may hold anything. */
  onlyFor: "asset" | "column" | undefined;
}

export function isHeader(cells: string[]): boolean {
  const meanings = cells.map((cell) => MEANINGS.get(spellingOf(cell)));
  return meanings.includes("name") && CSV_FIELDS.some((field) => meanings.includes(field));
}

export function readHeadings(cells: string[]): Heading[] {
  const spellings = cells.map(spellingOf);
  const headings = spellings.map((spelling, index): Heading => {
    // Beside a description, a comment is somebody's remark on the row.
    const isRemark = /^comments?$/.test(spelling) && spellings.some((it) => /desc(ription)?$/.test(it));
    const meaning = isRemark ? undefined : MEANINGS.get(spelling);
    const subject = meaning === "description" && /^(table|column|field)/.exec(spelling)?.[0];
    const onlyFor = subject ? (subject === "table" ? "asset" : "column") : undefined;
    return { text: cells[index] as string, meaning, onlyFor };
  });
  for (const meaning of Object.keys(SPELLINGS)) {
    const [first, second] = headings.filter((heading) => heading.meaning === meaning);
    // A type is not imported, so two of them do no harm.
    if (!first || !second || meaning === "type") continue;
    throw new HeliosError(
      "invalid",
      `The header has two columns named "${meaning}", or meaning that: "${first.text}" and "${second.text}". Rename or delete one.`,
    );
  }
  return headings;
}
