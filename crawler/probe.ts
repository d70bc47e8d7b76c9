// Looks at a source without storing anything.

import type { Problem } from "#catalog/model/crawl.ts";
import { fullName } from "#catalog/model/names.ts";
import { type Diagnosis, emptyCrawlContext, type SourceRecord } from "#catalog/model/source.ts";
import type { SourcePreview } from "#catalog/sources";
import { messageOf } from "#catalog/util/errors.ts";
import type { ConfiguredSource } from "./configured-source.ts";

const PREVIEW_ITEMS = 100;
const PREVIEW_PROBLEMS = 10;

type Redact = (text: string) => string;

const redacted = <Found extends Problem>(found: Found, redact: Redact): Found => ({
  ...found,
  subject: redact(found.subject),
  message: redact(found.message),
});

export async function diagnoseSource({ open }: ConfiguredSource, redact: Redact): Promise<Diagnosis[]> {
  const found = await open()
    .then((source) => source.diagnose())
    .catch((error): Diagnosis[] => [{ subject: "connection", outcome: "failed", message: messageOf(error) }]);
  return found.map((diagnosis) => redacted(diagnosis, redact));
}

/** The options, or why there are none. */
export function optionsOf({ open }: ConfiguredSource, redact: Redact): Promise<string[] | string> {
  return open()
    .then((source) => source.listOptions?.() ?? [])
    .catch((error) => redact(messageOf(error)));
}

/** The first things that a crawl would find. When the signal fires it returns what it has, even if the source hangs. */
export async function previewOf(
  { name, open }: ConfiguredSource,
  { uploadFolder, redact, signal }: { uploadFolder: string; redact: Redact; signal: AbortSignal },
): Promise<SourcePreview> {
  const found: SourcePreview["found"] = [];
  const problems: Problem[] = [];

  async function readsToTheEnd(): Promise<boolean> {
    const records = (await open()).inventory({ ...emptyCrawlContext(signal), uploadFolder });
    for await (const record of records) {
      if (record.type === "problem") problems.push(record.problem);
      const item = itemOf(record);
      if (item && found.length === PREVIEW_ITEMS) return false;
      if (item) found.push(item);
    }
    return true;
  }

  const isWhole = await Promise.race([
    new Promise<false>((resolve) => signal.addEventListener("abort", () => resolve(false))),
    readsToTheEnd().catch((error) => {
      problems.unshift({ subject: name, message: messageOf(error) });
      return true;
    }),
  ]);
  return {
    found,
    truncated: !isWhole,
    problems: problems.slice(0, PREVIEW_PROBLEMS).map((problem) => redacted(problem, redact)),
  };
}

function itemOf(record: SourceRecord): SourcePreview["found"][number] | undefined {
  if (record.type === "table")
    return { name: fullName(record.ref), kind: record.facts.kind, columnCount: record.columns.length };
  if (record.type !== "declaration") return undefined;
  const { title, name, resourceType, columns } = record.node;
  return { name: title ?? name, kind: resourceType, columnCount: columns.length };
}
