import { setImmediate as nextTurn } from "node:timers/promises";
import fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { openCatalog } from "#catalog/background";
import { undoEdit } from "#catalog/curation";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { decideFindings, updatePropagation } from "#catalog/sensitivity";
import { closeCatalog, commitManyEdits, hasStagedEdits, latestEdit } from "#catalog/store";
import { dataset, emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";
import { curating, person } from "./support.ts";

const warehouse = (ordersText = "From the shop\r\n") => [
  dataset("acme.shop", { labels: { team: "sales" } }),
  table("acme.shop.orders", {
    description: ordersText,
    columns: ["id", { path: "Total", type: "NUMERIC", description: "=SUM(lines)" }],
  }),
  table("acme.shop.customers"),
  table("acme.web.visits"),
];

async function fresh() {
  const catalog = await emptyCatalog();
  await storeListing(catalog, warehouse());
  return curating(catalog);
}

let shop;
beforeEach(async () => {
  shop = await fresh();
});

describe("export then import", () => {
  test("hardens neither the source's text nor inherited owners into edits", async () => {
    const csv = await shop.exportCsv();
    expect(csv).toContain("acme.shop.customers,,table,,sales,");
    expect(csv).toContain("'=SUM(lines)");
    const withoutFingerprints = csv.replace("fingerprint", "notes");
    for (const file of [csv, withoutFingerprints])
      expect(await shop.importCsv(file)).toMatchObject({ applied: true, changeCount: 0 });
    expect(latestEdit(shop.catalog)).toBe(0);
  });

  test("changes nothing, whatever the text, and carries edits into another catalog unchanged", async () => {
    const text = fc
      .string({ unit: fc.constantFrom(..."'\"=+-@,; \t\na1é😀"), minLength: 1 })
      .filter((t) => t.trim());
    await fc.assert(
      fc.asyncProperty(text, text, async (description, ofColumn) => {
        await shop.edit("orders", {
          description,
          tags: ["=x", "PII"],
          columns: [{ path: "id", description: ofColumn }],
        });
        const csv = await shop.exportCsv();
        expect(await shop.importCsv(csv)).toMatchObject({ changeCount: 0, problems: [] });
        const other = await fresh();
        await other.importCsv(csv);
        expect(await other.exportCsv()).toBe(csv);
      }),
      { seed: 5, numRuns: 15 },
    );
  });
});

describe("an export that has grown old", () => {
  let csv;
  beforeEach(async () => {
    await shop.edit("customers", { description: "Old words" });
    csv = await shop.exportCsv();
  });

  test("undoes no newer edit and freezes no old source text, yet applies its own changes", async () => {
    await shop.edit("customers", { description: "New words" });
    await shop.edit("visits", { description: "Written since" });
    await storeListing(shop.catalog, warehouse("Reworded at the source"));
    const report = await shop.importCsv(csv.replace("acme.web.visits,id,STRING,", "$&The visit"));
    expect(report).toMatchObject({ applied: true, changeCount: 1, outdatedCells: 3 });
    expect(["customers", "visits", "orders"].map((name) => shop.show(name).description)).toEqual([
      "New words",
      "Written since",
      "Reworded at the source",
    ]);
  });

  test("is refused where the file and the catalog both changed a cell", async () => {
    await shop.edit("customers", { description: "New words" });
    const { applied, problems } = await shop.importCsv(csv.replace("Old words", "My words"));
    expect(applied).toBe(false);
    expect(problems).toEqual([
      { row: 3, message: expect.stringContaining('to "New words" after this file') },
    ]);
  });

  test("can be imported twice", async () => {
    const edited = csv.replace("Old words", "My words");
    await shop.importCsv(edited);
    expect(await shop.importCsv(edited)).toMatchObject({ applied: true, changeCount: 0 });
  });
});

test("an absent column changes nothing, and an empty cell withdraws an edit", async () => {
  await shop.edit("orders", { description: "Ours", owners: ["ana@example.com"], tags: ["a"] });
  await shop.importCsv("name,tags\norders,b; c\n");
  expect(shop.show("orders")).toMatchObject({ description: "Ours", ownersFrom: "edit", tags: ["b", "c"] });
  expect(await shop.importCsv("name,description,owners\norders,,\n")).toMatchObject({ withdrawnCount: 2 });
  expect(shop.show("orders")).toMatchObject({ description: "From the shop\r\n", ownersFrom: "dataset" });
});

test("a preview lists the changes and what may be mistakes, and applies nothing", async () => {
  const report = await shop.importCsv("name,owners,descripton\nvisits,Ana@Example.com,x\n", { dryRun: true });
  expect(report).toMatchObject({
    applied: false,
    ignoredColumns: ["descripton"],
    unknownOwners: ["ana@example.com"],
    changes: [{ row: 2, name: "acme.web.visits", field: "owners", before: "", after: "ana@example.com" }],
  });
  expect(latestEdit(shop.catalog)).toBe(0);
});

test("one bad row stops the import, and each is named", async () => {
  const { applied, problems } = await shop.importCsv(
    [
      "name,column,description,owners",
      'orders,,"Fine,\nover two lines",',
      "nowhere,,x,",
      "orders,nope,x,",
      "orders,id,x,ana@example.com",
      "",
      "customers,,Hello, world,again",
      "ORDERS,,Another text,",
      "visits,,x,a@b.c d@e.f",
      ",,x,",
      'customers,id,"never closed,',
    ].join("\n"),
  );
  expect(applied).toBe(false);
  expect(problems.map(({ row, message }) => `${row} ${message}`)).toEqual([
    expect.stringMatching(/^3 Nothing .* "nowhere"/),
    expect.stringMatching(/^4 .* no column named "nope"/),
    expect.stringMatching(/^5 Columns have no owners/),
    expect.stringMatching(/^7 It has more cells/),
    expect.stringMatching(/^8 Row 2 .* description/),
    expect.stringMatching(/^9 .* one e-mail address/),
    expect.stringMatching(/^10 The name is empty/),
    expect.stringMatching(/^11 A quotation mark/),
  ]);
  expect(latestEdit(shop.catalog)).toBe(0);
});

const FORMS = {
  "nothing odd": 'name,column,description,tags\norders,total,"Café; net,\nof tax","a, b"\n',
  "byte-order mark and CRLF":
    '\uFEFFname,column,description,tags\r\norders,total,"Café; net,\r\nof tax","a, b"\r\n',
  semicolons: 'name;column;description;tags\norders;total;"Café; net,\nof tax";a, b',
  tabs: 'name\tcolumn\tdescription\ttags\norders\ttotal\t"Café; net,\nof tax"\ta, b',
  "header case, order and spaces":
    '"Tags", Description ,NAME,Column\n"a, b", "Café; net,\nof tax" , orders ,TOTAL\n',
  "title, blank rows and columns":
    'sep=;\nOur "tables", by name;;;;\n;;;;\nname;column;description;tags;\n\n;;;;\norders;total;"Café; net,\nof tax";a, b;\n;;;;\n',
};

test.each(Object.entries(FORMS))("a file with %s", async (_, csv) => {
  expect(await shop.importCsv(csv)).toMatchObject({ problems: [], changeCount: 2 });
  expect(shop.show("orders").columns[1]).toMatchObject({
    description: "Café; net,\nof tax",
    tags: ["a", "b"],
  });
});

test.each([
  [Buffer.from("name,description\norders,Café\n", "latin1"), /not UTF-8 text.*CSV UTF-8/],
  [Buffer.from("\uFEFFname,description\n", "utf16le"), /not UTF-8 text/],
  ["", /no header row/],
  ["table,text\norders,x\n", /no header row/],
  ["name,description,Description\n", /two columns named "description"/],
])("an unreadable file is refused with its cause (%#)", async (file, message) => {
  await expect(shop.importCsv(file)).rejects.toThrow(message);
});

test("blank lines count as rows, and line breaks inside a cell do not", async () => {
  const breaks = (count, lineBreak = "\n") => lineBreak.repeat(count);
  for (const lineBreak of ["\n", "\r\n", "\r"]) {
    const csv = `name,description\norders,5" wide${breaks(1_000_001, lineBreak)}`;
    await expect(shop.importCsv(csv)).rejects.toThrow(/over [\d,]+ rows/);
  }
  const note = `orders,Fine, "a ""b""${breaks(600_000)}"\n`;
  const { problems } = await shop.importCsv(`name,description,note\n${note}${note}${breaks(9)}nowhere,x,`);
  expect(problems).toMatchObject([{ row: 13 }]);
});

test("owners import changes to what they own, and to nothing else", async () => {
  const caller = person("ana", "sales");
  const csv = (await shop.exportCsv()).replace("acme.shop.customers,,table,", "$&Who buys");
  await expect(shop.importCsv(csv, { caller: GUEST })).rejects.toMatchObject({ code: "unauthenticated" });
  const { problems } = await shop.importCsv(csv.replace("acme.web.visits,,table,", "$&Not hers"), { caller });
  expect(problems).toMatchObject([{ message: expect.stringContaining("owners of acme.web.visits") }]);
  expect(await shop.importCsv(csv, { caller })).toMatchObject({ applied: true, changeCount: 1 });
});

describe("many edits at once", () => {
  const editsOf = (assetId) =>
    Array.from({ length: 20_000 }, (_, n) => ({
      assetId,
      column: `c${n}`,
      field: "description",
      value: "x",
    }));

  const started = (edits) => commitManyEdits(shop.catalog, edits, { author: "a" }, 0);
  const untilCommitted = async () => {
    while (latestEdit(shop.catalog) === 0) await nextTurn();
  };

  test("let another edit in meanwhile, which then has the last word", async () => {
    const { id } = shop.show("visits");
    const importing = started([
      ...editsOf(id),
      { assetId: id, column: "", field: "description", value: "Mine" },
    ]);
    await untilCommitted();
    await shop.edit("visits", { description: "Theirs" });
    await importing;
    expect([shop.show("visits").description, latestEdit(shop.catalog)]).toEqual(["Theirs", 20_001]);
  });

  test("have an edit that adds to one of their lists wait, so that both hold", async () => {
    const { id } = shop.show("visits");
    const importing = started([...editsOf(id), { assetId: id, column: "", field: "tags", value: ["pii"] }]);
    await untilCommitted();
    await shop.edit("visits", { addTags: ["daily"] });
    await importing;
    expect(shop.show("visits").tags.toSorted()).toEqual(["daily", "pii"]);
  });

  test("have an edit wait that adds what they take away", async () => {
    const { id } = shop.show("visits");
    await shop.edit("visits", { tags: ["daily"] });
    const edits = [...editsOf(id), { assetId: id, column: "", field: "tags", value: ["pii"] }];
    const importing = commitManyEdits(shop.catalog, edits, { author: "a" }, 1);
    while (latestEdit(shop.catalog) === 1) await nextTurn();
    await shop.edit("visits", { addTags: ["daily"] });
    await importing;
    expect(shop.show("visits").tags.toSorted()).toEqual(["daily", "pii"]);
  });

  test("have the tagging of personal data wait, and keep their tags", async () => {
    await storeListing(shop.catalog, [
      ...warehouse(),
      table("acme.web.leads", { columns: [{ path: "email", type: "STRING" }] }),
    ]);
    await updatePropagation(shop.catalog);
    const tagged = { assetId: shop.show("leads").id, column: "email", field: "tags", value: ["finance"] };
    const importing = started([...editsOf(shop.show("visits").id), tagged]);
    await untilCommitted();
    const columns = [{ asset: "leads", column: "email" }];
    await decideFindings(asSeenBy(shop.catalog, ADMINISTRATOR), {
      kind: "personal",
      decision: "accept",
      columns,
    });
    await importing;
    expect(shop.show("leads").columns[0].tags).toEqual(["finance", "pii"]);
  });

  test("have an undo wait, which then finds its edit overtaken", async () => {
    const { id } = shop.show("visits");
    await shop.edit("visits", { description: "Theirs" });
    const edits = [...editsOf(id), { assetId: id, column: "", field: "description", value: "Mine" }];
    const importing = commitManyEdits(shop.catalog, edits, { author: "a" }, 1);
    while (latestEdit(shop.catalog) === 1) await nextTurn();
    await expect(undoEdit(asSeenBy(shop.catalog, ADMINISTRATOR), 1)).rejects.toMatchObject({
      code: "conflict",
    });
    await importing;
    expect(shop.show("visits").description).toBe("Mine");
  });

  test("leave nothing on the stage, so that the next can follow", async () => {
    const { id } = shop.show("visits");
    for (const value of ["x", "y"]) {
      const edits = editsOf(id)
        .slice(0, 1_000)
        .map((edit) => ({ ...edit, value }));
      await commitManyEdits(shop.catalog, edits, { author: "a" }, latestEdit(shop.catalog));
      expect(hasStagedEdits(shop.catalog)).toBe(false);
    }
    expect(latestEdit(shop.catalog)).toBe(2_000);
  });

  test("are all there for the next process, when this one stops half way", async () => {
    const { dataFolder, ownSettings } = shop.catalog;
    const importing = started(editsOf(shop.show("visits").id)).catch(() => {});
    await untilCommitted();
    expect(latestEdit(shop.catalog)).toBeLessThan(20_000);
    closeCatalog(shop.catalog);
    await importing;
    expect(latestEdit(await openCatalog(dataFolder, ownSettings))).toBe(20_000);
  });

  test("are all rolled back when someone edits one of their fields first", async () => {
    const { id } = shop.show("visits");
    await shop.edit("visits", { description: "Theirs" });
    const edits = [...editsOf(id), { assetId: id, column: "", field: "description", value: "Mine" }];
    await expect(commitManyEdits(shop.catalog, edits, { author: "a" }, 0)).rejects.toMatchObject({
      code: "stale",
    });
    expect(latestEdit(shop.catalog)).toBe(1);
  });
});
