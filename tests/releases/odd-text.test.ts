// What 0.1.0 could store and its fixture lacks, written as 0.1.0 wrote it.

import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { afterAll, beforeAll, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { openCatalog } from "#catalog/background";
import { listEdits } from "#catalog/curation";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { catalogSettings } from "#catalog/model/settings/catalog.ts";
import { readOwner } from "#catalog/presenters";
import { findingsQuery, listFindings, updatePropagation } from "#catalog/sensitivity";
import { handOver } from "#catalog/stewardship";
import { closeCatalog } from "#catalog/store";
import { illFormedPath } from "#catalog/util/text.ts";
import { unpack } from "#db/backup/archive.ts";
import { curating } from "#tests/curation/support.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { SETTINGS } from "./fill.ts";
import { archiveOf } from "./releases.ts";

const [LEDGER, RECEIPTS, CARTS] = [8, 9, 12];
const HALF = "\ud83d";

function storeAs010(db) {
  const run = (sql, ...values) => db.prepare(sql).run(...values);
  function edit(assetId, path, field, value) {
    const json = JSON.stringify(value);
    const entry = run(
      "insert into edits values (null, ?, ?, ?, 'null', ?, 'admin', 1, null, null)",
      assetId,
      path,
      field,
      json,
    );
    run(
      "insert into curated_values values (?, ?, ?, ?, null, ?)",
      assetId,
      path.toLowerCase(),
      field,
      json,
      entry.lastInsertRowid,
    );
  }
  const columns = ["Total", "total", "Note ", "Über", "RENAMED", "Email"].map((path) => ({
    path,
    type: "text",
  }));
  run(
    "update schemas set columns = ? where hash = (select schema_hash from assets where id = ?)",
    JSON.stringify(columns),
    CARTS,
  );
  for (const path of ["total", "Note ", "Über", "Renamed", "Gone"])
    edit(CARTS, path, "description", `Of ${path}`);
  run("insert into dismissals values (?, 'email', 'personal', 'admin', 1)", CARTS);

  edit(LEDGER, "", "owners", [`ana${HALF}`]);
  edit(LEDGER, "", "description", "A path: C:\\ud83d 😀");
  for (const table of ["holdings", "holding_totals"])
    run(`update ${table} set holder = ? where holder = '' and dataset_id = 1`, `ana${HALF}`);
  run(
    "update records set facts = ? where asset_id = ?",
    JSON.stringify({ kind: "table", labels: { owner: `zed${HALF}` } }),
    RECEIPTS,
  );
  run("update assets set name = name || ?, short_name = short_name || ? where id = ?", HALF, HALF, RECEIPTS);
}

let upgraded;
beforeAll(async () => {
  const folder = scratchFolder();
  await unpack(archiveOf("0.1.0"), folder);
  const db = new Sqlite(join(folder, "helios.db"));
  storeAs010(db);
  db.close();
  upgraded = curating(await openCatalog(folder, catalogSettings.parse(SETTINGS)));
});
afterAll(() => upgraded && closeCatalog(upgraded.catalog));

test("edits and decisions stay on their columns, and twins that shared an edit can now differ", async () => {
  const { catalog, show, edit } = upgraded;
  const descriptions = () => show("carts").columns.map(({ description }) => description);
  expect(descriptions()).toEqual(["Of total", "Of total", "Of Note ", "Of Über", "Of Renamed", null]);
  expect(listEdits(asSeenBy(catalog, ADMINISTRATOR), "carts").items[0]).toMatchObject({
    column: "Gone",
    canUndo: true,
  });
  await edit("carts", { columns: [{ path: "Total", description: null }] });
  expect(descriptions().slice(0, 2)).toEqual([null, "Of total"]);

  await updatePropagation(catalog);
  const query = findingsQuery.parse({ kind: "personal", dismissed: "true", filter: "carts" });
  expect(listFindings(asSeenBy(catalog, ADMINISTRATOR), query).items).toMatchObject([{ column: "Email" }]);
});

test("halves of characters are mended, so that their assets open and their owners can hand over", async () => {
  const { catalog, show, ownersOf } = upgraded;
  expect([ownersOf("ledger"), ownersOf("receipts�")]).toEqual([["ana�"], ["zed�"]]);
  expect(show("ledger").description).toBe("A path: C:\\ud83d 😀");
  expect(illFormedPath(listEdits(asSeenBy(catalog, ADMINISTRATOR), "ledger"))).toBeUndefined();
  expect(await handOver(asSeenBy(catalog, ADMINISTRATOR), "zed�", ["people"])).toEqual({ handedOver: 1 });
  const owner = await readOwner(asSeenBy(catalog, ADMINISTRATOR), ownersOf("ledger")[0]);
  expect(owner.assets).toMatchObject({ total: 1, items: [{ name: "acme.shop.ledger" }] });
});
