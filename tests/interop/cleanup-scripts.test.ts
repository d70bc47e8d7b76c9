import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { holdsRows, snapshotRefFor } from "#catalog/model/removal.ts";
import { DAY } from "#catalog/util/time.ts";
import { tableFactsOf } from "#crawler/sources/bigquery/facts.ts";
import { tableRefOf } from "#crawler/sources/bigquery/references.ts";
import { scriptsFor } from "#crawler/sources/bigquery/removal/scripts.ts";
import { datasetResource, fakeWith } from "#tests/bigquery/support.ts";
import { stale, staleView } from "#tests/cleanup/live-warehouse.ts";
import { allowRemovals } from "#tests/support/fake-bigquery/removal-routes.ts";
import { referenceOf } from "#tests/support/fake-bigquery/warehouse.ts";
import { findOnPath } from "#tests/support/tools.ts";
import { scriptRunner } from "./script-runner.ts";
import { startZetaSql } from "./zetasql.ts";

const ARCHIVE = "acme.helios_archive_us";
const readers = (...members) => ({ bindings: [{ role: "roles/bigquery.dataViewer", members }] });
const READERS = readers("user:ana@example.com", "group:shop@example.com");

describe.skipIf(!findOnPath("micromamba"))("the scripts, run in ZetaSQL", { timeout: 600_000 }, () => {
  let zetaSql;
  beforeAll(() => {
    zetaSql = startZetaSql();
  }, 600_000);
  afterAll(() => zetaSql.stop());

  /** Plans to drop `tables` in this order, each depending on the next if it is a view. */
  async function planned(tables, { others = [datasetResource(ARCHIVE)], now = Date.now() } = {}) {
    const fake = allowRemovals(await fakeWith([...others, ...tables]));
    const drops = tables.map((table, index) => {
      const [ref, facts] = [tableRefOf(table.tableReference), tableFactsOf(table)];
      return {
        ...{ asset: ref.table, ref, facts, location: "US", expiresAt: now + 30 * DAY },
        dependants: tables[index - 1]?.view ? [tables[index - 1].tableReference.tableId] : [],
        snapshot: holdsRows(facts.kind) ? snapshotRefFor(ref, "US", facts.modifiedAt) : undefined,
        observed: { projects: ["acme"], hasOrganizationLog: false, until: now },
      };
    });
    const [scripts] = scriptsFor(drops, now);
    const run = scriptRunner(zetaSql, fake);
    const shop = fake.warehouse.dataset(referenceOf("acme.shop")).tables;
    return { fake, shop, drop: () => run(scripts.drop), restore: () => run(scripts.restore) };
  }

  test("bring back partitions, keys, column lists, indexes and grants, whatever the dataset's defaults", async () => {
    const description = `It's "old"; \\ @table @saved\n\`acme.shop.orders\``;
    const defaults = {
      defaultTableExpirationMs: String(DAY),
      defaultPartitionExpirationMs: String(30 * DAY),
      defaultEncryptionConfiguration: { kmsKeyName: "default" },
    };
    const view = {
      ...staleView("recent", "orders"),
      schema: { fields: [{ name: "buyer", type: "STRING", description }] },
    };
    view.view.useExplicitColumnNames = true;
    const { fake, shop, drop, restore } = await planned(
      [
        view,
        stale("orders", {
          description,
          labels: { team: "shop" },
          timePartitioning: { type: "DAY" },
          encryptionConfiguration: { kmsKeyName: "own" },
        }),
        stale("sheet", {
          type: "EXTERNAL",
          externalDataConfiguration: { sourceUris: ["gs://b/f"] },
          expirationTime: String(Date.now() + 300 * DAY),
        }),
      ],
      { others: [datasetResource(ARCHIVE), datasetResource("acme.shop", defaults)] },
    );
    const indexes = ["CREATE SEARCH INDEX `words` ON `acme.shop.orders`(ALL COLUMNS)"];
    Object.assign(fake.extrasOf("acme.shop.orders"), { indexes, partitions: [{ ageDays: 600, rows: 7 }] });
    for (const name of shop.keys()) fake.policies.set(`acme.shop.${name}`, READERS);
    const contents = () =>
      ["orders", "recent", "sheet"].map((name) => {
        const { creationTime, lastModifiedTime, cloneDefinition, numRows, numBytes, ...table } =
          shop.get(name);
        return structuredClone([table, fake.policies.get(`acme.shop.${name}`)]);
      });
    const before = contents();

    await drop();
    expect([shop.size, fake.policies.size]).toEqual([0, 0]);
    await restore();
    await restore();
    expect(contents()).toEqual(before);
    expect([shop.get("orders").numRows, fake.extrasOf("acme.shop.orders").indexes]).toEqual(["7", indexes]);
  });

  test("leave what would not come back whole, and what it depends on, and drop the rest", async () => {
    const generatedColumn = { generatedMode: "GENERATED_ALWAYS" };
    const { fake, shop, drop } = await planned([
      staleView("shared", "base"),
      stale("base"),
      stale("embedded", { schema: { fields: [{ name: "id", type: "STRING", generatedColumn }] } }),
      stale("lake", {
        type: "EXTERNAL",
        externalDataConfiguration: { sourceUris: ["gs://b/f"], connectionId: "c" },
      }),
      stale("plain"),
    ]);
    fake.policies.set("acme.shop.shared", readers("projectViewer:acme"));
    await expect(drop()).rejects.toThrow(
      /shared would not .*projectViewer.*embedded would not .*column id.*lake would not .*connection/s,
    );
    expect([...shop.keys()]).toEqual(["shared", "base", "embedded", "lake"]);
  });

  test("drop nothing in a dataset with a replica, which an export may not have told of", async () => {
    const { fake, shop, drop } = await planned([stale("t")]);
    fake.warehouse.dataset(referenceOf("acme.shop")).replicas = ["us-east4"];
    await expect(drop()).rejects.toThrow("acme.shop has a replica");
    expect([...shop.keys()]).toEqual(["t"]);
  });

  test("report what differs after a restore", async () => {
    const { fake, drop, restore } = await planned([stale("t")]);
    await drop();
    const [snapshot] = fake.warehouse.dataset(referenceOf(ARCHIVE)).tables.values();
    snapshot.numRows = "6";
    await expect(restore()).rejects.toThrow("t lacks a count of 7 rows; has gained a count of 6 rows.");
  });

  test("stop until a new archive is closed, at a table that was written since, and once they are an hour old", async () => {
    const { fake, shop, drop } = await planned([stale("t")], { others: [] });
    await expect(drop()).rejects.toThrow("Take the project's viewers and editors off");
    fake.warehouse
      .put(datasetResource(ARCHIVE))
      .change("acme.shop.t", { lastModifiedTime: String(Date.now()) });
    await expect(drop()).rejects.toThrow("has changed since");
    expect([...shop.keys()]).toEqual(["t"]);
    await expect((await planned([stale("t")], { now: Date.now() - DAY / 12 })).drop()).rejects.toThrow(
      "over an hour old",
    );
  });
});
