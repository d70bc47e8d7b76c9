// Every page, API call, MCP tool and command, on the demo and on generated warehouses of rising size.
import { statSync } from "node:fs";
import { join } from "node:path";
import { tokenFor } from "#tests/support/callers.ts";
import { startHelios } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { cacheFile, cpuMsOf, crawledCompany, memoryOf } from "./company.ts";
import { furnish, requestsFor, senderTo, subjectsIn } from "./requests.ts";
import { medianMs, runUnread } from "./timing.ts";

const sizes = (process.env.HELIOS_BENCH_SIZES ?? "demo,10000,100000,500000").split(",");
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

async function prepare(size) {
  if (size !== "demo") return { ...(await crawledCompany(Number(size))), dataFolder: ".helios" };
  const cwd = scratchFolder();
  await (await startHelios({ cwd })).stop();
  return { cwd, dataFolder: ".helios/demo" };
}

const times = {};
const afterEdits = {};
const totals = {};
const refused = new Set();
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

  const send = senderTo(portal, steward);
  const isSmall = ({ label, method }) => method === "GET" && !label.includes("export");
  for (let round = 0; round < 3; round++) for (const request of requests.filter(isSmall)) await send(request);
  const reading = memoryOf(portal.pid);
  const clock = process.env.HELIOS_BENCH_CPU && (() => cpuMsOf(portal.pid));
  for (const request of requests.filter(({ label }) => label.startsWith("page"))) {
    const edit = () =>
      portal.api(`assets/${subjects.name}`, {
        method: "PATCH",
        body: { description: `At ${performance.now()}.` },
      });
    if ((await send(request)) >= 400) continue;
    const warm = await medianMs(RUNS, () => send(request), { clock });
    const afterEdit = await medianMs(RUNS, () => send(request), { clock, before: edit });
    note(request.label, size, Number((afterEdit / warm).toFixed(2)), afterEdits);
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
    if (status < 400) note(request.label, size, ms);
    else refused.add(request.label);
  }
  const { peak } = memoryOf(portal.pid);
  await portal.stop();

  for (const args of commandsFor(subjects).filter(([command]) => only.test(`helios ${command}`)))
    note(`helios ${args[0]}`, size, await medianMs(1, () => runUnread(args, { cwd })));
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
  "Median milliseconds. Calls that this catalog gives nothing to work on are left out.",
  times,
);
printSlowestFirst("The first visit after an edit, divided by a warm one.", afterEdits);
console.log(`Left out at some size: ${[...refused].join(", ")}`);
console.table(totals);
