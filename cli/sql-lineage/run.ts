import { once } from "node:events";
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { HeliosError, messageOf } from "#catalog/model/errors.ts";
import { type AnalysisOptions, analyseSql } from "#crawler/sql/analyse.ts";
import { EXIT, type GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";
import { answerLine } from "./answer.ts";
import { describeAnalysis } from "./describe.ts";

export interface SqlLineageOptions extends GlobalOptions {
  project?: string;
  dataset?: string;
  ndjson?: boolean;
}

export async function run(file: string | undefined, options: SqlLineageOptions): Promise<void> {
  const isPiped = file === undefined || file === "-";
  const input = isPiped ? process.stdin : createReadStream(file);
  const defaults = { defaultProject: options.project, defaultDataset: options.dataset };
  try {
    if (options.ndjson) await answerLines(input, defaults);
    else printAnalysis(await text(input), defaults, options);
  } catch (error) {
    if (error !== input.errored) throw error;
    throw new HeliosError("invalid", `Cannot read ${isPiped ? "standard input" : file}: ${messageOf(error)}`);
  }
}

/** Answers as lines arrive, so that another program can hold a conversation with it. */
async function answerLines(input: Readable, defaults: AnalysisOptions): Promise<void> {
  let lineNumber = 0;
  for await (const untrimmed of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
    lineNumber++;
    const line = untrimmed.trim();
    if (line === "") continue;
    const hasRoom = process.stdout.write(`${JSON.stringify(answerLine(line, lineNumber, defaults))}\n`);
    if (!hasRoom) await once(process.stdout, "drain");
  }
}

function printAnalysis(sql: string, defaults: AnalysisOptions, options: GlobalOptions): void {
  if (sql.includes("\0")) throw new HeliosError("invalid", "The SQL is not UTF-8 text. Save it as UTF-8.");
  const analysis = analyseSql(sql, defaults);
  printResult(options, analysis, describeAnalysis);
  if (analysis.errors.length > 0) process.exitCode = EXIT.partial;
}
