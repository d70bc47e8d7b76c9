import { join } from "node:path";
import { asSeenBy, resolveAsset } from "#catalog/access";
import { openCatalog } from "#catalog/background";
import { caseOf, decide, decisionInput } from "#catalog/cleanup";
import { closeCatalog } from "#catalog/store";
import { DAY, HOUR } from "#catalog/util/time.ts";
import { loadConfig } from "#cli/config.ts";
import { fakeWith, liveSource } from "#tests/bigquery/support.ts";
import { allowRemovals } from "#tests/support/fake-bigquery/removal-routes.ts";
import { projectWith, runHelios, tableResource } from "#tests/support/helios.ts";
import { select } from "#tests/usage/support.ts";
import { steward } from "./support.ts";

const longAgo = String(Date.now() - 500 * DAY);

export const stale = (name, facts = {}) =>
  tableResource(name.includes(".") ? `acme.${name}` : `acme.shop.${name}`, ["id"], {
    location: "US",
    creationTime: longAgo,
    lastModifiedTime: longAgo,
    numRows: "7",
    numBytes: String(100 * 2 ** 30),
    ...facts,
  });

export const staleView = (name, from) =>
  stale(name, {
    type: "VIEW",
    numRows: "0",
    numBytes: "0",
    view: { query: `SELECT id FROM acme.shop.${from}`, useLegacySql: false },
  });

const readAt = (name, time) => select(`acme.shop.${name}`, { creation_time: new Date(time).toISOString() });

export const readNow = (name) => readAt(name, Date.now() - 2 * HOUR);

/** A fake BigQuery with these resources, one table in use, and logs that let the others be dropped. */
export async function fakeForRemovals(resources) {
  return allowRemovals(
    await fakeWith([stale("busy"), ...resources], {
      jobRows: [readNow("busy"), readAt("busy", Date.now() - 29 * DAY)],
      loggingRole: "privateLogViewer",
    }),
  );
}

/** The same, and a project that crawls it with no quarantine. */
export async function liveWarehouse(resources) {
  const fake = await fakeForRemovals(resources);
  const cwd = projectWith({
    sources: [{ name: "warehouse", ...liveSource(fake, { jobLog: {} }) }],
    cleanup: { quarantineDays: 0 },
  });
  const tablesIn = (datasetId) => [
    ...(fake.warehouse.projects.get("acme").get(datasetId)?.tables.values() ?? []),
  ];
  return {
    fake,
    cwd,
    helios: (...args) => runHelios(args, { cwd }),
    namesInShop: () =>
      tablesIn("shop")
        .map(({ tableReference }) => tableReference.tableId)
        .sort(),
    snapshots: () => tablesIn("helios_archive_us"),
  };
}

export async function decideToDrop(cwd, names) {
  await runHelios(["crawl"], { cwd });
  const catalog = await openCatalog(join(cwd, ".helios"), loadConfig(join(cwd, "helios.yaml")));
  await decide(
    asSeenBy(catalog, steward),
    decisionInput.parse({
      decision: "drop",
      assets: names.map((name) => ({
        name,
        revision: caseOf(catalog, resolveAsset(asSeenBy(catalog, steward), name).id).revision,
      })),
    }),
  );
  closeCatalog(catalog);
}

/** A live warehouse in which these tables are due to be dropped. */
export async function decided(resources, names) {
  const warehouse = await liveWarehouse(resources);
  await decideToDrop(warehouse.cwd, names);
  return {
    ...warehouse,
    apply: (count = names.length) => warehouse.helios("cleanup", "apply", "--confirm", `drop ${count}`),
  };
}
