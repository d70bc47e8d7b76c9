import { expect, test } from "vitest";
import { dbtSource, entry, writeManifest } from "#tests/declared/support.ts";
import { projectWithExport, runHelios, tableResource } from "#tests/support/helios.ts";
import { askerOf, overStdio } from "./clients.ts";

test("lineage and impact state their gaps, and only where there are some", async () => {
  const view = (name, query) =>
    tableResource(`acme.bi.${name}`, ["id"], { view: { query, useLegacySql: false } });
  const tables = [
    tableResource("acme.raw.orders", ["id"]),
    view("plain", "select id from raw.orders"),
    view("unknown", "select id from lib.rows_of(1)"),
  ];
  const scored = entry("model.shop.scored", {
    parents: ["source.shop.raw.orders"],
    columns: { id: {} },
    compiled_code: "def model(dbt, session): pass",
  });
  const sources = [
    { name: "warehouse", type: "bigquery-export", path: "export" },
    dbtSource(writeManifest([entry("source.shop.raw.orders"), scored])),
  ];
  const cwd = projectWithExport({ tables }, { sources });
  await runHelios(["crawl"], { cwd });
  const ask = askerOf(await overStdio(cwd));
  const gapsOf = async (tool, name, column) => (await ask(tool, { name, column })).gaps?.join("\n");

  for (const column of [undefined, "id"]) {
    expect(await gapsOf("get_lineage", "plain", column)).toBeUndefined();
    expect(await gapsOf("get_lineage", "unknown", column)).toContain("acme.bi.unknown: It calls a routine");
    expect(await gapsOf("get_impact", "raw.orders", column)).toContain(
      "acme.bi.unknown: Not all that it reads",
    );
  }
  expect(await gapsOf("get_lineage", "scored", "id")).toContain("acme.core.scored: Which columns it takes");
  expect(await gapsOf("get_impact", "raw.orders", "id")).toContain(
    "acme.core.scored: Which columns it takes",
  );
});
