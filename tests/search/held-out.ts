// Questions that no one chose: a third of an export's descriptions are taken out, and asked for.

import { hash } from "node:crypto";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { groupBy } from "#catalog/util/group-by.ts";
import { familyOf } from "./relevance.ts";

const MOST_QUESTIONS = 200;

export function tablesIn(path) {
  const file = join(path, "tables.ndjson");
  const text = existsSync(file) ? readFileSync(file) : gunzipSync(readFileSync(`${file}.gz`));
  return `${text}`
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

const nameOf = ({ tableReference: { projectId, datasetId, tableId } }) =>
  `${projectId}.${datasetId}.${tableId}`;

function firstSentenceOf({ description = "" }) {
  const [sentence] = description.replace(/\s+/g, " ").split(/\.(?: |$)/);
  const length = sentence.trim().split(" ").length;
  return length >= 4 && length <= 20 && /^[\w ,'()/-]+$/.test(sentence) ? sentence.trim() : "";
}

/** Copies the export to `folder` without those descriptions, and returns the questions. */
export function holdOutDescriptions(path, folder) {
  cpSync(path, folder, { recursive: true });
  const file = join(folder, "tables.ndjson");
  const tables = tablesIn(path);
  const bySentence = groupBy(tables.map((table) => [firstSentenceOf(table), table]));
  bySentence.delete("");
  const held = [...bySentence]
    .sort(([a], [b]) => hash("sha1", a).localeCompare(hash("sha1", b)))
    .slice(0, Math.min(bySentence.size / 3, MOST_QUESTIONS));
  for (const table of held.flatMap(([, described]) => described)) table.description = undefined;
  rmSync(`${file}.gz`, { force: true });
  writeFileSync(file, tables.map((table) => `${JSON.stringify(table)}\n`).join(""));
  return held.map(([question, described]) => ({
    question,
    kind: "held out",
    accepted: new Set(described.map((table) => familyOf(nameOf(table)))),
  }));
}
