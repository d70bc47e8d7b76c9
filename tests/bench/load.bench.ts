// 100 people, 85 requests a second between them, at rest and while a crawl stores changes.
import { Agent, get } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { tokenFor } from "#tests/support/callers.ts";
import { ASPECTS, DOMAINS, ENTITIES, seededRandom } from "#tests/support/generated-warehouse.ts";
import { projectWith, runHelios, startHelios } from "#tests/support/helios.ts";
import {
  cacheFile,
  childrenOf,
  companySettings,
  cpuMsOf,
  crawledCompany,
  memoryOf,
  SEED,
  writeCompanyTables,
} from "./company.ts";

const TABLES = Number(process.env.HELIOS_BENCH_TABLES ?? 500_000);
const SECONDS = Number(process.env.HELIOS_BENCH_SECONDS ?? 60);
const PHASES = (process.env.HELIOS_BENCH_PHASES ?? "rest,crawl,meaning").split(",");
const USERS = 100;
const PER_SECOND = 85;
/** The share of visits that begin outside the portal, and have the server draw the page. */
const WHOLE_PAGES = Number(process.env.HELIOS_BENCH_WHOLE_PAGES ?? 0.25);

const { cwd } = await crawledCompany(TABLES);
const db = new Sqlite(join(cwd, ".helios/helios.db"), { readonly: true });
const open = "status = 'present' and dataset not like '%people%'";
const namesOf = (where) => db.prepare(`select name from assets where ${open} and ${where}`).pluck().all();
const [tables, datasets] = [namesOf("kind <> 'dataset' and id % 10 = 3"), namesOf("kind = 'dataset'")];
db.close();

const random = seededRandom(SEED + 2);
const table = () => encodeURIComponent(random.pick(tables));
const words = () =>
  [random.pick(ENTITIES), random.pick(ASPECTS), random.pick(DOMAINS)]
    .slice(0, random.between(1, 3))
    .join("+");

/** Each has a share of the visits, and the routes whose data a browser asks for when a link in the portal is followed. */
const ASSET = "assets.$name";
const tab = (name) => [`assets/${table()}/${name}`, `${ASSET}.${name}`];
const section = (path, route = path) => [path, route];
const MIX = [
  [13, "search", () => [`search?q=${words()}`, "search._index"]],
  [32, "asset", () => [`assets/${table()}`, ASSET, `${ASSET}._index`]],
  [10, "lineage", () => tab("lineage")],
  [10, "other tabs", () => tab(random.pick(["usage", "impact", "quality", "history", "cleanup"]))],
  [8, "landing", () => section("", "_index")],
  [7, "dataset", () => [`assets/${random.pick(datasets)}`, ASSET, `${ASSET}._index`]],
  [
    5,
    "sections",
    () =>
      section(
        ...random.pick([
          ["browse"],
          ["my-data"],
          ["stewardship"],
          ["cleanup", "cleanup._index"],
          ["health", "health._index"],
        ]),
      ),
  ],
  [15, "API", () => [`api/v1/assets/${table()}`]],
].flatMap(([share, kind, visit]) => Array(share).fill({ kind, visit }));

function* requests() {
  for (;;) {
    const { kind, visit } = random.pick(MIX);
    const [path, ...routes] = visit();
    if (routes.length === 0 || random.chance(WHOLE_PAGES)) yield { kind, path };
    else
      for (const route of routes)
        yield { kind, path: `${path}${path.includes("?") ? "&" : "?"}_data=routes/${route}` };
  }
}
const next = requests();

function request(url, { agent, token }) {
  const headers = { authorization: `Bearer ${token}`, "accept-encoding": "gzip, deflate, br" };
  return new Promise((resolve) => {
    get(url, { agent, headers }, (response) =>
      response.resume().on("end", () => resolve(response.statusCode)),
    ).on("error", () => resolve(0));
  });
}

/** Requests come at random moments whether or not earlier ones were answered, and are timed from when they were due. */
async function load(portal, users, isOver) {
  const answers = [];
  const [startedAt, cpuAtStart] = [performance.now(), cpuMsOf(portal.pid)];
  for (
    let due = startedAt;
    !isOver((due - startedAt) / 1000);
    due -= (Math.log(1 - random.next()) * 1000) / PER_SECOND
  ) {
    await sleep(Math.max(0, due - performance.now()));
    const { kind, path } = next.next().value;
    const dueAt = Math.min(due, performance.now());
    answers.push(
      request(portal.url + path, random.pick(users)).then((status) => ({
        kind,
        status,
        ms: performance.now() - dueAt,
      })),
    );
  }
  const all = await Promise.all(answers);
  return Object.assign(all, {
    busy: Math.round((100 * (cpuMsOf(portal.pid) - cpuAtStart)) / (performance.now() - startedAt)),
  });
}

function summarise(answers, portal) {
  const percentile = (some, share) =>
    Math.round(some.map(({ ms }) => ms).sort((a, b) => a - b)[Math.floor(some.length * share)]);
  return {
    requests: answers.length,
    searches: answers.filter(({ kind }) => kind === "search").length,
    errors: answers.filter(({ status }) => status !== 200).length,
    "median, ms": percentile(answers, 0.5),
    "p95, ms": percentile(answers, 0.95),
    "p99, ms": percentile(answers, 0.99),
    "search p95, ms": percentile(
      answers.filter(({ kind }) => kind === "search"),
      0.95,
    ),
    "portal's CPU, %": answers.busy,
    "portal's peak, MB": memoryOf(portal.pid).peak,
  };
}

async function withUsers(semantic, work) {
  projectWith({ ...companySettings, search: { semantic } }, cwd);
  if (semantic) await runHelios(["crawl"], { cwd });
  await cacheFile(join(cwd, ".helios/helios.db"));
  const portal = await startHelios({ cwd });
  const users = [];
  for (let index = 0; index < USERS; index++) {
    const token = await tokenFor(portal, {
      email: `person${index}@example.com`,
      teams: [DOMAINS[index % 8]],
    });
    users.push({ token, agent: new Agent({ keepAlive: true }) });
  }
  await load(portal, users, (seconds) => seconds > Math.min(SECONDS, 20));
  await work(portal, (isOver = (seconds) => seconds > SECONDS) => load(portal, users, isOver));
  await portal.stop();
}

const rows = {};
await withUsers(false, async (portal, run) => {
  if (PHASES.includes("rest")) rows["at rest"] = summarise(await run(), portal);
  if (!PHASES.includes("crawl")) return;
  await writeCompanyTables(join(cwd, "export"), TABLES, { edition: Date.now() });
  await portal.api("crawls", { method: "POST", body: {} });
  let isCrawled = false;
  const watching = (async () => {
    while (!isCrawled) {
      await sleep(1000);
      isCrawled = !(await portal.api("sources")).body.items[0].busy;
    }
  })();
  rows["during a crawl"] = summarise(await run(() => isCrawled), portal);
  await watching;
  const { outcome, changed, startedAt, endedAt } = (await portal.api("sources")).body.items[0].lastRun;
  console.log(
    `The crawl was ${outcome}: ${changed} assets changed, in ${Math.round((endedAt - startedAt) / 1000)} s.`,
  );
});
if (PHASES.includes("meaning")) {
  await withUsers(true, async (portal, run) => {
    rows["at rest, with search by meaning"] = summarise(await run(), portal);
    console.log(
      `The model's own process holds ${childrenOf(portal.pid).map((pid) => memoryOf(pid).now)} MB.`,
    );
  });
}
projectWith(companySettings, cwd);
console.table(rows);
