import { hash } from "node:crypto";
import { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { getHeapStatistics } from "node:v8";
import { CsvError, type Info, parse } from "csv-parse";
import { HeliosError } from "#catalog/util/errors.ts";
import { formatNumber } from "#catalog/util/format.ts";

export const LARGEST_IMPORT_MB = 100;
/** What a row may take while its changes are planned. On a small machine, this lowers the limit on rows. */
const HEAP_PER_ROW = 2_000;
const MAX_ROWS = Math.min(1_000_000, Math.floor(getHeapStatistics().heap_size_limit / HEAP_PER_ROW));
const MAX_COLUMNS = 1_000;
const LARGEST_ROW_BYTES = 1_000_000;
const LINES_BEFORE_HEADER = 50;
const CHUNK_BYTES = 8 * 1024;

export interface SheetRow {
  /** As a spreadsheet shows it. */
  row: number;
  /** By meaning. One is undefined where the file says nothing of it. */
  cells: Partial<Record<string, string>>;
  /** Its lists add to what is there. */
  isAddition?: boolean;
  /** In a file with no heading for a column's name: the filled cells that are not read, one of which may hold it. */
  unread?: { heading: string; cell: string }[];
}

/** How the lines under one header are read. */
export interface Layout {
  ignoredColumns: string[];
  /** `asWritten` gives a cell with the spaces around it. A bad line throws. */
  read(cells: string[], asWritten: (index: number) => string): Omit<SheetRow, "row">[];
}

export interface Format {
  /** Takes the result of `spellingOf` for each heading. */
  fits(spellings: string[]): boolean;
  layoutOf(header: string[]): Layout;
}

/** Without case, spaces or punctuation, so `column_name` is also `Column Name` and `columnName`. */
export const spellingOf = (heading: string) => heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface Problem {
  row: number;
  message: string;
  /** It names a table or column that the catalog does not have. */
  isMissing?: boolean;
}

export interface Sheet {
  /** Equal for equal files. */
  digest: string;
  rows: SheetRow[];
  problems: Problem[];
  ignoredColumns: string[];
}

const SPLIT_IT = "Import it in parts, such as one dataset at a time.";
const TOO_MANY_CELLS = "It has more cells than the header. Put quotes around text that holds the separator.";

/** Reads the file in the first format that fits. `expected` says what a header must hold. */
export async function readSheet(file: Chunks, formats: Format[], expected: string): Promise<Sheet> {
  const text = await textOf(file);
  const {
    offset,
    row: headerRow,
    delimiter,
    format,
  } = findHeader(text.slice(0, LARGEST_ROW_BYTES), formats, expected);
  const table = text.slice(offset);
  if (hasMoreRows(table, delimiter, MAX_ROWS - headerRow + 1)) {
    throw new HeliosError("too-large", `The file has over ${formatNumber(MAX_ROWS)} rows. ${SPLIT_IT}`);
  }
  const records = Readable.from(inChunks(table)).pipe(
    parse({
      delimiter,
      record_delimiter: ["\r\n", "\n", "\r"],
      max_record_size: LARGEST_ROW_BYTES,
      // Empty cells add nothing to a row's size, but those past the last column then do.
      ignore_last_delimiters: MAX_COLUMNS,
      relax_column_count: true,
      relax_quotes: true,
      trim: true,
      // The parser builds an error for each row that is shorter than the header, which is slow.
      skip_empty_lines: true,
      info: true,
      raw: true,
    }),
  );

  const sheet: Sheet = { digest: hash("sha256", text), rows: [], problems: [], ignoredColumns: [] };
  let header: { width: number; layout: Layout } | undefined;
  try {
    for await (const { record, info, raw } of records as AsyncIterable<{
      record: string[];
      info: Info;
      raw: string;
    }>) {
      const row = headerRow - 1 + info.records + info.empty_lines;
      if (!header) {
        const width = record.findLastIndex(Boolean) + 1;
        header = { width, layout: format.layoutOf(record.slice(0, width)) };
        sheet.ignoredColumns = header.layout.ignoredColumns.filter(Boolean);
      } else if (record.some((cell) => cell.trim())) {
        const { width, layout } = header;
        noting(sheet.problems, row, () => {
          if (record.slice(width).some(Boolean)) throw new HeliosError("invalid", TOO_MANY_CELLS);
          for (const read of layout.read(record, untrimmed(record, raw, delimiter)))
            sheet.rows.push({ row, ...read });
        });
      }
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

/** Turns what `work` refuses into a problem of this row. */
export function noting(problems: Problem[], row: number, work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof HeliosError)) throw error;
    problems.push({ row, message: error.message, ...(error.code === "not-found" && { isMissing: true }) });
  }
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

/** The header is the first line that names the columns. It also shows what separates them. */
function findHeader(text: string, formats: Format[], expected: string) {
  let row = 0;
  for (const { 0: line, index: offset } of text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    if (++row > LINES_BEFORE_HEADER) break;
    for (const delimiter of [",", ";", "\t", "|"]) {
      const spellings = line.split(delimiter, MAX_COLUMNS).map(spellingOf);
      const format = formats.find(({ fits }) => fits(spellings));
      if (format) return { offset, row, delimiter, format };
    }
  }
  throw new HeliosError("invalid", `The file has no header row with ${expected}. It must be CSV in UTF-8.`);
}

/** `"Note "` and `Note` may be two columns, and a spreadsheet saves both without quotes. */
function untrimmed(cells: string[], line: string, delimiter: string): (index: number) => string {
  const written = line
    .replace(/"[^"]*"/g, '""')
    .replace(/[\r\n]/g, "")
    .split(delimiter, cells.length);
  return (index) => (written[index]?.trim() === cells[index] ? written[index] : cells[index]) ?? "";
}
