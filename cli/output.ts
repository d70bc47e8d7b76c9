import { once } from "node:events";
import { describeGaps, type LineageGap } from "#catalog/model/lineage-gaps.ts";
import { printableJson } from "#catalog/util/text.ts";
import type { GlobalOptions } from "./options.ts";

/** Text from a warehouse must not be able to move the cursor or recolour the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, " ");
}

/** Prints `result` as JSON under `--json`, and otherwise the lines that describe it. */
export function printResult<T>(
  options: Pick<GlobalOptions, "json">,
  result: T,
  describe: (result: T) => string[],
) {
  console.log(
    options.json ? printableJson(JSON.stringify(result, null, 2)) : printable(describe(result).join("\n")),
  );
}

export function gapLines(gaps: LineageGap[]): string[] {
  const lines = describeGaps(gaps);
  return lines.length === 0 ? [] : ["", "This may be incomplete", ...lines.map((line) => `  ${line}`)];
}

interface LongResult<Item> {
  /** The fields that JSON has before the list. */
  head: object;
  listName: string;
  items: Iterable<Item>;
  asJson(item: Item): unknown;
  describe(item: Item): string[];
  lastLine: string;
}

const CHUNK_LENGTH = 65_536;

/** Like `printResult`, for a list that may be too long to hold as one text. JSON has a line for each item. */
export async function printLongResult<Item>(options: Pick<GlobalOptions, "json">, result: LongResult<Item>) {
  const { head, listName, items, asJson, describe, lastLine } = result;
  const clean = options.json ? printableJson : printable;
  let text = options.json ? JSON.stringify({ ...head, [listName]: [] }).slice(0, -"]}".length) : "";
  let comma = "";
  for (const item of items) {
    text += options.json ? `${comma}\n${JSON.stringify(asJson(item))}` : `${describe(item).join("\n")}\n`;
    comma = ",";
    if (text.length < CHUNK_LENGTH) continue;
    if (!process.stdout.write(clean(text))) await once(process.stdout, "drain");
    text = "";
  }
  console.log(clean(text + (options.json ? "\n]}" : lastLine)));
}

/** Aligns rows into columns, one line each. */
export function columns(rows: string[][], indent = ""): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  }
  const pad = (cell: string, index: number) => cell.replace(/\s{2,}|[^\S ]/g, " ").padEnd(widths[index] ?? 0);
  return rows.map((row) => `${indent}${row.map(pad).join("  ")}`.trimEnd());
}
