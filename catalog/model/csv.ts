import { stringify } from "csv-stringify/sync";

type CsvCell = string | number | boolean | null | undefined;

// Text that already starts with apostrophes gets one more, so that taking one off always gives it back.
const FORMULA = /^'*(?:[\t\r]|\s*[=+\-@＝＋－＠])/;

const escapeFormula = (text: string) => (FORMULA.test(text) ? `'${text}` : text);

/** The text of a cell that `toCsv` wrote. */
export function unescapeFormula(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}

/** Lines of CSV in which no cell runs as a formula. A long export calls it once for each batch of rows. */
export function toCsv(rows: readonly (readonly CsvCell[])[]): string {
  return stringify([...rows], {
    cast: { string: escapeFormula, boolean: String },
    // Spreadsheets in much of the world also split at these, and readers trim what is not quoted.
    quoted_match: /[;\t\r\n]|^\s|\s$/,
  });
}

/** Starts a download, because Excel reads a file without it in the machine's legacy encoding. */
export const BYTE_ORDER_MARK = "\uFEFF";
