// Moving what people wrote between catalogs: Helios's own files, DataHub's and OpenMetadata's.
import { describe, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { exportGlossary, importGlossary } from "#catalog/curation";
import { addTerm, editTerm, listTerms } from "#catalog/glossary";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { dataset, emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";
import { curating, person, steward } from "./support.ts";

async function shop() {
  const catalog = await emptyCatalog();
  const carts = table("acme.shop.carts", { columns: ["id", "address", "address.city"] });
  await storeListing(catalog, [dataset("acme.shop"), table("acme.shop.orders"), carts]);
  const seen = (caller = ADMINISTRATOR) => asSeenBy(catalog, caller);
  return {
    ...curating(catalog),
    seen,
    terms: () =>
      Object.fromEntries(
        listTerms(seen(), { filter: "", removed: false }).items.map((term) => [
          term.name,
          { ...term, links: term.links.map(({ name }) => name) },
        ]),
      ),
    importTerms: (text, caller) => importGlossary(seen(caller), [Buffer.from(text)]),
    async exportTerms() {
      let text = "";
      for await (const chunk of exportGlossary(seen())) text += chunk;
      return text;
    },
  };
}

const lines = (...rows) => rows.join("\n");
const problemsOf = ({ problems }) => problems.map(({ row, message }) => `${row}: ${message}`);

describe("Helios's own files", () => {
  test("carry certification, deprecation, domains and terms to another catalog", async () => {
    const [from, to] = [await shop(), await shop()];
    const deprecation = {
      note: "Use foo instead.\nAsk us.",
      replacement: "acme.shop.orders",
      date: "2099-03-04",
    };
    await from.edit("orders", { certified: true });
    await from.edit("carts", { deprecation });
    await from.edit("acme.shop", { domain: "Sales" });
    await addTerm(from.seen(), { name: "Cost, net", definition: "x", links: ["orders", "carts.id"] });
    const csv = await from.exportCsv();
    expect(csv).toMatch(/^\uFEFFname,/);
    expect(await from.importCsv(csv)).toMatchObject({ changeCount: 0, outdatedCells: 0 });

    await to.importTerms('term,definition\n"Cost, net",x');
    expect(await to.importCsv(csv)).toMatchObject({ applied: true, changeCount: 5, outdatedCells: 0 });
    expect(to.show("orders")).toMatchObject({ certified: true, domain: { name: "Sales" } });
    expect(to.show("carts").deprecation).toEqual(deprecation);
    expect(to.terms()["Cost, net"].links.sort()).toEqual(["acme.shop.carts.id", "acme.shop.orders"]);
    expect(await to.exportCsv()).toBe(csv);
  });

  test("change one part of a deprecation, lift it, and tell its owners", async () => {
    const it = await shop();
    await it.edit("carts", { owners: ["ana@example.com"] });
    await it.importCsv("table,deprecated,deprecation_note\ncarts,TRUE,Going");
    expect(it.inboxOf(person("ana"))).toMatchObject([{ title: "acme.shop.carts is deprecated" }]);
    await it.importCsv("table,removal date\ncarts,2099-01-02");
    expect(it.show("carts").deprecation).toMatchObject({ note: "Going", date: "2099-01-02" });
    expect(problemsOf(await it.importCsv("table,removal date\ncarts,1/2/2099"))).toEqual([
      expect.stringContaining("a date such as"),
    ]);
    await it.importCsv("table,deprecated,deprecation_note\ncarts,no,Going");
    expect(it.show("carts").deprecation).toBeNull();
  });

  test("refuse a mistyped owner and replacements in a circle, and tell of a new domain", async () => {
    const it = await shop();
    await it.edit("carts", { owners: ["finance"] });
    expect(problemsOf(await it.importCsv("name,owners\norders,finanse"))).toEqual([
      expect.stringContaining("Did you mean finance?"),
    ]);
    expect((await it.importCsv("name,replacement\norders,carts\ncarts,orders")).problemCount).toBe(1);
    expect((await it.importCsv("name,domain\nacme.shop,Prodcut")).newDomains).toEqual(["Prodcut"]);
  });

  test("give nobody rights that the pages deny", async () => {
    const it = await shop();
    await it.edit("orders", { owners: ["ana@example.com"] });
    await addTerm(it.seen(), { name: "Order", definition: "x" });
    for (const cells of ["yes,,", ",Order,", ",New term,", ",,Sales"]) {
      const report = await it.importCsv(`name,certified,terms,domain\norders,${cells}`, {
        caller: person("ana"),
      });
      expect(problemsOf(report), cells).toEqual([expect.stringMatching(/steward/)]);
    }
    for (const row of ["Order,y", "New term,y"])
      expect((await it.importTerms(`term,definition\n${row}`, person("ana"))).problemCount).toBe(1);
  });

  test("an old file leaves alone the links that were changed since", async () => {
    const it = await shop();
    const { id } = await addTerm(it.seen(), { name: "Order", definition: "x", links: ["orders"] });
    const csv = await it.exportCsv();
    await editTerm(it.seen(), id, { links: ["carts"] });
    expect(await it.importCsv(csv)).toMatchObject({ changeCount: 0, outdatedCells: 2 });
  });

  test("a mended file is accepted again, unless someone else has written meanwhile", async () => {
    const it = await shop();
    const csv = await it.exportCsv({ name: "orders", columns: false });
    const saying = (text) => it.importCsv(csv.replace("table,,", `table,${text},`), { caller: steward });
    await saying("Ordres");
    expect(await saying("Orders")).toMatchObject({ applied: true, changeCount: 1 });
    await it.edit("orders", { description: "Theirs" });
    expect(problemsOf(await saying("All orders"))).toEqual([expect.stringContaining("Someone changed")]);
  });

  test("rows for what no longer exists stop the import until they are skipped", async () => {
    const it = await shop();
    const csv = lines("table,column,comment", "orders,,Kept", "gone,,x", "orders,dropped,x");
    expect(await it.importCsv(csv)).toMatchObject({ applied: false, problemCount: 2, missingCount: 2 });
    const skipping = { skipMissing: true };
    expect((await it.importCsv(`${csv}\ncarts,,a,b`, skipping)).problemCount).toBe(1);
    expect(await it.importCsv(csv, skipping)).toMatchObject({
      applied: true,
      changeCount: 1,
      missingCount: 2,
    });
  });
});

describe("the glossary's file", () => {
  test("carries every field, and overwrites nobody", async () => {
    const [from, to] = [await shop(), await shop()];
    const dashboard = { title: "Sales", url: "https://example.com/1" };
    const term = {
      name: "=Age > 18",
      definition: "One\n\ntwo",
      synonyms: ["adult"],
      owner: "ana@example.com",
    };
    const { id } = await addTerm(from.seen(), { ...term, dashboard, links: ["orders.id", "carts"] });
    const csv = await from.exportTerms();
    expect((await to.importTerms(csv)).applied).toBe(true);
    expect(await to.exportTerms()).toBe(csv);

    await editTerm(from.seen(steward), id, { definition: "Newer" });
    expect(await from.importTerms(csv)).toMatchObject({ changeCount: 0, outdatedCells: 1 });
    expect(problemsOf(await from.importTerms(csv.replace("One", "Mine")))).toEqual([
      expect.stringContaining("Someone changed the definition"),
    ]);
  });

  test("leaves a colleague's words, a renamed term and a file about tables alone", async () => {
    const it = await shop();
    const { id } = await addTerm(it.seen(), { name: "Race", definition: "old" });
    const csv = await it.exportTerms();
    await editTerm(it.seen(steward), id, { definition: "theirs" });
    await editTerm(it.seen(), id, { synonyms: ["run"] });
    expect((await it.importTerms(csv.replace("old", "mine"))).problemCount).toBe(1);
    await editTerm(it.seen(), id, { name: "Contest" });
    expect(await it.importTerms(csv)).toMatchObject({ changeCount: 0, outdatedCells: 1 });
    await expect(it.importTerms("name*,description,glossaryTerms\norders,x,")).rejects.toThrow(
      "about tables",
    );
  });

  test("a bad row stops all of it", async () => {
    const it = await shop();
    const report = await it.importTerms(lines("Term;Definition;Links", "A;x;", "a;y;", "B;x;nosuch", ";x;"));
    expect(report.problems.map(({ row }) => row)).toEqual([3, 4, 5]);
    expect(it.terms()).toEqual({});
  });
});

describe("DataHub's file", () => {
  const HEADER = "resource,subresource,glossary_terms,tags,owners,ownership_type,description,domain";
  const urn = (name, platform = "bigquery") =>
    `"urn:li:dataset:(urn:li:dataPlatform:${platform},${name},PROD)"`;

  test("adds to what is there", async () => {
    const it = await shop();
    await it.edit("orders", { description: "Stays", tags: ["own"] });
    const csv = lines(
      HEADER,
      `${urn("acme.shop.orders")},,[urn:li:glossaryTerm:Sales.Order],[urn:li:tag:Gold|urn:li:tag:a%28b%29],[urn:li:corpuser:ana@example.com],TECHNICAL_OWNER,,urn:li:domain:Sales`,
      `${urn("eu.acme.shop.orders", "dbt")},,,,[urn:li:corpGroup:finance],BUSINESS_OWNER,,`,
      `${urn("acme.shop.carts")},[version=2.0].[type=struct].address.[type=string].city,,[urn:li:tag:PII],,,The town,`,
    );
    expect(await it.importCsv(csv)).toMatchObject({ applied: true, undefinedTerms: ["Order"] });
    const orders = { description: "Stays", tags: ["own", "Gold", "a(b)"], domain: { name: "Sales" } };
    expect(it.show("orders")).toMatchObject(orders);
    expect(it.ownersOf("orders")).toEqual(["ana@example.com", "finance"]);
    expect(it.show("carts").columns.at(-1)).toMatchObject({ description: "The town", tags: ["PII"] });
    expect(it.terms().Order.links).toEqual(["acme.shop.orders"]);
    expect((await it.importCsv(csv)).changeCount).toBe(0);
  });

  test("takes no other platform's table for ours, and no side where tables differ on the domain", async () => {
    const it = await shop();
    const csv = lines(
      HEADER,
      `${urn("acme.shop.orders", "snowflake")},,,,,,Theirs,`,
      `"urn:li:chart:(looker,1)",,,,,,A chart,`,
      `${urn("acme.shop.orders")},,,,,,,urn:li:domain:Sales`,
      `${urn("acme.shop.carts")},,,,,,,urn:li:domain:Web`,
    );
    const expected = { changeCount: 0, missingCount: 2, undecidedDatasets: ["acme.shop"] };
    expect(await it.importCsv(csv, { skipMissing: true })).toMatchObject(expected);
  });
});

describe("OpenMetadata's files", () => {
  test("of a glossary, and of a whole service", async () => {
    const it = await shop();
    await it.importTerms(
      lines(
        "parent,name*,displayName,description,synonyms,relatedTerms,references,tags,reviewers,owner,glossaryStatus",
        "Business,OrderNo,Order number,What we print,PO;ticket,,,,,team:finance,Approved",
      ),
    );
    const report = await it.importCsv(
      lines(
        "name*,displayName,description,owner,tags,glossaryTerms,tiers,certification,retentionPeriod,sourceUrl,domains,extension,entityType*,fullyQualifiedName,column.dataType",
        'acme,,,,,,,,,,,,database,"""bq.eu"".acme",',
        'shop,,The shop,team:finance,,,,,,,Sales,,databaseSchema,"""bq.eu"".acme.shop",',
        'orders,,Orders,user:ana@example.com;team:web,PII.None,,Tier.Tier1,Certification.Gold,,,Sales,,table,"""bq.eu"".acme.shop.orders",',
        'id,,Its number,,,Business.OrderNo,,,,,,,column,"""bq.eu"".acme.shop.orders.id",INT',
      ),
    );
    expect(report).toMatchObject({ applied: true, undefinedTerms: [], undecidedDatasets: [] });
    expect(it.show("acme.shop")).toMatchObject({ description: "The shop", domain: { name: "Sales" } });
    expect(it.show("orders")).toMatchObject({ certified: true, tags: ["PII.None", "Tier.Tier1"] });
    expect(it.ownersOf("orders")).toEqual(["ana@example.com", "web"]);
    expect(it.show("orders").columns[0].description).toBe("Its number");
    expect(it.terms()["Order number"]).toMatchObject({
      synonyms: ["OrderNo", "PO", "ticket"],
      owner: { name: "finance" },
      links: ["acme.shop.orders.id"],
    });
  });

  test("of one table, in the older form and in the one that does not name it", async () => {
    const it = await shop();
    await it.importCsv(
      lines(
        "name*,displayName,description,owner,tags,glossaryTerms,tiers,column.fullyQualifiedName*,column.description,column.tags,column.glossaryTerms",
        "carts,,Carts,team;web,,,,id,The key,,",
        ",,,,,,,address.city,The town,PII.Sensitive,",
      ),
    );
    expect(it.show("carts")).toMatchObject({ description: "Carts", owners: [{ name: "web" }] });
    expect(it.show("carts").columns.map(({ description }) => description ?? "")).toEqual([
      "The key",
      "",
      "The town",
    ]);

    const columns = lines(
      "column.name*,column.displayName,column.description,column.tags,column.glossaryTerms",
      "id,,<p>The <strong>key</strong></p>,,",
    );
    await expect(it.importCsv(columns)).rejects.toThrow("names no table");
    await it.importCsv(columns, { about: "shop.orders" });
    expect(it.show("orders").columns[0].description).toBe("The **key**");
  });
});
