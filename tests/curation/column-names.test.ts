import { beforeEach, describe, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { decideSuggestion, listEdits, listSuggestions, suggestEdit, undoEdit } from "#catalog/curation";
import { addTerm } from "#catalog/glossary";
import { readHistory } from "#catalog/inventory";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { decideFindings, findingsQuery, listFindings, updatePropagation } from "#catalog/sensitivity";
import { withDeclaredText } from "#catalog/store/declarations/merge.ts";
import { edges } from "#tests/lineage/support.ts";
import { DESTINATION, inWarehouse, shop } from "#tests/onboarding/support.ts";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";
import { curating, person } from "./support.ts";

const IN_CENTS = { path: "Total", type: "integer", description: "In cents" };
const AS_PRINTED = { path: "total", type: "text", description: "As printed" };

let store;
let clock = Date.UTC(2026, 5, 1);
async function crawl(columns, namespace = "postgres://db:5432") {
  const invoice = table("store.public.Invoice", { columns });
  clock += 1_000;
  await storeListing(store.catalog, [{ ...invoice, ref: { ...invoice.ref, namespace } }]);
  await updatePropagation(store.catalog);
}
const describeColumn = (path, description) => store.edit("Invoice", { columns: [{ path, description }] });
const described = () =>
  Object.fromEntries(
    store
      .show("Invoice")
      .columns.flatMap(({ path, description }) => (description ? [[path, description]] : [])),
  );

beforeEach(async () => {
  store = curating({ ...(await emptyCatalog()), now: () => clock });
});

describe.each(["postgres://db:5432", "mongodb://db:27017", "kafka://broker:9092"])("in %s", (namespace) => {
  test("columns that differ only by case have their own edits, history and undo", async () => {
    await crawl([IN_CENTS, AS_PRINTED], namespace);
    await describeColumn("total", "With its currency");
    expect(described()).toEqual({ Total: "In cents", total: "With its currency" });
    await describeColumn("Total", "Before tax");
    expect(described()).toEqual({ Total: "Before tax", total: "With its currency" });

    const { items } = listEdits(asSeenBy(store.catalog, ADMINISTRATOR), "Invoice");
    expect(items).toMatchObject([
      { column: "Total", before: null, canUndo: true },
      { column: "total", before: null, canUndo: true },
    ]);
    await undoEdit(asSeenBy(store.catalog, ADMINISTRATOR), items[1].id);
    expect(described()).toEqual({ Total: "Before tax", total: "As printed" });
  });
});

test("a name in another case is taken where it can mean one column, and refused where it can mean two", async () => {
  await crawl(["id", "Note ", "caf\u00e9", IN_CENTS, AS_PRINTED]);
  await describeColumn("ID", "The key");
  await describeColumn("cafe\u0301", "As a Mac spells it");
  await describeColumn("note", "Free text");
  await expect(describeColumn("TOTAL", "Which?")).rejects.toThrow('"TOTAL" could mean "total", "Total"');
  expect(described()).toMatchObject({ id: "The key", "Note ": "Free text", total: "As printed" });
});

test("an edit follows a column that is spelled anew, and never moves to its twin", async () => {
  await crawl(["Total"]);
  await describeColumn("Total", "Ours");
  await crawl(["TOTAL"]);
  expect(described()).toEqual({ TOTAL: "Ours" });
  await crawl(["TOTAL", "total"]);
  expect(described()).toEqual({ TOTAL: "Ours" });
  await crawl(["total"]);
  expect(described()).toEqual({});
  await crawl(["TOTAL", "total"]);
  expect(described()).toEqual({ TOTAL: "Ours" });
});

test("an export of such columns imports with no change, also once a spreadsheet has dropped its quotes", async () => {
  await crawl([IN_CENTS, AS_PRINTED, "Note", "Note ", " Note", " "]);
  for (const path of ["Note", "Note ", " Note", " "]) await describeColumn(path, `Of [${path}]`);
  const csv = await store.exportCsv();
  for (const file of [csv, csv.replaceAll('"', "").replace("fingerprint", "notes")])
    expect(await store.importCsv(file)).toMatchObject({ problems: [], changeCount: 0 });

  await store.importCsv('description,name,column\n"One, two",Invoice,Note \nThree,Invoice,Total\n');
  expect(described()).toMatchObject({
    Note: "Of [Note]",
    "Note ": "One, two",
    Total: "Three",
    total: "As printed",
  });
});

test("suggestions, terms and declared text reach the column that they name", async () => {
  await crawl([IN_CENTS, AS_PRINTED]);
  const { catalog } = store;
  const { id } = await suggestEdit(asSeenBy(catalog, person("bo")), "Invoice", {
    column: "Total",
    description: "Net",
  });
  expect(listSuggestions(asSeenBy(catalog, ADMINISTRATOR), "Invoice").items).toMatchObject([
    { column: "Total", current: "In cents" },
  ]);
  await decideSuggestion(asSeenBy(catalog, ADMINISTRATOR), id, { decision: "accept" });
  expect(described()).toEqual({ Total: "Net", total: "As printed" });

  const term = await addTerm(asSeenBy(catalog, ADMINISTRATOR), {
    name: "Sum",
    definition: "x",
    links: ["Invoice.Total"],
  });
  expect(term.links).toMatchObject([{ column: "Total", gone: false }]);

  const declared = (...columns) =>
    withDeclaredText([IN_CENTS, AS_PRINTED, { path: "id" }], [{ tool: "dbt", columns }]).map(
      (it) => it.description,
    );
  expect(declared({ path: "total", description: "A" }, { path: "ID", description: "B" })).toEqual([
    "In cents",
    "A",
    "B",
  ]);
  expect(declared({ path: "total", description: "A" }, { path: "Total", description: "B" })).toEqual([
    "B",
    "A",
    undefined,
  ]);
});

test("each twin has its own finding of personal data, and its own decision", async () => {
  await crawl(["Email", "email", "EMAIL"]);
  const decide = (decision, column) =>
    decideFindings(asSeenBy(store.catalog, ADMINISTRATOR), {
      kind: "personal",
      decision,
      columns: [{ asset: "Invoice", column }],
    });
  await decide("accept", "Email");
  await decide("dismiss", "EMAIL");
  const open = listFindings(
    asSeenBy(store.catalog, ADMINISTRATOR),
    findingsQuery.parse({ kind: "personal" }),
  );
  expect(open.items).toMatchObject([{ column: "email" }]);
  expect(store.show("Invoice").columns.map(({ tags = [] }) => tags)).toEqual([["pii"], [], []]);
});

test("the history of the schema tells twins apart", async () => {
  await crawl([IN_CENTS, AS_PRINTED]);
  await crawl([IN_CENTS, AS_PRINTED, "id"]);
  expect(JSON.stringify(readHistory(asSeenBy(store.catalog, ADMINISTRATOR), "Invoice"))).not.toMatch(
    /total/i,
  );
});

test("lineage, and the tags that follow it, start at the right twin", async () => {
  const app = await shop({ columns: ["id bigint", "Total text", "total text"] });
  const columns = [
    { source: "id", name: "id", type: "INT64" },
    { source: "Total", name: "cents", type: "STRING" },
  ];
  await app.submit({ columns });
  await app.crawlWarehouse([inWarehouse(DESTINATION, ["id INT64", "cents STRING"])]);
  const downstream = (column) =>
    edges(app.catalog, "shop.public.orders", { direction: "down", column }).join();
  expect(downstream("Total")).toMatch(/^[^,]*Total.*cents$/);
  expect(downstream("total")).toBe("");

  const { edit, show } = curating(app.catalog);
  await updatePropagation(app.catalog);
  await edit("shop.public.orders", { columns: [{ path: "Total", tags: ["pii"] }] });
  expect(show(DESTINATION).columns.filter((it) => it.inheritedTags)).toMatchObject([{ path: "cents" }]);
});
