import {
  type CrawlContext,
  type Diagnosis,
  emptyCrawlContext,
  type InventoryRecord,
} from "#catalog/model/source.ts";
import { HeliosError } from "#catalog/util/errors.ts";
import { countOf } from "#catalog/util/format.ts";

const TABLES_TRIED = 50;

/** Begins a crawl and stores nothing, which tests exactly the permissions that a crawl needs. */
export async function diagnoseByReading(
  inventory: (context: CrawlContext) => AsyncIterable<InventoryRecord>,
  { label, noun }: { label: string; noun: string },
): Promise<Diagnosis[]> {
  const warnings: Diagnosis[] = [];
  let found = 0;
  try {
    for await (const record of inventory(emptyCrawlContext(new AbortController().signal))) {
      if (record.type === "table") found++;
      if (record.type === "problem") {
        const { subject, message } = record.problem;
        warnings.push({ subject, outcome: "warning", message });
      }
      if (found + warnings.length > TABLES_TRIED) break;
    }
  } catch (error) {
    if (!(error instanceof HeliosError)) throw error;
    return [{ subject: "connection", outcome: "failed", message: error.message }];
  }
  const isCutShort = found + warnings.length > TABLES_TRIED;
  const message =
    found > 0
      ? `${label} shows ${isCutShort ? "at least " : ""}${countOf(found, noun)}.`
      : `${label} answers, but no ${noun} can be read. Check the account's permissions, and include and exclude.`;
  return [{ subject: "connection", outcome: found > 0 ? "ok" : "warning", message }, ...warnings];
}
