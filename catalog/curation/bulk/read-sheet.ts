import { hash } from "node:crypto";
import { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import { getHeapStatistics } from "node:v8";
import { CsvError, type Info, parse } from "csv-parse";
import { unescapeCell } from "#catalog/util/csv.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { formatNumber } from "#catalog/util/format.ts";
import { type Heading, type HeadingField, isHeader, readHeadings } from "./headings.ts";

export const LARGEST_IMPORT_MB = 100;
/** What a row may take while its changes are planned. On a small machine, this lowers the limit on rows. */
const HEAP_PER_ROW = 2_000;
const MAX_ROWS = Math.min(1_000_000, Math.floor(getHeapStatistics().heap_size_limit / HEAP_PER_ROW));
const MAX_COLUMNS = 1_000;
const LARGEST_ROW_BYTES = 1_000_000;
const LINES_BEFORE_HEADER = 50;
const CHUNK_BYTES = 8 * 1024;

/** A cell is undefined where the file has no such column. Rows are numbered as a spreadsheet shows them. */
export type SheetRow = {
  row: number;
  /** In a file with no heading for a column's name: the filled cells that are not read, one of which may hold it. */
  unread?: { heading: string; cell: string }[];
} & Partial<Record<HeadingField, string>>;

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface Problem {
  row: number;
  message: string;
}

export interface Sheet {
  /** Equal for equal files. */
  digest: string;
  rows: SheetRow[];
  problems: Problem[];
  ignoredColumns: string[];
}

const SPLIT_IT = "Import it in parts, such as one dataset at a time.";

export async function readSheet(file: Chunks): Promise<Sheet> {
  const text = await textOf(file);
  const { offset, row: headerRow, delimiter } = findHeader(text.slice(0, LARGEST_ROW_BYTES));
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
  let header: Heading[] | undefined;
  try {
    for await (const { record, info, raw } of records as AsyncIterable<{
      record: string[];
      info: Info;
      raw: string;
    }>) {
      const row = headerRow - 1 + info.records + info.empty_lines;
      if (!header) header = readHeader(sheet, record);
      else if (record.some((cell) => cell.trim())) {
        const read = readRow(header, row, withNamesUntrimmed(header, record, raw, delimiter));
        if ("message" in read) sheet.problems.push(read);
        else sheet.rows.push(read);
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
function findHeader(text: string) {
  let row = 0;
  for (const { 0: line, index: offset } of text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    if (++row > LINES_BEFORE_HEADER) break;
    for (const delimiter of [",", ";", "\t", "|"]) {
      if (isHeader(line.split(delimiter, MAX_COLUMNS))) return { offset, row, delimiter };
    }
  }
  throw new HeliosError(
    "invalid",
    'The file has no header row with "name" (or "table") and at least one of "description" (or "comment"), "owners" and "tags". It must be CSV in UTF-8.',
  );
}

function readHeader(sheet: Sheet, cells: string[]): Heading[] {
  const headings = readHeadings(cells.slice(0, cells.findLastIndex(Boolean) + 1));
  sheet.ignoredColumns = headings.flatMap(({ text, meaning }) => (text && !meaning ? text : []));
  return headings;
}

/** `"Note "` and `Note` may be two columns, and a spreadsheet saves both without quotes. */
function withNamesUntrimmed(header: Heading[], cells: string[], line: string, delimiter: string): string[] {
  const written = line
    .replace(/"[^"]*"/g, '""')
    .replace(/[\r\n]/g, "")
    .split(delimiter, header.length);
  return cells.map((cell, index) => {
    const meaning = header[index]?.meaning;
    const isName = meaning === "name" || meaning === "column";
    return isName && written[index]?.trim() === cell ? (written[index] as string) : cell;
  });
}

function readRow(header: Heading[], row: number, cells: string[]): SheetRow | Problem {
  if (cells.slice(header.length).some(Boolean)) {
    return {
      row,
      message: "It has more cells than the header. Put quotes around text that holds the separator.",
    };
  }
  const columnAt = header.findIndex(({ meaning }) => meaning === "column");
  const subject = cells[columnAt]?.trim() ? "column" : "asset";
  const read: SheetRow = { row };
  for (const [index, { text, meaning, onlyFor = subject }] of header.entries()) {
    const cell = cells[index];
    if (cell === undefined) break;
    if (!meaning) {
      if (cell && columnAt < 0) read.unread = [...(read.unread ?? []), { heading: text, cell }];
    } else if (onlyFor === subject) read[meaning] = unescapeCell(cell);
    else if (cell.trim()) {
      const names = subject === "column" ? "names a column" : "names no column";
      const advice = 'Give the table and each column a row, under "description".';
      return { row, message: `Its "${text}" is filled in, but it ${names}. ${advice}` };
    }
  }
  return read;
}
