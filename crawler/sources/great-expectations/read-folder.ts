import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Problem } from "#catalog/model/crawl.ts";
import type { TestResult } from "#catalog/model/health.ts";
import type { TableMapping } from "#catalog/model/lineage-event.ts";
import type { Diagnosis } from "#catalog/model/source.ts";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { countOf } from "#catalog/util/format.ts";
import { readJsonFile } from "#catalog/util/json-file.ts";
import { readValidation } from "./read-validation.ts";

async function resultFilesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true }).catch((error) => {
    throw new HeliosError("unavailable", `Cannot read the folder of validation results: ${messageOf(error)}`);
  });
  return entries.filter((entry) => /\.json$/i.test(entry) && !/(^|[\\/])\./.test(entry)).sort();
}

/** Reads every result below a folder such as `gx/uncommitted/validations`. A bad file does not stop the others. */
export async function* readFolder(
  folder: string,
  mapping: TableMapping,
): AsyncGenerator<TestResult | { type: "problem"; problem: Problem }> {
  const files = await resultFilesIn(folder);
  if (files.length === 0) {
    yield {
      type: "problem",
      problem: { subject: folder, message: "It holds no .json files yet.", notice: true },
    };
  }
  for (const file of files) {
    try {
      yield* readValidation(await readJsonFile(join(folder, file)), mapping);
    } catch (error) {
      yield { type: "problem", problem: { subject: file, message: messageOf(error) } };
    }
  }
}

export async function diagnoseFolder(folder: string, mapping: TableMapping): Promise<Diagnosis[]> {
  const troubles: Diagnosis[] = [];
  let results = 0;
  for await (const record of readFolder(folder, mapping)) {
    if (record.type === "test-result") results++;
    else
      troubles.push({ subject: record.problem.subject, outcome: "warning", message: record.problem.message });
  }
  return [
    { subject: folder, outcome: "ok", message: `It holds ${countOf(results, "result")}.` },
    ...troubles.slice(0, 20),
  ];
}
