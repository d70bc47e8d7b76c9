import { CONTROL_CHARACTER, hexOf } from "./text.ts";

type CsvCell = string | number | boolean | null | undefined;

// Text that already starts with apostrophes gets one more, so that removing one always restores it.
const FORMULA = /^'*(?:[\t\r]|\s*[=+\-@＝＋－＠])/;

const escapeFormula = (text: string) => (FORMULA.test(text) ? `'${text}` : text);

// ESC is written `<U+001B>`. Text that already reads so has its `<` written in the same way, and comes back too.
const CODE = /<U\+(00(?:[0189][\dA-F]|3C|7F))>/g;
const NEEDS_CODE = new RegExp(`${CONTROL_CHARACTER.source}|(?=${CODE.source})<`, "gu");

const escapeControls = (text: string) =>
  text.replace(NEEDS_CODE, (char) => `<U+${hexOf(char).toUpperCase()}>`);

/** The text of a cell that `toCsv` wrote. */
export function unescapeCell(cell: string): string {
  const text = cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
  return text.replace(CODE, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
}

// Spreadsheets in much of the world also split at a semicolon or a tab, and readers trim what is not quoted.
const NEEDS_QUOTES = /[",;\t\r\n]|^\s|\s$/;

/** Most cells hold none of what the patterns above look for, and one test tells so. */
const PLAIN = /^\w[\w .:-]*(?<! )$/;

/** It neither runs as a formula nor steers a terminal. */
export function csvCell(cell: CsvCell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  if (cell === "" || PLAIN.test(cell)) return cell;
  const text = escapeFormula(escapeControls(cell));
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export const csvLine = (cells: readonly CsvCell[]): string => `${cells.map(csvCell).join(",")}\n`;

export const toCsv = (rows: readonly (readonly CsvCell[])[]): string => rows.map(csvLine).join("");

/** Starts a download, because Excel reads a file without it in the machine's legacy encoding. */
export const BYTE_ORDER_MARK = "\uFEFF";
