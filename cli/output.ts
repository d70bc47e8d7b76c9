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
  console.log(options.json ? JSON.stringify(result, null, 2) : printable(describe(result).join("\n")));
}

/** Aligns rows into columns, one line each. */
export function columns(rows: string[][], indent = ""): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  }
  const pad = (cell: string, index: number) => cell.replace(/\s+/g, " ").padEnd(widths[index] ?? 0);
  return rows.map((row) => `${indent}${row.map(pad).join("  ")}`.trimEnd());
}
