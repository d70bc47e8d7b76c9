import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { asSeenBy } from "#catalog/access";
import { minutesAsCsv, minutesAsMarkdown } from "#catalog/cleanup";
import { addTerm } from "#catalog/glossary";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { handOver } from "#catalog/stewardship";
import { progressPrinter } from "#cli/crawl-report.ts";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";
import { projectWithExport, runHelios, tableResource, writeExport } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { catalogOf } from "#tests/upstream/crawling.ts";
import { curating } from "./support.ts";

const HALF = "\ud83d";
/** Anything that a terminal acts on, other than a tab or a line's end. */
const CONTROL = /[^\P{Cc}\t\n\r]|\r(?!\n)/u;
const HOSTILE = "a\x1b]0;title\x07\x9b31m\x7f\rb";

async function shopWith(...tables) {
  const catalog = await emptyCatalog();
  await storeListing(catalog, tables);
  return curating(catalog);
}

test("half of a character is refused wherever it is typed, and its field is named", async () => {
  const { catalog, edit } = await shopWith(table("acme.shop.orders"));
  await expect(edit("orders", { owners: [`Ana${HALF}`] })).rejects.toThrow(
    /^owners\[0\] .*half of a character/,
  );
  await expect(edit("orders", { columns: [{ path: "id", tags: [HALF] }] })).rejects.toThrow(
    /^columns\[0\].tags/,
  );
  await expect(
    addTerm(asSeenBy(catalog, ADMINISTRATOR), { name: "A", definition: "B", owner: HALF }),
  ).rejects.toThrow(/^owner/);
  await edit("orders", { owners: ["Ana 😀"] });
});

test("half of a character is replaced wherever it is crawled", async () => {
  const fields = [{ name: `c${HALF}`, type: "STRING", description: HALF }];
  const tables = [
    tableResource(`acme.shop.t${HALF}`, fields, { labels: { owner: `ana${HALF}`, [HALF]: "x" } }),
  ];
  const { catalog, crawl } = await catalogOf({
    type: "bigquery-export",
    path: writeExport(scratchFolder(), { tables }),
  });
  await crawl();
  expect(await crawl()).toMatchObject({ outcome: "complete", added: 0, changed: 0 });
  const { show, exportCsv, importCsv } = curating(catalog);
  expect(show("t�")).toMatchObject({
    owners: [{ name: "ana�" }],
    labels: { "�": "x" },
    columns: [{ path: "c�" }],
  });
  expect(await importCsv(await exportCsv())).toMatchObject({ problems: [], changeCount: 0 });
  expect(await handOver(asSeenBy(catalog, ADMINISTRATOR), "ana�", ["sales"])).toEqual({ handedOver: 1 });
});

test("a crawl's progress holds no control character", () => {
  const printed = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => printed.mockRestore());
  progressPrinter()({ source: "warehouse", activity: `Reading ${HOSTILE}` });
  expect(printed).toHaveBeenCalledExactlyOnceWith(expect.not.stringMatching(CONTROL));
});

test("an export holds no control character, and gives back every one", async () => {
  const text = fc
    .array(fc.constantFrom(..."\0\x07\x1b\x7f\x85\x9b\t\n<>='a", "<U+001B>", "U+003C>", "<U+0041>"), {
      minLength: 1,
    })
    .map((parts) => `(${parts.join("")})`);
  const odd = table(`acme.shop.${HOSTILE}`, { description: HOSTILE, columns: ["id", HOSTILE] });
  const [ours, theirs] = [await shopWith(odd), await shopWith(odd)];
  await fc.assert(
    fc.asyncProperty(text, async (description) => {
      await ours.edit(`acme.shop.${HOSTILE}`, { columns: [{ path: HOSTILE, description }] });
      const csv = await ours.exportCsv();
      expect(csv).not.toMatch(CONTROL);
      expect(await ours.importCsv(csv)).toMatchObject({ problems: [], changeCount: 0 });
      await theirs.importCsv(csv.replace("fingerprint", "notes"));
      expect(theirs.show(`acme.shop.${HOSTILE}`).columns[1].description).toBe(description);
    }),
    { seed: 14, numRuns: 20 },
  );
});

test("minutes hold no control character", () => {
  const outcome = { decision: "keep", reason: HOSTILE, by: HOSTILE, at: 1 };
  const session = {
    title: HOSTILE,
    createdAt: 1,
    createdBy: HOSTILE,
    currency: "USD",
    agenda: [{ name: HOSTILE, cost: 1, status: "keep", outcome }],
  };
  for (const minutes of [minutesAsCsv(session), minutesAsMarkdown(session)]) {
    expect(minutes).toContain("title");
    expect(minutes).not.toMatch(CONTROL);
  }
});

test("no command prints a control character, in words or as JSON", async () => {
  const fields = [{ name: HOSTILE, type: "STRING", description: HOSTILE }];
  const tables = [
    tableResource("acme.shop.odd", fields, { description: HOSTILE, labels: { owner: HOSTILE } }),
  ];
  const cwd = projectWithExport(
    { tables },
    { sources: [{ name: "w", type: "bigquery-export", path: "export" }] },
  );
  writeFileSync(join(cwd, "edit.csv"), "name,description\nodd,Plain\n");
  await runHelios(["crawl"], { cwd });
  const call = { name: "get_asset", arguments: { name: "odd" } };
  const runs = [
    [["show", "odd"]],
    [["show", "odd", "--json"]],
    [["curation", "export"]],
    [["curation", "import", "edit.csv", "--dry-run", "--json"]],
    [["sql-lineage", "--ndjson"], { id: HOSTILE, sql: "select 1" }],
    [["mcp"], { jsonrpc: "2.0", id: 1, method: "tools/call", params: call }],
  ];
  for (const [args, request] of runs) {
    const { stdout, stderr } = await runHelios(args, { cwd, input: `${JSON.stringify(request)}\n` });
    expect(stdout, args.join(" ")).toContain("0;title");
    expect(stdout + stderr, args.join(" ")).not.toMatch(CONTROL);
    if (args.join() === "show,odd,--json") expect(JSON.parse(stdout).description).toBe(HOSTILE);
  }
});
