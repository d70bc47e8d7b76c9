import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { snapshotRefFor } from "#catalog/model/removal.ts";
import { DAY } from "#catalog/util/time.ts";
import { configured } from "#tests/bigquery/support.ts";
import { startLocalBigQuery } from "#tests/support/local-bigquery.ts";
import { findOnPath } from "#tests/support/tools.ts";

/** The emulator cannot parse OPTIONS after CLONE, where Google documents them, and lacks two columns of TABLES. */
async function proxyTo(url) {
  const server = createServer(async (request, response) => {
    const body = (await text(request))
      .replace(/\\n {2}OPTIONS \(expiration_timestamp = [^)]*\)/, "")
      .replace(/is_\w+_enabled/g, "'NO'");
    const headers = { "content-type": "application/json" };
    const answer = await fetch(url + request.url, {
      method: request.method,
      headers,
      body: body || undefined,
    });
    response.writeHead(answer.status, headers).end(await answer.text());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

describe.skipIf(!findOnPath("micromamba"))("removal against the local-bigquery emulator", () => {
  let emulator;
  const run = async (query) => (await emulator.client.query(query))[0];
  const rowsOf = (table) => run(`SELECT * FROM \`acme.shop.${table}\` ORDER BY id`);
  const refOf = (table) => ({ namespace: "bigquery", project: "acme", dataset: "shop", table });

  async function openRemover() {
    const remover = await configured({
      type: "bigquery",
      projects: ["acme"],
      endpoint: await proxyTo(emulator.url),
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

    const place = { ref: snapshot, location: "US", expiresAt: Date.now() + 30 * DAY };
    const savedView = await remover.backUp(viewRef, view.definition, undefined, []);
    await remover.drop(viewRef, savedView);
    const savedTable = await remover.backUp(ref, table.definition, place, []);
    await remover.drop(ref, savedTable);
    await expect(rowsOf("orders")).rejects.toThrow(/not found/i);

    expect(await remover.restore(ref, savedTable, snapshot)).toEqual([]);
    expect(await remover.restore(viewRef, savedView, undefined)).toEqual([]);
    expect(rows).toHaveLength(50);
    expect([await rowsOf("orders"), await rowsOf("recent")]).toEqual([rows, rows]);
    expect((await remover.inspect(ref)).facts).toMatchObject({ kind: "table", description: "Old orders" });
  });
});
