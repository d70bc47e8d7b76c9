// Every page, API call, MCP tool and command, on generated warehouses of rising size.
import { statSync } from "node:fs";
import { join } from "node:path";
import { tokenFor } from "#tests/support/callers.ts";
import { cacheFile, copyOfCompany, cpuMsOf, memoryOf } from "./company.ts";
import { FURNISHED_SETTINGS, startFurnished } from "./furnish.ts";
import { requestsFor, senderTo, subjectsIn } from "./requests.ts";
import { medianMs, runUnread } from "./timing.ts";

const sizes = (process.env.HELIOS_BENCH_SIZES ?? "10000,100000,500000").split(",");
const only = new RegExp(process.env.HELIOS_BENCH_ONLY ?? "");
const RUNS = Number(process.env.HELIOS_BENCH_RUNS ?? 11);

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

const times = {};
const afterEdits = {};
const totals = {};
const note = (label, size, value, table = times) => {
  table[label] = { ...table[label], [size]: value };
};

for (const size of sizes) {
  const { cwd, crawl } = await copyOfCompany(Number(size), FURNISHED_SETTINGS);
  const database = join(cwd, ".helios/helios.db");
  await cacheFile(database);
  const subjects = subjectsIn(join(cwd, ".helios"));
  const portal = await startFurnished(cwd);
  // A steward is shut out of the restricted datasets, which is the dearer case.
  const steward = await tokenFor(portal, { role: "steward", teams: ["finance"] });
  const requests = (await requestsFor(portal, steward, subjects)).filter(({ label }) => only.test(label));

  const send = senderTo(portal, steward);
  const isSmall = ({ label, method }) => method === "GET" && !label.includes("export");
  for (let round = 0; round < 3; round++)
    for (const request of requests.filter(isSmall)) await send(await request.prepare());
  const reading = memoryOf(portal.pid);
  const clock = process.env.HELIOS_BENCH_CPU && (() => cpuMsOf(portal.pid));
  for (const { label, prepare } of requests.filter(({ label }) => label.startsWith("page"))) {
    const request = await prepare();
    const edit = () =>
      portal.api(`assets/${subjects.name}`, {
        method: "PATCH",
        body: { description: `At ${performance.now()}.` },
      });
    const warm = await medianMs(RUNS, () => send(request), { clock });
    const afterEdit = await medianMs(RUNS, () => send(request), { clock, before: edit });
    note(label, size, Number((afterEdit / warm).toFixed(2)), afterEdits);
  }
  for (const request of requests) {
    const prepared = await request.prepare();
    note(request.label, size, await medianMs(isSmall(request) ? RUNS : 1, () => send(prepared), { clock }));
  }
  const { peak } = memoryOf(portal.pid);
  await portal.stop();

  for (const args of commandsFor(subjects).filter(([command]) => only.test(`helios ${command}`)))
    note(`helios ${args[0]}`, size, await medianMs(1, () => runUnread(args, { cwd })));
  totals[size] = {
    "crawl, s": Number(crawl.seconds.toFixed(1)),
    "crawl CPU, s": Number(crawl.cpuSeconds.toFixed(1)),
    "crawl, MB": Math.round(crawl.megabytes),
    "database, MB": Math.round(statSync(database).size / 1e6),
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
printSlowestFirst("Median milliseconds.", times);
printSlowestFirst("The first visit after an edit, divided by a warm one.", afterEdits);
console.table(totals);
