import { countOf, formatNumber } from "#catalog/util/format.ts";

/** The parts of an import's report that are put in words. */
interface ImportReport {
  problems: { row: number; message: string }[];
  problemCount: number;
  ignoredColumns: string[];
  outdatedCells: number;
  missingCount: number;
  undecidedDatasets: string[];
  undefinedTerms: string[];
  newDomains: string[];
  withdrawnCount: number;
  unknownOwners: string[];
  rowsNamingRestrictedData: number[];
}

// An import's report in words, shared by the portal, the API and the command line.

export const STALE_PREVIEW =
  "Nothing was imported, because the catalog has changed since the preview. Check the changes as they are now, then import again.";

export const NAMES_NO_TABLE = "This file of OpenMetadata's names no table. Say which one it is about.";

export function problemsIn({ problems, problemCount }: ImportReport, most = problems.length): string[] {
  const listed = problems.slice(0, most).map(({ row, message }) => `Row ${row}: ${message}`);
  const more = problemCount - listed.length;
  return [
    `Nothing was imported, because the file has ${countOf(problemCount, "bad row")}.`,
    ...listed,
    ...(more > 0 ? [`…and ${formatNumber(more)} more.`] : []),
  ];
}

/** What whoever imports might not expect. */
export function notesOn({
  ignoredColumns,
  outdatedCells,
  missingCount,
  undecidedDatasets,
  undefinedTerms,
  newDomains,
  withdrawnCount,
  unknownOwners,
  rowsNamingRestrictedData: rows,
}: ImportReport): string[] {
  return [
    ignoredColumns.length > 0 && `Columns that Helios does not read: ${ignoredColumns.join(", ")}.`,
    missingCount > 0 &&
      `${countOf(missingCount, "row")} skipped, for a table or column that Helios does not have.`,
    undecidedDatasets.length > 0 &&
      `A domain holds whole datasets. These keep theirs, since their tables' rows disagree with it or each other: ${undecidedDatasets.join(", ")}.`,
    undefinedTerms.length > 0 &&
      `New terms, yet to be defined in the glossary: ${undefinedTerms.join(", ")}.`,
    newDomains.length > 0 && `New domains: ${newDomains.join(", ")}.`,
    withdrawnCount > 0 &&
      `${countOf(withdrawnCount, "edit")} withdrawn, by a cell that is empty or holds the source's own text.`,
    outdatedCells > 0 &&
      `${countOf(outdatedCells, "cell")} left alone: untouched in the file, but changed in Helios since the export. To put back what the file says, delete its fingerprint column.`,
    unknownOwners.length > 0 && `Owners who are not in the directory yet: ${unknownOwners.join(", ")}.`,
    rows.length > 0 &&
      `Restricted data is named in row${rows.length > 1 ? "s" : ""} ${rows.join(", ")}. Descriptions are shown as written, also to people who may not see that data.`,
  ].filter((note) => note !== false);
}
