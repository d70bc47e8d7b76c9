// What restrictions cost a request, and how announcing and sending grow with a crawl's size.

import { asSeenBy, callerFor, hiddenDatasets } from "#catalog/access";
import { startSending } from "#catalog/background";
import { GUEST } from "#catalog/model/caller.ts";
import { announceCrawlChanges, listUnreached, notify } from "#catalog/notifications";
import { write } from "#db/write.ts";
import { callerWith } from "#tests/support/callers.ts";
import { dataset, emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";
import { waitFor } from "#tests/support/helios.ts";
import { startMailServer } from "#tests/support/receivers.ts";

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const teams = times(100, (n) => ({ name: `team-${n}`, members: times(20, (m) => `p${n}-${m}@example.com`) }));
const everyone = teams.map(({ name }) => ({ name, type: "team" }));
const rows = [];

async function measure(what, work, repeats = 1) {
  const [cpuBefore, startedAt] = [process.cpuUsage(), performance.now()];
  for (let n = 0; n < repeats; n++) await work(n);
  const { user, system } = process.cpuUsage(cpuBefore);
  const each = (ms) => Number((ms / repeats).toPrecision(3));
  rows.push({
    what,
    "CPU ms": each((user + system) / 1_000),
    "wall ms": each(performance.now() - startedAt),
  });
}

for (const size of [5_000, 50_000]) {
  const catalog = await emptyCatalog({
    teams,
    access: { restricted: [{ datasets: ["d*0"], teams: ["team-0"] }] },
  });
  const datasets = times(size / 10, (n) => dataset(`acme.d${n}`, { labels: { owner: `team-${n % 100}` } }));
  const tables = (columns) => times(size, (n) => table(`acme.d${n % datasets.length}.t${n}x`, { columns }));
  await storeListing(catalog, [...datasets, ...tables(["id"])]);
  await measure(`judge ${datasets.length} datasets, once`, () => hiddenDatasets(asSeenBy(catalog, GUEST)));
  await measure(
    "a request's caller and hidden datasets",
    () => hiddenDatasets(asSeenBy(catalog, callerFor(catalog, "p1-1@example.com"))),
    10_000,
  );

  await storeListing(catalog, [...datasets, ...tables(["id", "extra"])]);
  await measure(`announce ${size} changes to 2,000 people`, () => announceCrawlChanges(catalog));
  await measure(
    "list who was not reached",
    () => listUnreached(asSeenBy(catalog, callerWith("steward"))),
    10,
  );
}

const mail = await startMailServer();
const catalog = await emptyCatalog({ teams, notifications: { email: mail.settings } });
await write(catalog.db, () => notify(catalog, { key: "news", title: "News", to: everyone.slice(0, 10) }));
const stopSending = startSending(catalog, { portalUrl: "https://data.example.com/", logger: console });
await measure("send 200 e-mails", () => waitFor(() => mail.mails.length === 200, "the e-mails"));
await Promise.all([stopSending(), mail.close()]);

console.table(rows);
