import { join } from "node:path";
import { expect, test } from "vitest";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { projectWith, runHelios, writeExport } from "#tests/support/helios.ts";
import { readNow, stale } from "./live-warehouse.ts";

test("a long list comes whole, dearest first, as JSON and as text", async () => {
  const names = Array.from({ length: 600 }, (_, index) => `t${index}x`);
  const cwd = projectWith({ sources: [{ name: "warehouse", type: "bigquery-export", path: "export" }] });
  writeExport(join(cwd, "export"), {
    tables: [
      stale("busy"),
      ...names.map((name, index) => stale(name, { numBytes: String((600 - index) * 2 ** 30) })),
    ],
    jobs: [readNow("busy")],
    coverage: [
      { project: "acme", location: "US", from: dayOf(Date.now() - 170 * DAY), to: new Date().toISOString() },
    ],
  });
  const helios = (...args) => runHelios(args, { cwd });
  await helios("crawl");
  const listed = async (...options) =>
    JSON.parse((await helios("cleanup", "list", "--json", ...options)).stdout);

  const { candidates, saving } = await listed();
  expect(candidates.map(({ name }) => name)).toEqual(names.map((name) => `acme.shop.${name}`));
  expect(saving).toBeCloseTo(candidates.reduce((sum, { monthlyCost }) => sum + monthlyCost, 0));
  expect(await listed("--min-saving", "1000000")).toEqual({ currency: "USD", saving: 0, candidates: [] });

  const { stdout } = await helios("cleanup", "list");
  expect(stdout.match(/^acme\.shop\./gm)).toHaveLength(600);
  expect(stdout).toMatch(/\n\n600 candidates, \$[\d,]+ a month\.\n$/);
});
