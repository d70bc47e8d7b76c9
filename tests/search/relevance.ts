import { readFileSync } from "node:fs";
import { asSeenBy } from "#catalog/access";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { search } from "#catalog/search";
import { testData } from "#tests/support/test-data.ts";

export const familyOf = (name) => name.replace(/(?<!\d)(1[7-9]|20)\d\d(\d\d){0,2}$/, "*");

function read(warehouse, file) {
  const lines = readFileSync(testData(warehouse, file), "utf8").trim().split("\n");
  return lines
    .map((line) => JSON.parse(line))
    .map(({ question, kind = "long", tables }) => ({
      question,
      kind,
      accepted: new Set(tables.map(familyOf)),
    }));
}

/** Spider 2.0's long questions, and the model-labelled short queries. */
export const readQuestions = () =>
  ["questions.ndjson", "short-queries.ndjson"].flatMap((file) => read("public-warehouse", file));

/** The model-labelled questions about Mozilla's warehouse. */
export const readCompanyQuestions = () => read("company-warehouse", "questions.ndjson");

/** The rank of the first accepted table, or Infinity beyond ten. */
export const rankIn = (names, { accepted }) =>
  names.slice(0, 10).findIndex((name) => accepted.has(familyOf(name))) + 1 || Number.POSITIVE_INFINITY;

export async function rankQuestions(catalog, questions) {
  const ranked = [];
  for (const each of questions) {
    const { results, engine } = await search(asSeenBy(catalog, ADMINISTRATOR), {
      q: each.question,
      limit: 10,
    });
    ranked.push({
      ...each,
      rank: rankIn(
        results.map(({ name }) => name),
        each,
      ),
      engine,
    });
  }
  return ranked;
}

const meanOf = (ranked, value) => ranked.reduce((sum, { rank }) => sum + value(rank), 0) / ranked.length;

export const meanReciprocalRank = (ranked) => meanOf(ranked, (rank) => 1 / rank);
