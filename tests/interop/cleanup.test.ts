import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { snapshotRefFor } from "#catalog/model/removal.ts";
import { DAY } from "#catalog/model/time.ts";
import { scriptsFor } from "#crawler/sources/bigquery/removal/scripts.ts";
import { configured } from "#tests/bigquery/support.ts";
import { startLocalBigQuery } from "#tests/support/local-bigquery.ts";
import { findOnPath } from "#tests/support/tools.ts";

describe.skipIf(!findOnPath("micromamba"))("removal against the local-bigquery emulator", () => {
  let emulator;
  const run = async (query) => (await emulator.client.query(query))[0];
  const rowsOf = (table) => run(`SELECT * FROM \`acme.shop.${table}\` ORDER BY id`);
  const refOf = (table) => ({ namespace: "bigquery", project: "acme", dataset: "shop", table });

  async function openRemover() {
    const remover = await configured({
      type: "bigquery",
      projects: ["acme"],
      endpoint: emulator.url,
    }).openRemover();
    onTestFinished(() => remover.close());
    return remover;
  }

  async function createTable(table) {
    await run(`CREATE TABLE \`acme.shop.${table}\` OPTIONS (description = 'Old orders') AS
      SELECT id, STRUCT(CONCAT('buyer ', CAST(id AS STRING)) AS name) AS buyer FROM UNNEST(GENERATE_ARRAY(1, 50)) AS id`);
    return rowsOf(table);
  }

  beforeAll(async () => {
    emulator = await startLocalBigQuery("acme");
    await emulator.client.createDataset("shop", { location: "US" });
  });
  afterAll(() => emulator.stop());

  test("a table is snapshotted, dropped and restored with the same rows, and a view from its definition", async () => {
    const rows = await createTable("orders");
    await run("CREATE VIEW acme.shop.recent AS SELECT * FROM acme.shop.orders");
    const remover = await openRemover();
    const [ref, viewRef] = [refOf("orders"), refOf("recent")];
    const [table, view] = [await remover.inspect(ref), await remover.inspect(viewRef)];
    const snapshot = snapshotRefFor(ref, "US", table.facts.modifiedAt);

    await remover.backUp(ref, table.definition, {
      ref: snapshot,
      location: "US",
      expiresAt: Date.now() + 30 * DAY,
    });
    await remover.drop(viewRef, view.definition);
    await remover.drop(ref, table.definition);
    await expect(rowsOf("orders")).rejects.toThrow(/not found/i);

    await remover.restore(ref, table.definition, snapshot);
    await remover.restore(viewRef, view.definition, undefined);
    expect(rows).toHaveLength(50);
    expect([await rowsOf("orders"), await rowsOf("recent")]).toEqual([rows, rows]);
    expect((await remover.inspect(ref)).facts).toMatchObject({ kind: "table", description: "Old orders" });
  });

  test("the drop script refuses to run late, and otherwise is undone by the restore script", async () => {
    const rows = await createTable("odd name-1");
    const ref = refOf("odd name-1");
    const { facts } = await (await openRemover()).inspect(ref);
    const drops = [
      {
        asset: "odd",
        ref,
        facts,
        location: "US",
        snapshot: snapshotRefFor(ref, "US", facts.modifiedAt),
        expiresAt: Date.now() + 30 * DAY,
        observed: { projects: ["acme"], hasOrganizationLog: false, until: Date.now() },
      },
    ];
    await run("DROP SCHEMA IF EXISTS acme.helios_archive_us CASCADE");

    await expect(run(scriptsFor(drops, Date.now() - 2 * DAY)[0].drop)).rejects.toThrow("over a day old");
    expect(await rowsOf("odd name-1")).toEqual(rows);
    const [{ drop, restore }] = scriptsFor(drops, Date.now());
    // The emulator cannot parse OPTIONS after CLONE, where Google documents them.
    const runnable = drop
      .replace(/\s+OPTIONS \(expiration_timestamp.*\)/, "")
      // Its job log lists no tables, so ZetaSQL runs this check instead.
      .replace(/^ASSERT NOT EXISTS \(SELECT 1 FROM \(\n[^;]*;/m, "");
    // It has no grants on datasets, to revoke or to list.
    await run(runnable.replace(/^ *REVOKE .*|^ASSERT .*OBJECT_PRIVILEGES.*\n.*/gm, ""));
    await expect(rowsOf("odd name-1")).rejects.toThrow(/not found/i);
    // Nor can it set an option to NULL.
    const undo = () => run(restore.replace("expiration_timestamp = NULL, ", ""));
    await undo();
    await undo();
    expect(await rowsOf("odd name-1")).toEqual(rows);
  });
});
