import { expect, test } from "vitest";
import { finalColumns } from "#cli/sql-lineage/answer.ts";
import { analyse, columnList, lineageCases, tableList } from "./ferry.ts";

const sorted = (names = "") => names.split(" ").sort().join(" ");

test.each(lineageCases)("$title", ({ sql, reads, writes, columns = {} }) => {
  const analysis = analyse(sql);
  expect(analysis.errors).toEqual([]);
  expect(tableList(analysis.reads)).toBe(sorted(reads));
  expect(tableList(analysis.writes)).toBe(sorted(writes));
  expect(finalColumns(analysis).map(({ path, sources }) => [path, columnList(sources)])).toEqual(
    Object.entries(columns).map(([name, sources]) => [name, sorted(sources)]),
  );
});
