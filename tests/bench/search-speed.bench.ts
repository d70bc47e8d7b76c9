import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { columnsOf, largeWarehouse, realTables, writeLargeExport } from "#tests/search/large-warehouse.ts";
import { fillOpenSearch } from "#tests/search/opensearch-peer.ts";
import { readQuestions } from "#tests/search/relevance.ts";
import { canInstallServers, startOpenSearch } from "#tests/search/servers.ts";
import { seededRandom } from "#tests/support/generated-warehouse.ts";
import { projectWith, runHelios, startHelios } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { hasTestData } from "#tests/support/test-data.ts";

if (!hasTestData || !canInstallServers) {
  console.log("Skipped: needs the public warehouse in HELIOS_TEST_DATA, and micromamba.");
  process.exit();
}

/** OpenSearch takes part up to this size. HELIOS_BENCH_TABLES=500000 times Helios alone. */
const COMPARED_SIZE = 100_000;
const SIZE = Number(process.env.HELIOS_BENCH_TABLES ?? COMPARED_SIZE);
const COMMON_WORDS = `id date name type code value year state count number description status time total
  source created updated key level data_type customer_id start_date`.split(/\s+/);

const originals = realTables();
const questions = readQuestions();

/** What people type, drawn from the warehouse itself. */
function sampledQueries(seed, each) {
  const random = seededRandom(seed);
  const sample = (make) => Array.from({ length: each }, () => make(random.pick(originals)));
  const columnOf = ({ fields }) => random.pick(columnsOf(fields))?.path ?? "id";
  return {
    "one or two letters": sample((table) => columnOf(table).slice(0, random.between(1, 2))),
    "names, half typed": sample(({ tableId }) => tableId.slice(0, random.between(3, 14))),
    "table names": sample(({ datasetId, tableId }) =>
      random.chance(0.5) ? tableId : `${datasetId} ${tableId}`,
    ),
    "column names": sample(columnOf),
  };
}

const sentences = originals.flatMap(
  ({ description }) => description?.replace(/[^\w ]/g, " ").slice(0, 300) || [],
);
const warmUp = [...Object.values(sampledQueries(1, 400)).flat(), ...sentences.slice(0, 200)];
const timed = {
  "common words": COMMON_WORDS,
  ...sampledQueries(2, 80),
  "short queries": questions.filter(({ kind }) => kind !== "long").map(({ question }) => question),
  "long questions": questions.filter(({ kind }) => kind === "long").map(({ question }) => question),
};

const path = await writeLargeExport(scratchFolder(), largeWarehouse(originals, SIZE));
const sources = [{ name: "warehouse", type: "bigquery-export", path }];
const withMeaning = projectWith({ sources, search: { semantic: true } });
const crawl = await runHelios(["crawl"], { cwd: withMeaning });
if (crawl.code !== 0) throw new Error(crawl.stderr);
console.log(crawl.stdout.trim());

const data = ["--data", join(withMeaning, ".helios")];
const portals = [
  await startHelios({ cwd: projectWith({ sources }), args: data }),
  await startHelios({ cwd: withMeaning }),
];
let peer;
try {
  if (SIZE <= COMPARED_SIZE) peer = await startOpenSearch();
  const helios = (portal) => async (query) => {
    const { status, body } = await portal.api(`search?q=${encodeURIComponent(query)}`, { token: null });
    if (status !== 200 || body.notices.length > 0) throw new Error(JSON.stringify(body.notices ?? body));
  };
  const engines = {
    words: helios(portals[0]),
    meaning: helios(portals[1]),
    ...(peer && { OpenSearch: await fillOpenSearch(peer.url, largeWarehouse(originals, SIZE)) }),
  };
  // The portal embeds assets while it serves, which would take a core from all three.
  const db = new Sqlite(join(withMeaning, ".helios/helios.db"), { readonly: true });
  const vectors = db.prepare("select count(*) from asset_vectors").pluck();
  for (let before = -1; before !== vectors.get(); await sleep(15_000)) before = vectors.get();
  db.close();
  for (const query of warmUp) for (const ask of Object.values(engines)) await ask(query);

  // Each query is timed once, on each engine in turn, so that all three meet the same noise.
  const samples = [];
  for (const [kind, queries] of Object.entries(timed)) {
    for (const query of queries) {
      const sample = { kind };
      for (const [engine, ask] of Object.entries(engines)) {
        const startedAt = performance.now();
        await ask(query);
        sample[engine] = performance.now() - startedAt;
      }
      samples.push(sample);
    }
  }
  report(samples);
  const megabytes = ({ pid }) =>
    Math.round((Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) * 1024) / 1e6);
  console.log(`The portal then held ${portals.map(megabytes).join(" MB, and with meaning ")} MB.`);
} finally {
  await Promise.all([peer?.stop(), ...portals.map((portal) => portal.stop())]);
}

function report(samples) {
  function row(some) {
    const at = (share, engine) =>
      some.map((each) => each[engine]).sort((a, b) => a - b)[Math.ceil(share * some.length) - 1];
    const ms = (share, engine) => Number(at(share, engine).toFixed(1));
    return {
      queries: some.length,
      "words p50": ms(0.5, "words"),
      "words p95": ms(0.95, "words"),
      "meaning p95": ms(0.95, "meaning"),
      ...(peer && {
        "OpenSearch p50": ms(0.5, "OpenSearch"),
        "OpenSearch p95": ms(0.95, "OpenSearch"),
        "p95 ratio": Number((at(0.95, "meaning") / at(0.95, "OpenSearch")).toFixed(2)),
      }),
    };
  }
  console.log(
    `${SIZE.toLocaleString("en")} tables; milliseconds over HTTP, with facets. The goal for all queries is a p95 ratio of at most 0.5.`,
  );
  console.table({
    ...Object.fromEntries(
      Object.keys(timed).map((kind) => [kind, row(samples.filter((each) => each.kind === kind))]),
    ),
    "all but long questions": row(samples.filter(({ kind }) => kind !== "long questions")),
    all: row(samples),
  });
}
