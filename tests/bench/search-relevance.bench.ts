import { join } from "node:path";
import { openCatalog } from "#catalog/background";
import { catalogSettings } from "#catalog/model/settings/catalog.ts";
import { updateSearchIndex } from "#catalog/search";
import { WEIGHTS } from "#catalog/search/weights.ts";
import { closeCatalog } from "#catalog/store";
import { hitRate, meanReciprocalRank, rankQuestions, readQuestions } from "#tests/search/relevance.ts";
import { canInstallServers, startMeilisearch } from "#tests/search/servers.ts";
import { projectWith, runHelios } from "#tests/support/helios.ts";
import { hasTestData, testData } from "#tests/support/test-data.ts";

if (!hasTestData) {
  console.log("Skipped: needs the public warehouse in HELIOS_TEST_DATA.");
  process.exit();
}

const FOLDS = 5;
const questions = readQuestions();
const KINDS = {
  "long questions (goal 0.76)": ({ kind }) => kind === "long",
  "short queries (goal 0.88)": ({ kind }) => kind !== "long",
  ...Object.fromEntries(
    ["topic", "name", "column", "typo", "synonym"].map((name) => [`  ${name}`, ({ kind }) => kind === name]),
  ),
};

const cwd = projectWith({
  sources: [{ name: "public", type: "bigquery-export", path: testData("public-warehouse") }],
});
const crawl = await runHelios(["crawl"], { cwd });
if (crawl.code !== 0) throw new Error(crawl.stderr);

async function withSearch(search, use) {
  const catalog = await openCatalog(join(cwd, ".helios"), catalogSettings.parse({ search }));
  const [problem] = await updateSearchIndex(catalog);
  if (problem) throw new Error(problem.message);
  return use(catalog).finally(() => closeCatalog(catalog));
}

/**
 * Halves and raises each weight in turn. For each fold of datasets, takes whichever variation does best on the
 * other folds and scores it on this one. A result near the plain one shows that no weight is fitted to a dataset.
 */
async function crossValidate(catalog) {
  const variations = [await rankQuestions(catalog, questions)];
  for (const [name, value] of Object.entries(WEIGHTS)) {
    for (const factor of [0.5, 1.5]) {
      WEIGHTS[name] = value * factor;
      variations.push(await rankQuestions(catalog, questions));
    }
    WEIGHTS[name] = value;
  }
  const datasets = [...new Set(questions.map(({ dataset }) => dataset))].sort();
  return Array.from({ length: FOLDS }, (_, fold) => {
    const isHeldOut = ({ dataset }) => datasets.indexOf(dataset) % FOLDS === fold;
    const quality = (ranked) => meanReciprocalRank(ranked.filter((each) => !isHeldOut(each)));
    return variations.reduce((best, next) => (quality(next) > quality(best) ? next : best)).filter(isHeldOut);
  }).flat();
}

async function onMeilisearch() {
  const server = await startMeilisearch();
  const ranked = await withSearch({ meilisearch: server.settings }, rankAll).finally(server.stop);
  if (ranked.some(({ engine }) => engine !== "meilisearch")) throw new Error("Meilisearch did not serve.");
  return ranked;
}

const rankAll = (catalog) => rankQuestions(catalog, questions);
const embedded = await withSearch({}, rankAll);
const others = {
  "cross-validated": await withSearch({}, crossValidate),
  "words only": await withSearch({ semantic: false }, rankAll),
  ...(canInstallServers && { Meilisearch: await onMeilisearch() }),
};

const rounded = (value) => Number(value.toFixed(3));
const rowOf = (isOfKind) => ({
  queries: questions.filter(isOfKind).length,
  ...Object.fromEntries(
    [1, 5, 10].map((top) => [`hit@${top}`, rounded(hitRate(embedded.filter(isOfKind), top))]),
  ),
  ...Object.fromEntries(
    Object.entries({ "MRR@10": embedded, ...others }).map(([name, ranked]) => [
      name,
      rounded(meanReciprocalRank(ranked.filter(isOfKind))),
    ]),
  ),
});
console.table(Object.fromEntries(Object.entries(KINDS).map(([name, isOfKind]) => [name, rowOf(isOfKind)])));
