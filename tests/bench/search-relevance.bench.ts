// MRR@10 on the shared warehouses: of Helios, of its weights fitted elsewhere, of each signal, and of two peers.
// Mozilla's warehouse is the export in HELIOS_BENCH_EXPORT.

import { join } from "node:path";
import { Meilisearch } from "meilisearch";
import { openCatalog } from "#catalog/background";
import { catalogSettings } from "#catalog/model/settings/catalog.ts";
import { updateSearchIndex } from "#catalog/search";
import { FITTED_WEIGHTS, STANDING_WEIGHTS } from "#catalog/search/weights.ts";
import { closeCatalog } from "#catalog/store";
import { fitWeights, rankedWith, withShortlists } from "#tests/search/fit.ts";
import { holdOutDescriptions, tablesIn } from "#tests/search/held-out.ts";
import { documentOf, fillOpenSearch } from "#tests/search/opensearch-peer.ts";
import {
  familyOf,
  meanReciprocalRank,
  rankIn,
  rankQuestions,
  readCompanyQuestions,
  readQuestions,
} from "#tests/search/relevance.ts";
import { canInstallServers, startMeilisearch, startOpenSearch } from "#tests/search/servers.ts";
import { projectWith, runHelios } from "#tests/support/helios.ts";
import { hasTestData, testData } from "#tests/support/test-data.ts";

if (!hasTestData || !process.env.HELIOS_BENCH_EXPORT) {
  console.log("Skipped: needs HELIOS_TEST_DATA, and Mozilla's export in HELIOS_BENCH_EXPORT.");
  process.exit();
}

const meilisearch = canInstallServers && (await startMeilisearch());
const openSearch = canInstallServers && (await startOpenSearch());

async function crawl(cwd, path) {
  projectWith({ sources: [{ name: "warehouse", type: "bigquery-export", path }], search: {} }, cwd);
  const { code, stderr } = await runHelios(["crawl"], { cwd });
  if (code !== 0) throw new Error(stderr);
}

async function withSearch(cwd, search, use) {
  const catalog = await openCatalog(join(cwd, ".helios"), catalogSettings.parse({ search }));
  const [problem] = await updateSearchIndex(catalog);
  if (problem) throw new Error(problem.message);
  return use(catalog).finally(() => closeCatalog(catalog));
}

/** With its default ranking, and the fields in their order of weight. */
async function fillMeilisearch(tables, uid) {
  const index = new Meilisearch({ host: meilisearch.settings.url, apiKey: meilisearch.settings.key }).index(
    uid,
  );
  const searchableAttributes = ["table", "schema", "description", "columns", "columnDescriptions"];
  await index.updateSettings({ searchableAttributes });
  const documents = tables.map((table, id) => ({ id, ...documentOf(table) }));
  await index.addDocuments(documents, { primaryKey: "id" }).waitTask({ timeout: 0 });
  return async (query) => {
    const { hits } = await index.search(query, {
      limit: 10,
      attributesToRetrieve: ["name"],
    });
    return { names: hits.map(({ name }) => name) };
  };
}

async function askPeer(ask, questions) {
  const ranked = [];
  for (const each of questions)
    ranked.push({ ...each, rank: rankIn((await ask(each.question)).names, each) });
  return ranked;
}

async function measure(name, path, asked) {
  const questions = asked.map((each) => ({ ...each, warehouse: name }));
  const cwd = projectWith({});
  await crawl(cwd, path);
  const rankAll = (catalog) => rankQuestions(catalog, questions);
  const shortlists = await withSearch(cwd, {}, (catalog) => withShortlists(catalog, questions));
  const ranked = {
    Helios: await withSearch(cwd, {}, rankAll),
    "words only": await withSearch(cwd, { semantic: false }, rankAll),
  };
  if (canInstallServers) {
    // The peers get one shard of each family, as Helios does.
    const tables = [
      ...new Map(tablesIn(path).map((table) => [familyOf(documentOf(table).name), table])).values(),
    ];
    const search = { meilisearch: { ...meilisearch.settings, index: name } };
    ranked["on Meilisearch"] = await withSearch(cwd, search, rankAll);
    ranked.OpenSearch = await askPeer(await fillOpenSearch(openSearch.url, tables, name), questions);
    ranked["plain Meilisearch"] = await askPeer(await fillMeilisearch(tables, `plain-${name}`), questions);
  }
  const heldOut = holdOutDescriptions(path, join(cwd, "export")).map((each) => ({
    ...each,
    warehouse: name,
  }));
  await crawl(cwd, "export");
  return {
    shortlists,
    ranked,
    heldOut: await withSearch(cwd, {}, (catalog) => withShortlists(catalog, heldOut)),
  };
}

const warehouses = await Promise.all([
  measure("company", process.env.HELIOS_BENCH_EXPORT, readCompanyQuestions()),
  measure("public", testData("public-warehouse"), readQuestions()),
]);
for (const server of [meilisearch, openSearch]) if (server) await server.stop();

/** Each warehouse's questions, under weights that were fitted on the other's. */
const crossFitted = (without = []) =>
  warehouses.flatMap(({ shortlists, heldOut }, at) =>
    rankedWith(fitWeights(warehouses[1 - at].shortlists, without), [...shortlists, ...heldOut]),
  );

const isOf =
  (name, isKind) =>
  ({ warehouse, kind }) =>
    warehouse === name && isKind(kind);
const SETS = {
  company: isOf("company", (kind) => kind !== "held out"),
  "public, long": isOf("public", (kind) => kind === "long"),
  "public, short": isOf("public", (kind) => kind !== "long" && kind !== "held out"),
  "held out": ({ kind }) => kind === "held out",
};
const tableOf = (rows, columns, cell) =>
  console.table(
    Object.fromEntries(
      Object.entries(rows).map(([name, row]) => [
        name,
        Object.fromEntries(Object.entries(columns).map(([title, column]) => [title, cell(row, column)])),
      ]),
    ),
  );
const score = (isWanted, ranked) => Number(meanReciprocalRank(ranked.filter(isWanted)).toFixed(3)) || "";

const cross = crossFitted();
const kinds = cross.map(({ warehouse, kind }) => [
  `  ${warehouse}, ${kind}`,
  isOf(warehouse, (it) => it === kind),
]);
const systems = Object.keys(warehouses[0].ranked).map((name) => [
  name,
  warehouses.flatMap(({ ranked }) => ranked[name]),
]);
tableOf(
  { ...SETS, ...Object.fromEntries(kinds) },
  { "fitted on the other": cross, ...Object.fromEntries(systems) },
  score,
);

console.log("Fitted on the other warehouse, without each signal");
const signals = Object.keys({ ...FITTED_WEIGHTS, ...STANDING_WEIGHTS });
const ablations = {
  "(none)": cross,
  ...Object.fromEntries(signals.map((name) => [name, crossFitted([name])])),
};
tableOf(ablations, SETS, (ranked, isWanted) => score(isWanted, ranked));

const fitted = fitWeights(warehouses.flatMap(({ shortlists }) => shortlists));
console.log(
  "Fitted on both:",
  Object.keys(FITTED_WEIGHTS)
    .map((name) => `${name}: ${fitted[name].toFixed(1)}`)
    .join(", "),
);
