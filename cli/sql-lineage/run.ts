import { once } from "node:events";
import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import type { SqlDialect } from "#catalog/model/systems.ts";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { printableJson } from "#catalog/util/text.ts";
import { analyseSql } from "#crawler/sql/analyse.ts";
import type { AnalysisOptions } from "#crawler/sql/analysis.ts";
import { overLimit } from "#crawler/sql/limits.ts";
import { EXIT, type GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";
import { answerLine, MAX_CHARACTERS } from "./answer.ts";
import { describeAnalysis } from "./describe.ts";

export interface SqlLineageOptions extends GlobalOptions {
  dialect?: SqlDialect;
  project?: string;
  dataset?: string;
  ndjson?: boolean;
}

function requireRoomFor(subject: string, text: string): void {
  if (text.length > MAX_CHARACTERS)
    throw new HeliosError("too-large", `${overLimit(subject, MAX_CHARACTERS, "characters")}.`);
}

async function textOf(input: Readable): Promise<string> {
  let text = "";
  for await (const chunk of input.setEncoding("utf8")) {
    text += chunk;
    requireRoomFor("The SQL", text);
  }
  return text.replace(/^\uFEFF/, "");
}

export async function run(file: string | undefined, options: SqlLineageOptions): Promise<void> {
  const isPiped = file === undefined || file === "-";
  const input = isPiped ? process.stdin : createReadStream(file);
  const defaults = {
    dialect: options.dialect,
    defaultProject: options.project,
    defaultDataset: options.dataset,
  };
  try {
    if (options.ndjson) await answerLines(input, defaults);
    else printAnalysis(await textOf(input), defaults, options);
  } catch (error) {
    if (error !== input.errored) throw error;
    throw new HeliosError("invalid", `Cannot read ${isPiped ? "standard input" : file}: ${messageOf(error)}`);
  }
}

/** Answers all the lines that have arrived in one write, so that another program can also converse with it. */
async function answerLines(input: Readable, defaults: AnalysisOptions): Promise<void> {
  let lineNumber = 0;
  const answer = (line: string): string => {
    lineNumber++;
    const request = line.trim();
    return request && `${printableJson(JSON.stringify(answerLine(request, lineNumber, defaults)))}\n`;
  };

  let unfinished = "";
  for await (const chunk of input.setEncoding("utf8")) {
    const lines: string[] = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    if (!process.stdout.write(lines.map(answer).join(""))) await once(process.stdout, "drain");
    requireRoomFor(`Input line ${lineNumber + 1}`, unfinished);
  }
  process.stdout.write(answer(unfinished));
}

function printAnalysis(sql: string, defaults: AnalysisOptions, options: GlobalOptions): void {
  if (sql.includes("\0")) throw new HeliosError("invalid", "The SQL is not UTF-8 text. Save it as UTF-8.");
  const analysis = analyseSql(sql, defaults);
  printResult(options, analysis, describeAnalysis);
  if (analysis.errors.length > 0) process.exitCode = EXIT.partial;
}
