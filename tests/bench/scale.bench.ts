// Every page, API call, MCP tool and command, on the demo and on generated warehouses of rising size.
import { statSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { PERMISSIONS } from "#tests/portal/permissions.ts";
import { tokenFor } from "#tests/support/callers.ts";
import { addressOf, listEntrances } from "#tests/support/entrances.ts";
import { ADMIN_TOKEN, spawnHelios, startHelios } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { cacheFile, cpuMsOf, crawledCompany, memoryOf } from "./company.ts";
import { medianMs } from "./timing.ts";

const sizes = (process.env.HELIOS_BENCH_SIZES ?? "demo,10000,100000,500000").split(",");
const only = new RegExp(process.env.HELIOS_BENCH_ONLY ?? "");
const RUNS = Number(process.env.HELIOS_BENCH_RUNS ?? 11);

/** These start a crawl, contact a host or end the portal. */
const NOT_TIMED = /^(POST|PUT|PATCH|DELETE) \/(crawls|source|own-catalog)/;

/** The views of a page that its plain address does not show. */
const VARIANTS = {
  "page browse": ["filter=order"],
  "page stewardship": ["view=unowned", "view=datasets", "view=teams", "view=people"],
  "page cleanup._index": ["filter=order", "owner=finance"],
};

/** A table with lineage and readers, its dataset, and the owner of the most. */
function subjectsIn(dataFolder) {
  const db = new Sqlite(join(dataFolder, "helios.db"), { readonly: true });
  const one = (sql) => db.prepare(sql).pluck().get();
  const name = one(`select a.name from assets a join lineage_nodes n on n.node = a.id
    join derivation_parents p on p.name_id = n.name_id join verdicts v on v.asset_id = a.id
    where v.verdict = 'used' and a.kind = 'table' and a.dataset not like '%people%' and a.id < 10000
    group by a.id order by count(*) desc limit 1`);
  const edge = db.prepare("select from_dataset_id as a, to_dataset_id as b from dataset_flows").get();
  db.close();
  return { name, dataset: name.slice(0, name.lastIndexOf(".")), flow: `from=${edge.a}&to=${edge.b}` };
}

/** Makes what no crawl does. Returns, by the requests that they suit, what stands in for the table's samples. */
async function furnish(portal, token, { name }) {
  const call = async (path, body) => (await portal.api(path, { token, body, method: body && "POST" })).body;
  const term = await call("terms", { name: `Term ${Date.now()}`, definition: "A word." });
  const review = await call("cleanup/reviews", {});
  const [candidate] = (await call("cleanup/candidates")).items;
  const [edge] = (await call(`assets/${name}/lineage/graph`)).edges;
  return [
    [/glossary|terms/, { id: term.id }],
    [/reviews/, { id: review.id }],
    [
      /POST \/cleanup\/decisions/,
      { body: { decision: "defer", assets: [{ name: candidate.name, revision: candidate.revision }] } },
    ],
    [/hand-over/, { owner: "fleet" }],
    [/lineage\/evidence/, { query: `from=${edge.from}&to=${edge.to}` }],
  ];
}

async function requestsFor({ name, dataset, flow }, furnished) {
  const values = { name, owner: "finance", email: "someone@example.com", source: "warehouse" };
  const entrances = (await listEntrances()).filter(
    ({ key }) => /^(page|[A-Z])/.test(key) && !NOT_TIMED.test(key),
  );
  const requests = entrances.flatMap(({ key, method, path, upload }) => {
    const [, fitting = {}] = furnished.find(([suits]) => suits.test(key)) ?? [];
    const [role, usual] = PERMISSIONS[key];
    const sample = fitting.body ?? usual;
    const isQuery = typeof sample === "string" && sample.startsWith("?");
    const query = fitting.query ?? (key.includes("/flow") ? flow : isQuery ? sample.slice(1) : "");
    const body =
      method === "GET" || isQuery ? undefined : upload ? String(sample) : JSON.stringify(sample ?? {});
    const own = { ...values, name: key.includes("/datasets/") ? dataset : name, ...fitting };
    return [query, ...(VARIANTS[key] ?? [])].map((search, index) => ({
      label: index > 0 ? `${key}?${search}` : key,
      address: addressOf({ path }, own, search),
      role,
      method,
      body,
    }));
  });
  const ofDataset = {
    label: "page of a dataset",
    address: `assets/${dataset}`,
    role: "reader",
    method: "GET",
  };
  const tools = Object.entries({
    search_assets: { query: "customer orders" },
    get_asset: { name },
    get_lineage: { name, direction: "down" },
    get_impact: { name },
    get_usage: { name },
    suggest_description: { name, description: "Better words" },
  }).map(([tool, input]) => ({
    label: `mcp ${tool}`,
    address: "mcp",
    role: "viewer",
    method: "POST",
    body: JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name: tool, arguments: input },
    }),
  }));
  // Reads come first, so that they find the catalog as it was crawled.
  return [ofDataset, ...requests, ...tools].sort((a, b) => (b.method === "GET") - (a.method === "GET"));
}

