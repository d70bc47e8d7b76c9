// How long `/healthz` and someone else's edit wait during each request, a crawl and a large import.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { toCsv } from "#catalog/util/csv.ts";
import { tokenFor } from "#tests/support/callers.ts";
import { projectWith, runHelios } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import {
  cacheFile,
  companySettings,
  copyOfCompany,
  memoryOf,
  realSettings,
  writeCompanyTables,
} from "./company.ts";
import { FURNISHED_SETTINGS, startFurnished } from "./furnish.ts";
import { writeProject } from "./generated-dbt.ts";
import { HUB } from "./hub.ts";
import { requestsFor, senderTo, subjectsIn } from "./requests.ts";
import { timeCrawl } from "./time-crawl.ts";
import { medianMs, timesDuring } from "./timing.ts";

const TABLES = Number(process.env.HELIOS_BENCH_TABLES ?? 100_000);
const only = new RegExp(process.env.HELIOS_BENCH_ONLY ?? "");
const IMPORTED_ROWS = 100_000;
const SHOWN = 25;

/** The tables that least and most are built on, and a new description for many columns. */
function partsOf(cwd) {
  const db = new Sqlite(join(cwd, ".helios/helios.db"), { readonly: true });
  const byChildren = `select a.name from assets a left join lineage_nodes n on n.node = a.id
    left join derivation_parents p on p.name_id = n.name_id
    where a.kind = 'table' and a.column_count > 0 and a.dataset not like '%people%' group by a.id order by count(p.name_id)`;
  const names = db.prepare(byChildren).pluck().all();
  const columns = db
    .prepare(`select name, value ->> 'path' from assets join schemas on hash = schema_hash, json_each(columns)
      where dataset not like '%people%' limit ${IMPORTED_ROWS}`)
    .raw()
    .all();
  db.close();
  const rows = columns.map(([name, path]) => [name, path, `What ${path} means`]);
  const sheet = Buffer.from(
    toCsv([["name", "column", "description"], ...rows.filter(([it]) => it !== names[0])]),
  );
  return { quiet: names[0], hub: names.includes(HUB) ? HUB : names.at(-1), sheet };
}

async function measure(title, cwd, changeWarehouse = async () => {}) {
  await cacheFile(join(cwd, ".helios/helios.db"));
  const { quiet, hub, sheet } = partsOf(cwd);
  const subjects = subjectsIn(join(cwd, ".helios"), hub);
  const portal = await startFurnished(cwd);
  try {
    const steward = await tokenFor(portal, { role: "steward", teams: ["finance"] });
    const send = senderTo(portal, steward);
    const requests = await requestsFor(portal, steward, subjects);
    const change = (path, body) => ({
      address: `api/v1/assets/${path}`,
      method: "PATCH",
      body: JSON.stringify(body),
    });
    const described = () => ({ description: `At ${performance.now()}.` });
    const probes = {
      healthz: () => send({ address: "healthz" }),
      edit: () => send(change(quiet, described())),
    };
    const page = () => send({ address: `assets/${quiet}` });
    // The first of these also starts a worker thread, and loads the pages in it.
    for (const warmUp of [() => send({ address: `assets/${quiet}/usage` }), page, ...Object.values(probes)])
      await medianMs(20, warmUp);
    const usual = { page: await medianMs(51, page) };
    for (const [name, probe] of Object.entries(probes)) usual[name] = await medianMs(51, probe);

    async function waitsDuring(work) {
      const startedAt = performance.now();
      const running = work();
      const [healthz, edit] = await Promise.all([
        timesDuring(running, probes.healthz, 5),
        timesDuring(running, probes.edit, 25),
      ]);
      const inPages = (times, name, share) => {
        const time = times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1];
        return Number((Math.max(0, time - usual[name]) / usual.page).toFixed(1));
      };
      return {
        ms: Math.round(performance.now() - startedAt),
        healthz: inPages(healthz, "healthz", 1),
        "edit, p95": inPages(edit, "edit", 0.95),
        edit: inPages(edit, "edit", 1),
      };
    }
    const settled = async () => {
      while ((await portal.api(`assets/${hub}`)).body.isPropagating) await sleep(200);
    };
    const [column] = (await portal.api(`assets/${hub}/columns`)).body.items;
    const works = {
      "describing a column of the hub": () =>
        send(change(hub, { columns: [{ path: column.path, ...described() }] })).then(settled),
      "giving the hub's dataset an owner": () => send(change(subjects.dataset, { owners: ["fleet"] })),
      "deprecating the hub": () =>
        send(change(hub, { deprecation: { note: "Moving" } })).then(() => sleep(3000)),
      "a crawl": async () => {
        await portal.api("crawls", { method: "POST", body: { fullSweep: true } });
        await portal.crawled();
      },
      "a large import": () =>
        send({ address: "api/v1/curation/import", method: "POST", body: sheet }).then(settled),
    };
    await changeWarehouse();
    const rows = [];
    for (const { label, prepare } of requests.filter(({ label }) => only.test(label))) {
      const request = await prepare();
      rows.push([label, await waitsDuring(() => send(request))]);
    }
    for (const [label, work] of Object.entries(works))
      if (only.test(label)) rows.push([label, await waitsDuring(work)]);
    const worst = ([, { healthz, edit }]) => Math.max(healthz, edit);
    const late = rows.filter((row) => worst(row) > 5).length;
    console.log(`${title}: an asset's page takes ${usual.page} ms, and an edit ${usual.edit} ms.`);
    console.log(`${late} of ${rows.length} delay others by over five pages. The longest delays, in pages:`);
    console.table(Object.fromEntries(rows.sort((a, b) => worst(b) - worst(a)).slice(0, SHOWN)));
    console.log(`The portal and its workers peaked at ${memoryOf(portal.pid).peak} MB.`);
  } finally {
    await portal.stop();
  }
}

/** A dbt project of five models that has not changed, by itself and beside the warehouse. */
async function timeSmallSource(beside) {
  const small = { name: "small", type: "dbt", path: join(scratchFolder(), "target") };
  writeProject(small.path, 5);
  const settings = {
    ...companySettings,
    ...FURNISHED_SETTINGS,
    sources: [...companySettings.sources, small],
  };
  const times = [];
  for (const cwd of [projectWith({ sources: [small] }), projectWith(settings, beside)]) {
    const crawl = () => timeCrawl(cwd, { only: ["small"] });
    await crawl();
    times.push(await medianMs(5, crawl));
  }
  console.log(
    `An unchanged small source takes ${times[0]} ms alone, and ${times[1]} ms beside the warehouse.`,
  );
}

const { cwd: company } = await copyOfCompany(TABLES, FURNISHED_SETTINGS);
await measure(`${TABLES.toLocaleString("en")} tables`, company, () =>
  writeCompanyTables(join(company, "export"), TABLES, { edition: 1 }),
);
if (only.test("a small source")) await timeSmallSource(company);
if (realSettings) {
  const cwd = projectWith({ ...realSettings, ...FURNISHED_SETTINGS, search: { semantic: true } });
  await runHelios(["crawl"], { cwd });
  await measure("The real warehouse, with search by meaning", cwd);
}
