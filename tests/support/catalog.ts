import { copyFileSync } from "node:fs";
import { openCatalog } from "#catalog/background";
import { catalogSettings } from "#catalog/model/settings/catalog.ts";
import { InventoryWriter } from "#catalog/store";
import { databaseIn } from "#db/connection.ts";
import { openDatabase } from "#db/open.ts";
import { scratchFolder } from "./scratch.ts";

let migrated;

async function migratedDatabase() {
  const folder = scratchFolder();
  (await openDatabase(folder)).$client.close();
  return databaseIn(folder);
}

/** A real, empty catalog in a scratch folder. Set `catalog.now` to move its clock. */
export async function emptyCatalog(settings = {}) {
  const folder = scratchFolder();
  migrated ??= migratedDatabase();
  copyFileSync(await migrated, databaseIn(folder));
  return openCatalog(folder, catalogSettings.parse({ search: { semantic: false }, ...settings }));
}

function refOf(name) {
  const [project, dataset, table] = name.split(".");
  return { namespace: "bigquery", project, dataset, ...(table === undefined ? {} : { table }) };
}

/** `table("acme.shop.orders", { columns: ["id", { path: "total", type: "NUMERIC" }], rowCount: 3 })` */
export function table(name, { columns = ["id"], version = undefined, ...facts } = {}) {
  return {
    type: "table",
    ref: refOf(name),
    facts: { kind: facts.view ? "view" : "table", ...facts },
    columns: columns.map((column) =>
      typeof column === "string" ? { path: column, type: "STRING" } : column,
    ),
    version,
  };
}

export const dataset = (name, facts = {}) => ({ type: "dataset", ref: refOf(name), facts });

/** Stores records as a source's complete listing, unless `scopes` says otherwise. Returns the counts. */
export async function storeListing(
  catalog,
  records,
  { source = "warehouse", scopes = [[{}, "complete"]], covers = () => true, confirmedMissing = 0 } = {},
) {
  const writer = new InventoryWriter(catalog, source, covers);
  for (const record of records) await writer.add(record);
  for (const [scope, outcome] of scopes) await writer.add({ type: "scope", scope, outcome });
  await writer.finish(confirmedMissing);
  return writer.counts;
}
