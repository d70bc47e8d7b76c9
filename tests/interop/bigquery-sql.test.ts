import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { configured, fakeWith, inventoryOf, liveSource } from "#tests/bigquery/support.ts";
import { tableResource } from "#tests/support/helios.ts";
import { findOnPath, installTool } from "#tests/support/tools.ts";

/** The columns that Helios reads, with the types that Google documents for them. */
const VIEWS = {
  TABLES: {
    table_schema: "STRING",
    table_name: "STRING",
    table_type: "STRING",
    creation_time: "TIMESTAMP",
    ddl: "STRING",
  },
  TABLE_STORAGE: {
    table_schema: "STRING",
    table_name: "STRING",
    total_rows: "INT64",
    total_logical_bytes: "INT64",
    long_term_logical_bytes: "INT64",
    storage_last_modified_time: "TIMESTAMP",
    deleted: "BOOL",
  },
};

test.skipIf(!findOnPath("micromamba"))(
  "ZetaSQL, Google's analyzer, accepts the queries of an inventory and its diagnosis",
  async () => {
    const bin = installTool("zetasql", { conda: ["python=3.13", "pip"], pip: ["zetasql==0.1.5"] });
    const fake = await fakeWith([tableResource("acme.shop.orders")]);
    await inventoryOf(liveSource(fake));
    await (await configured(liveSource(fake)).open()).diagnose();
    const sent = fake.callsTo("jobs.query").map(({ body }) => body.query);
    expect(sent).not.toEqual([]);

    const wrong = "SELECT MD5(creation_time) FROM acme.`region-us`.INFORMATION_SCHEMA.TABLES";
    const faults = execFileSync(join(bin, "python"), [join(import.meta.dirname, "analyze-googlesql.py")], {
      input: JSON.stringify({ views: VIEWS, queries: [...sent, wrong] }),
    });
    expect(JSON.parse(String(faults))).toEqual([
      ...sent.map(() => null),
      expect.stringContaining("No matching signature"),
    ]);
  },
  600_000,
);
