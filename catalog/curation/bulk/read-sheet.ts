import { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { getHeapStatistics } from "node:v8";
import { CsvError, type Info, parse } from "csv-parse";
import { unescapeFormula } from "../../model/csv.ts";
import { HeliosError } from "../../model/errors.ts";
import { formatNumber } from "../../model/format.ts";
import { CSV_FIELDS } from "./cells.ts";

export const LARGEST_IMPORT_MB = 100;
/** What a row may take while its changes are planned. On a small machine, this lowers the limit on rows. */
const HEAP_PER_ROW = 2_000;
const MOST_ROWS = Math.min(1_000_000, Math.floor(getHeapStatistics().heap_size_limit / HEAP_PER_ROW));
const MOST_COLUMNS = 1_000;
const LARGEST_ROW_BYTES = 1_000_000;
const LINES_BEFORE_HEADER = 50;
const CHUNK_BYTES = 8 * 1024;

const READ_COLUMNS = ["name", "column", ...CSV_FIELDS, "namespace", "fingerprint"] as const;
type ReadColumn = (typeof READ_COLUMNS)[number];
const OTHER_SPELLINGS = new Map([
  ["owner", "owners"],
  ["tag", "tags"],
]);

/** A cell is undefined where the file has no such column. Rows are numbered as a spreadsheet shows them. */
export type SheetRow = { row: number } & Partial<Record<ReadColumn, string>>;

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface Problem {
  row: number;
  message: string;
}

export interface Sheet {
  rows: SheetRow[];
  problems: Problem[];
  ignoredColumns: string[];
}

const SPLIT_IT = "Import it in parts, such as one dataset at a time.";

export async function readSheet(file: Chunks): Promise<Sheet> {
  const text = await textOf(file);
  const { offset, row: headerRow, delimiter } = findHeader(text.slice(0, LARGEST_ROW_BYTES));
  const table = text.slice(offset);
  if (hasMoreRows(table, delimiter, MOST_ROWS - headerRow + 1)) {
    throw new HeliosError("too-large", `The file has over ${formatNumber(MOST_ROWS)} rows. ${SPLIT_IT}`);
  }
  const records = Readable.from(inChunks(table)).pipe(
    parse({
      delimiter,
      record_delimiter: ["\r\n", "\n", "\r"],
      max_record_size: LARGEST_ROW_BYTES,
      // Empty cells add nothing to a row's size, but those past the last column then do.
      ignore_last_delimiters: MOST_COLUMNS,
      relax_column_count: true,
      relax_quotes: true,
      trim: true,
      // The parser builds an error for each row that is shorter than the header, which is slow.
      skip_empty_lines: true,
      info: true,
    }),
  );

  const sheet: Sheet = { rows: [], problems: [], ignoredColumns: [] };
  let header: string[] | undefined;
  try {
    for await (const { record, info } of records as AsyncIterable<{ record: string[]; info: Info }>) {
      if (header) addRow(sheet, header, headerRow - 1 + info.records + info.empty_lines, record);
      else header = readHeader(sheet, record);
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const message =
      error.code === "CSV_MAX_RECORD_SIZE"
        ? "It is longer than 1 MB, or a quotation mark in it is not closed."
        : "A quotation mark is not closed where its cell ends. Inside quotes, write it twice.";
    sheet.problems.push({ row: headerRow + Number(error.records) + Number(error.empty_lines), message });
  }
  return sheet;
}

/** Counting takes a hundredth of the time of parsing, so a file with too many rows is refused at once. */
function hasMoreRows(text: string, delimiter: string, most: number): boolean {
  let rows = 1;
  let startsCell = true;
  // A line break at the very end starts no row.
  for (let at = 0; at < text.length - 1 && rows <= most; at++) {
    const char = text[at];
    if (char === '"' && startsCell) {
      // A doubled quotation mark closes one stretch and opens the next.
      at = text.indexOf('"', at + 1);
      if (at < 0) break;
    } else if (char === "\n" || (char === "\r" && text[at + 1] !== "\n")) {
      rows++;
      startsCell = true;
    } else startsCell = char === delimiter || (startsCell && char?.trim() === "");
  }
  return rows > most;
}

async function textOf(file: Chunks): Promise<string> {
  const chunks = [];
  let size = 0;
  for await (const chunk of file) {
    size += chunk.length;
    if (size > LARGEST_IMPORT_MB * 1e6) {
      throw new HeliosError("too-large", `The file is larger than ${LARGEST_IMPORT_MB} MB. ${SPLIT_IT}`);
    }
    chunks.push(chunk);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new HeliosError("invalid", 'The file is not UTF-8 text. In a spreadsheet, save it as "CSV UTF-8".');
  }
}

async function* inChunks(text: string): AsyncGenerator<Buffer> {
  const bytes = Buffer.from(text);
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    yield bytes.subarray(start, start + CHUNK_BYTES);
    await nextTurn();
  }
}

function headingOf(cell: string): string {
  const heading = cell.replaceAll('"', "").trim().toLowerCase();
  return OTHER_SPELLINGS.get(heading) ?? heading;
}

/** The header is the first line that names the columns. It also shows what separates them. */
function findHeader(text: string) {
  let row = 0;
  for (const { 0: line, index: offset } of text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    if (++row > LINES_BEFORE_HEADER) break;
    for (const delimiter of [",", ";", "\t", "|"]) {
      const headings = line.split(delimiter, MOST_COLUMNS).map(headingOf);
      const isHeader = headings.includes("name") && CSV_FIELDS.some((field) => headings.includes(field));
      if (isHeader) return { offset, row, delimiter };
    }
  }
  throw new HeliosError(
    "invalid",
    'The file has no header row with "name" and at least one of "description", "owners" and "tags". It must be CSV in UTF-8.',
  );
}

const isRead = (heading: string): heading is ReadColumn => READ_COLUMNS.some((name) => name === heading);

function readHeader(sheet: Sheet, cells: string[]): string[] {
  const headings = cells.map(headingOf);
  const repeated = READ_COLUMNS.find((name) => headings.indexOf(name) !== headings.lastIndexOf(name));
  if (repeated) throw new HeliosError("invalid", `The header has two columns named "${repeated}".`);
  // An export's `type` is there to help whoever writes the descriptions.
  sheet.ignoredColumns = headings.filter((heading) => heading && heading !== "type" && !isRead(heading));
  return headings;
}

function addRow(sheet: Sheet, header: string[], row: number, cells: string[]): void {
  if (cells.every((cell) => !cell.trim())) return;
  if (cells.slice(header.findLastIndex(Boolean) + 1).some(Boolean)) {
    const message = "It has more cells than the header. Put quotes around text that holds the separator.";
    sheet.problems.push({ row, message });
    return;
  }
  const read: SheetRow = { row };
  header.forEach((heading, index) => {
    const cell = cells[index];
    if (cell !== undefined && isRead(heading)) read[heading] = unescapeFormula(cell);
  });
  sheet.rows.push(read);
}