const commandsFor = ({ name }) => [
  ["search", "customer orders"],
  ["show", name],
  ["lineage", name],
  ["cleanup", "list"],
  ["check"],
  ["curation", "export"],
  ["doctor"],
  ["backup", "--keep", "1"],
];

/** An export of the largest catalog is longer than any string. */
function runUnread(args, cwd) {
  const { child, done } = spawnHelios(args, { cwd });
  child.stdout.removeAllListeners("data").resume();
  return done;
}

async function prepare(size) {
  if (size !== "demo") return { ...(await crawledCompany(Number(size))), dataFolder: ".helios" };
  const cwd = scratchFolder();
  await (await startHelios({ cwd })).stop();
  return { cwd, dataFolder: ".helios/demo" };
}

const times = {};
const afterEdits = {};
const totals = {};
const note = (label, size, value, table = times) => {
  table[label] = { ...table[label], [size]: value };
};

for (const size of sizes) {
  const { cwd, crawl, dataFolder } = await prepare(size);
  await cacheFile(join(cwd, dataFolder, "helios.db"));
  const subjects = subjectsIn(join(cwd, dataFolder));
  const portal = await startHelios({ cwd });
  // A steward is shut out of the restricted datasets, which is the dearer case.
  const steward = await tokenFor(portal, { role: "steward", teams: ["finance"] });
  const furnished = await furnish(portal, steward, subjects);
  const requests = (await requestsFor(subjects, furnished)).filter(({ label }) => only.test(label));

  async function send({ address, method, body, role }) {
    const headers = {
      authorization: `Bearer ${role === "admin" ? ADMIN_TOKEN : steward}`,
      accept: address === "mcp" ? "application/json, text/event-stream" : "*/*",
      "content-type": "application/json",
    };
    const response = await fetch(portal.url + address, { method, body, headers, redirect: "manual" });
    await response.arrayBuffer();
    if (response.status >= 500) throw new Error(`${address} answered ${response.status}`);
    return response.status;
  }
  const isSmall = ({ label, method }) => method === "GET" && !label.includes("export");
  for (let round = 0; round < 3; round++) for (const request of requests.filter(isSmall)) await send(request);
  const reading = memoryOf(portal.pid);
  const clock = process.env.HELIOS_BENCH_CPU && (() => cpuMsOf(portal.pid));
  // An edit makes the portal forget its sums over the whole catalog.
  for (const request of requests.filter(({ label }) => label.startsWith("page"))) {
    const edit = () =>
      portal.api(`assets/${subjects.name}`, {
        method: "PATCH",
        body: { description: `At ${performance.now()}.` },
      });
    note(request.label, size, await medianMs(3, () => send(request), { clock, before: edit }), afterEdits);
  }
  for (const request of requests) {
    let status;
    const ms = await medianMs(
      isSmall(request) ? RUNS : 1,
      async () => {
        status = await send(request);
      },
      { clock },
    );
    note(status < 400 ? request.label : `${request.label} (${status})`, size, ms);
  }
  const { peak } = memoryOf(portal.pid);
  await portal.stop();

  for (const args of commandsFor(subjects).filter(([command]) => only.test(`helios ${command}`)))
    note(`helios ${args[0]}`, size, await medianMs(1, () => runUnread(args, cwd)));
  totals[size] = {
    "crawl, s": crawl && Number(crawl.seconds.toFixed(1)),
    "crawl CPU, s": crawl && Number(crawl.cpuSeconds.toFixed(1)),
    "crawl, MB": crawl && Math.round(crawl.megabytes),
    "database, MB": Math.round(statSync(join(cwd, dataFolder, "helios.db")).size / 1e6),
    "portal after reading, MB": reading.now,
    "portal at its peak, MB": peak,
  };
}

const ratio = (row, large, small) =>
  row[large] && row[small] ? Number((row[large] / row[small]).toFixed(2)) : undefined;

function printSlowestFirst(title, table) {
  const rows = Object.entries(table)
    .sort(([, a], [, b]) => (b[sizes.at(-1)] ?? 0) - (a[sizes.at(-1)] ?? 0))
    .map(([label, row]) => [
      label,
      {
        ...row,
        "100,000 ÷ 10,000": ratio(row, 100000, 10000),
        "500,000 ÷ 10,000": ratio(row, 500000, 10000),
      },
    ]);
  console.log(title);
  console.table(Object.fromEntries(rows));
}
printSlowestFirst(
  "Median milliseconds. A status in brackets is a refusal, such as for an id that names nothing.",
  times,
);
printSlowestFirst("The first visit after an edit.", afterEdits);
console.table(totals);
