import fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import { latestEdit } from "#catalog/store";
import { dataset, emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";
import { curating, steward } from "./support.ts";

let shop;
beforeEach(async () => {
  shop = curating(await emptyCatalog());
  await storeListing(shop.catalog, [
    dataset("acme.shop"),
    table("acme.shop.stores", { description: "Where we sell", columns: ["id", "city"] }),
    table("acme.shop.orders"),
    table("acme.staging.orders"),
  ]);
});

describe("an import that was previewed", () => {
  const FILE = "name,description\nshop.orders,What was sold\nstores,Where we sell\n";
  const descriptions = () => ["shop.orders", "stores"].map((name) => shop.show(name).description);

  test("previews again when it would do anything else, and then applies what it showed", async () => {
    expect(await shop.importCsv(FILE, { dryRun: true })).toMatchObject({ changeCount: 1 });
    await shop.edit("stores", { description: "A colleague's" });
    expect(await shop.importCsv(FILE)).toMatchObject({
      applied: false,
      stale: true,
      changes: [{ row: 2 }, { row: 3, before: "A colleague's" }],
    });
    expect(descriptions()).toEqual([null, "A colleague's"]);
    expect(await shop.importCsv(FILE)).toMatchObject({ applied: true, changeCount: 2 });
  });

  test("does not replace other text than it showed", async () => {
    await shop.importCsv(FILE, { dryRun: true });
    await shop.edit("shop.orders", { description: "A colleague's" });
    expect(await shop.importCsv(FILE)).toMatchObject({ applied: false, stale: true, changeCount: 1 });
  });

  test("is not held up by other edits, by someone else's preview, or once it has been applied", async () => {
    await shop.importCsv(FILE, { dryRun: true, caller: steward });
    await shop.edit("stores", { description: "A colleague's" });
    await shop.importCsv(FILE, { dryRun: true });
    await shop.edit("stores", { tags: ["retail"] });
    expect(await shop.importCsv(FILE)).toMatchObject({ applied: true, changeCount: 2 });
    expect(await shop.importCsv(FILE)).toMatchObject({ applied: true, changeCount: 0 });
  });

  test("can name the preview that it rests on", async () => {
    const { previewCode } = await shop.importCsv(FILE, { dryRun: true });
    await shop.edit("stores", { description: "A colleague's" });
    const later = await shop.importCsv(FILE, { dryRun: true });
    expect(await shop.importCsv(FILE, { expect: previewCode })).toMatchObject({
      applied: false,
      stale: true,
    });
    expect(await shop.importCsv(FILE, { expect: later.previewCode })).toMatchObject({ applied: true });
  });

  test("applies what was last shown or nothing, whatever happens in between", async () => {
    const text = fc.constantFrom("", "A", "B", "Where we sell");
    const edit = fc.tuple(fc.constantFrom("shop.orders", "stores", "staging.orders"), text);
    await fc.assert(
      fc.asyncProperty(text, text, fc.array(edit, { maxLength: 2 }), async (first, second, meanwhile) => {
        const file = `name,description\nshop.orders,${first}\nstores,${second}\n`;
        const shown = await shop.importCsv(file, { dryRun: true });
        for (const [name, description] of meanwhile) await shop.edit(name, { description });
        const before = latestEdit(shop.catalog);
        const { applied, changes } = await shop.importCsv(file);
        expect(applied).toBe(JSON.stringify(changes) === JSON.stringify(shown.changes));
        expect(latestEdit(shop.catalog) - before).toBe(applied ? shown.changeCount : 0);
      }),
      { seed: 14, numRuns: 25 },
    );
  });
});

describe("headers", () => {
  test.each([
    "name,column_name,description\nacme.shop.stores,city,The town",
    "table,column,comment\nstores,city,The town",
    "Table Name;Field;Desc\nstores;city;The town",
    "tableName,columnName,Column Description\nstores,city,The town\nstores,,",
    "TABLE_CATALOG,TABLE_SCHEMA,TABLE_NAME,COLUMN_NAME,COLUMN_COMMENT\nacme,shop,stores,city,The town",
    "dataset,name,field_path,description,comment\nshop,acme.shop.stores,city,The town,Checked by Bo",
  ])("are read as people type them: %j", async (csv) => {
    expect(await shop.importCsv(csv)).toMatchObject({ applied: true, changeCount: 1 });
    expect(shop.show("stores")).toMatchObject({
      description: "Where we sell",
      columns: [{ path: "id" }, { description: "The town" }],
    });
  });

  test("a dataset's column says which table is meant", async () => {
    await shop.importCsv("dataset,table,table_comment\nstaging,orders,Not yet cleaned");
    expect(shop.show("staging.orders").description).toBe("Not yet cleaned");
  });

  test.each([
    ["table,name,description\nstores,city,The town", /"table" and "name"/],
    ["name,column,field,description\nstores,,city,The town", /"column" and "field"/],
    ["table,column,table_comment,column_comment\nstores,city,A,B", /"table_comment" and "column_comment"/],
    [
      "name,Spalte,description\nstores,city,The town",
      /"city" under "Spalte" is a column of acme.shop.stores/,
    ],
    ["name,,description\nstores,city,The town", /"city" .* is a column of acme.shop.stores/],
    ["name,tabel,description\nacme.shop,stores,Our shops", /"stores" under "tabel" is a table of acme.shop/],
    ["name,type,description\nstores,STRING,The town", /type of a column, but it names no column/],
    ["name,column_description\nstores,The town", /"column_description" .* names no column/],
    ["name,column,table_description\nstores,city,Our shops", /"table_description" .* names a column/],
    ["dataset,table,description\nstaging,stores,Not yet cleaned", /Nothing .* "staging.stores"/],
    ["name,namespace,description\nstores,mysql://db:3306,The app's", /Nothing .* "stores" in mysql/],
  ])("are refused where a value could land in the wrong place: %j", async (csv, cause) => {
    const refusal = await shop.importCsv(csv).then(
      ({ problems }) => problems[0]?.message,
      ({ message }) => message,
    );
    expect(refusal).toMatch(cause);
    expect(latestEdit(shop.catalog)).toBe(0);
  });

  test("that are not read do no harm once the file says that its rows name no column", async () => {
    const report = await shop.importCsv("name,column,key,description\nstores,,id,Our shops");
    expect(report).toMatchObject({ applied: true, changeCount: 1, ignoredColumns: ["key"] });
  });
});
