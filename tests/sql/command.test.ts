import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runHelios } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

const sqlLineage = (args, input = "") => runHelios(["sql-lineage", ...args], { input });

test("--ndjson answers every line, whatever is wrong with some", async () => {
  const fields = [{ name: "Port", type: "RECORD", fields: [{ name: "code", type: "STRING" }] }];
  const lines = [
    JSON.stringify({
      id: 1,
      sql: "CREATE VIEW v AS SELECT *, 1 AS __proto__ FROM t",
      defaultProject: "p",
      defaultDataset: "d",
      schemas: { "p.d.t": fields },
    }),
    "",
    "{ cut short",
    JSON.stringify({ id: "no-sql" }),
    JSON.stringify({ id: "bad-schemas", sql: "SELECT 1", schemas: { t: "a" } }),
    JSON.stringify({ id: [], sql: "SELECT 1" }),
    JSON.stringify({ id: "fallback", sql: "SELECT a FROM [p:d.t]" }),
  ];
  const { code, stdout } = await sqlLineage(["--ndjson"], `\uFEFF${lines.join("\r\n")}`);
  expect(code).toBe(0);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { id: 1, reads: ["p.d.t"], writes: ["p.d.v"], columns: { Port: ["p.d.t.Port"], ["__proto__"]: [] } },
    { id: null, error: "Input line 3: Each line must hold one whole JSON object, in UTF-8." },
    { id: "no-sql", error: "Input line 4: sql must be text." },
    { id: "bad-schemas", error: expect.stringContaining("schemas must map") },
    { id: null, error: "Input line 6: id must be text or a number." },
    {
      id: "fallback",
      reads: ["p.d.t"],
      writes: [],
      columns: {},
      gaps: [{ reason: "unparsed" }],
      error: "Legacy SQL is read at table level only (line 1, column 15).",
    },
  ]);
});

test("a file's lineage is printed for people, as saved on Windows too", async () => {
  const file = join(scratchFolder(), "load.sql");
  writeFileSync(
    file,
    "\uFEFF-- nightly\r\nINSERT m.t (id, one) SELECT a.id, 1\r\nFROM a JOIN b USING (k) WHERE a.day > @d;\r\nCALL m.tidy()",
  );
  expect(await sqlLineage([file, "--project", "p", "--dataset", "d"])).toEqual({
    code: 0,
    stderr: "",
    stdout: [
      "1. insert p.m.t",
      "   Reads    p.d.a",
      "            p.d.b",
      "   Columns  id   ←  p.d.a.id",
      "            one  ←  (no column)",
      "   Joins    p.d.a.k = p.d.b.k",
      "   Filters  p.d.a.day (range)",
      "",
      "The procedure m.tidy may read or write other tables.\n",
    ].join("\n"),
  });
});

test("--json prints the whole analysis, and a fallback ends with status 3", async () => {
  const { code, stdout } = await sqlLineage(["--json"], "SELECT FROM d.t");
  expect(code).toBe(3);
  expect(JSON.parse(stdout)).toMatchObject({
    reads: [{ dataset: "d", table: "t" }],
    errors: [{ line: 1, column: 8 }],
  });
});

test("input that cannot be read is refused with the cause", async () => {
  const file = join(scratchFolder(), "wide.sql");
  writeFileSync(file, "SELECT 1", "utf16le");
  expect(await sqlLineage([file])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Save it as UTF-8"),
  });
  for (const args of [["absent.sql"], ["absent.ndjson", "--ndjson"]]) {
    expect(await sqlLineage(args)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("Cannot read absent."),
    });
  }
});
