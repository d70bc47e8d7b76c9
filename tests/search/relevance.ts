import { readFileSync } from "node:fs";
import { asSeenBy } from "#catalog/access";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { search } from "#catalog/search";
import { testData } from "#tests/support/test-data.ts";

const familyOf = (name) => name.replace(/(?<!\d)(1[7-9]|20)\d\d(\d\d){0,2}$/, "*");

const read = (file) =>
  readFileSync(testData("public-warehouse", file), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Spider 2.0's long questions, and the model-labelled short queries. */
export function readQuestions() {
  return [...read("questions.ndjson"), ...read("short-queries.ndjson")].map(
    ({ question, kind = "long", tables }) => ({
      question,
      kind,
      dataset: tables[0].split(".")[1],
      accepted: new Set(tables.map(familyOf)),
    }),
  );
}

/** Each question with the rank of its first accepted table, or Infinity beyond ten. */
export async function rankQuestions(catalog, questions) {
  const ranked = [];
  for (const each of questions) {
    const { results, engine } = await search(asSeenBy(catalog, ADMINISTRATOR), {
      q: each.question,
      limit: 10,
    });
    const rank =
      results.findIndex(({ name }) => each.accepted.has(familyOf(name))) + 1 || Number.POSITIVE_INFINITY;
    ranked.push({ ...each, rank, engine });
  }
  return ranked;
}

const meanOf = (ranked, value) => ranked.reduce((sum, { rank }) => sum + value(rank), 0) / ranked.length;

export const meanReciprocalRank = (ranked) => meanOf(ranked, (rank) => 1 / rank);
export const hitRate = (ranked, within) => meanOf(ranked, (rank) => Number(rank <= within));
