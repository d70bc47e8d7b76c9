import fc from "fast-check";
import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { restrictDatasets } from "#catalog/administration";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { listWrites, previewWriteBack, writeBack } from "#catalog/write-back";
import { columnsOf } from "#crawler/sources/bigquery/columns.ts";
import { descriptionPatch } from "#crawler/sources/bigquery/write-back/writer.ts";
import { datasetResource, liveSource } from "#tests/bigquery/support.ts";
import { callerWith } from "#tests/support/callers.ts";
import { altered, hangUp, status } from "#tests/support/fake-bigquery/faults.ts";
import { referenceOf } from "#tests/support/fake-bigquery/warehouse.ts";
import { tableResource } from "#tests/support/helios.ts";
import { writableFakeWith, writeBackTo } from "./support.ts";

const LAST_LOAD = 1_700_000_000_000;
const ORDERS = "acme.shop.orders";
const policyTags = { names: ["projects/acme/locations/us/taxonomies/1/policyTags/2"] };
const fields = (email = {}, id = {}) => [
  {
    name: "id",
    type: "NUMERIC",
    mode: "REQUIRED",
    precision: "10",
    defaultValueExpression: "0",
    description: "Old",
    ...id,
  },
  {
    name: "Buyer",
    type: "RECORD",
    mode: "REPEATED",
    fields: [{ name: "email", type: "STRING", policyTags, ...email }],
  },
  { name: "note", type: "STRING", collation: "und:ci", policyTags, inventedNextYear: { a: 1 } },
];
const orders = () =>
  tableResource(ORDERS, fields(), { labels: { team: "sales" }, lastModifiedTime: String(LAST_LOAD) });
const access = [{ role: "READER", groupByEmail: "analysts@example.com" }];

async function scene({ more = [], settings = { writeBack: true } } = {}) {
  const fake = await writableFakeWith([datasetResource("acme.shop", { access }), orders(), ...more]);
  const helios = await writeBackTo(liveSource(fake, { jobLog: { enabled: false }, ...settings }));
  fake.reset();
  const stored = (name = ORDERS) => fake.warehouse.table(referenceOf(name));
  return { ...helios, fake, stored };
}

const outcomesOf = (results) => results.map(({ column, outcome }) => [column, outcome]);

test("it is off unless the source says so", async () => {
  const { edit, preview, apply, fake } = await scene({ settings: {} });
  await edit("orders", { description: "New" });
  expect(await preview()).toEqual([]);
  await expect(apply([{ name: ORDERS, fingerprint: "x" }])).rejects.toThrow("Write-back is off");
  expect(fake.calls).toEqual([]);
});

test("a preview calls nothing, and a write changes the descriptions and nothing else", async () => {
  const { catalog, edit, preview, apply, fake, stored } = await scene();
  const text = 'Ünïcode 🌞, "quotes", {{projectId}}\nand a second line';
  await edit("acme.shop", { description: "The shop" });
  await edit("orders", {
    description: text,
    columns: [
      { path: "buyer.EMAIL", description: "Where receipts go" },
      { path: "id", description: "New" },
    ],
  });
  expect((await preview({ name: "orders" }))[0].changes).toEqual([
    { column: null, before: null, after: text, held: null },
    { column: "id", before: "Old", after: "New", held: null },
    { column: "Buyer.email", before: null, after: "Where receipts go", held: null },
  ]);
  expect(await preview({ name: "acme.shop" })).toHaveLength(2);
  expect(fake.calls).toEqual([]);

  expect((await apply()).map(({ outcome }) => outcome)).toEqual(Array(4).fill("written"));
  expect(stored()).toEqual({
    ...orders(),
    description: text,
    schema: { fields: fields({ description: "Where receipts go" }, { description: "New" }) },
    lastModifiedTime: expect.any(String),
  });
  const conditional = { headers: { "if-match": expect.any(String) } };
  expect(fake.callsTo("tables.patch")).toMatchObject([conditional]);
  expect(fake.callsTo("datasets.patch")).toMatchObject([
    { ...conditional, query: { updateMode: "UPDATE_METADATA" } },
  ]);
  expect(fake.callsTo("datasets.patch")[0].body).toEqual({ description: "The shop" });

  expect(await preview()).toEqual([]);
  expect(listWrites(asSeenBy(catalog, ADMINISTRATOR), { limit: 9 }).items).toContainEqual(
    expect.objectContaining({
      target: ORDERS,
      column: "id",
      before: "Old",
      after: "New",
      author: "administrator",
    }),
  );
});

test("a description changed in BigQuery since the preview stays, until someone has chosen between the two", async () => {
  const { edit, preview, apply, recrawl, fake, stored } = await scene();
  await edit("orders", { description: "Ours", columns: [{ path: "id", description: "New" }] });
  const approved = await preview();
  fake.warehouse.change(ORDERS, { description: "Theirs" });
  expect(await apply(approved)).toMatchObject([
    { outcome: "conflict", detail: "Theirs" },
    { outcome: "written" },
  ]);

  expect(outcomesOf(await apply())).toEqual([[null, "held"]]);
  await recrawl();
  expect(outcomesOf(await apply())).toEqual([[null, "held"]]);
  expect(stored().description).toBe("Theirs");

  await edit("orders", { description: "Ours" });
  await apply();
  expect(stored().description).toBe("Ours");
});

test("an edit made after the preview is not written on its strength", async () => {
  const { edit, preview, apply, fake } = await scene();
  await edit("orders", { description: "Reviewed" });
  const approved = await preview();
  await edit("orders", { description: "Slipped in" });
  expect(outcomesOf(await apply(approved))).toEqual([[null, "stale"]]);
  expect(fake.calls).toEqual([]);
});

test("on 412 it starts over, and keeps the column that someone added meanwhile", async () => {
  const { edit, apply, fake, stored } = await scene();
  const added = { name: "added", type: "DATE", policyTags };
  await edit("orders", { columns: [{ path: "id", description: "New" }] });
  const raced = (_call, answer) => {
    fake.warehouse.change(ORDERS, { schema: { fields: [...fields(), added] } });
    return answer();
  };
  fake.inject(raced, { method: "tables.patch", times: 1 });
  expect(outcomesOf(await apply())).toEqual([["id", "written"]]);
  expect(stored().schema.fields).toEqual([...fields({}, { description: "New" }), added]);
});

test("a write whose answer is lost is recorded as written", async () => {
  const { edit, apply, fake } = await scene();
  await edit("orders", { description: "New" });
  fake.inject((call, answer, response) => hangUp(call, answer(), response), {
    method: "tables.patch",
    times: 1,
  });
  expect(outcomesOf(await apply())).toEqual([[null, "written"]]);
});

test("a refusal, a dropped table and a dropped column fail alone, and stay in the preview", async () => {
  const names = ["denied", "dropped", "fine"];
  const { edit, preview, apply, fake } = await scene({
    more: names.map((name) => tableResource(`acme.shop.${name}`)),
  });
  for (const name of names) await edit(name, { description: "New" });
  await edit("orders", { columns: [{ path: "note", description: "New" }] });
  fake.inject(status(403, "accessDenied", "Permission bigquery.tables.update denied"), {
    method: "tables.patch",
    name: "acme.shop.denied",
  });
  fake.warehouse.drop("acme.shop.dropped");
  fake.warehouse.change(ORDERS, { schema: { fields: fields().slice(0, 2) } });
  expect(
    Object.fromEntries((await apply()).map(({ name, outcome, detail }) => [name, detail ?? outcome])),
  ).toEqual({
    "acme.shop.denied": expect.stringContaining("bigquery.tables.update"),
    "acme.shop.dropped": expect.stringContaining("Not found"),
    "acme.shop.fine": "written",
    [ORDERS]: "The table no longer has this column.",
  });
  expect(await preview()).toHaveLength(3);
});

test("what BigQuery cannot take is held back whole, with the reason", async () => {
  const more = [
    tableResource("acme.shop.frozen", ["id"], { type: "SNAPSHOT" }),
    tableResource("acme.shop.files", ["id"], { type: "EXTERNAL" }),
    datasetResource("acme.mirror", {
      type: "LINKED",
      linkedDatasetSource: { sourceDataset: { projectId: "b", datasetId: "c" } },
    }),
  ];
  const { edit, apply } = await scene({ more });
  const columns = [
    { path: "id", description: "🌞".repeat(1_024) },
    { path: "note", description: "x".repeat(1_025) },
  ];
  await edit("orders", { description: "x".repeat(16_385), columns });
  await edit("acme.mirror", { description: "New" });
  for (const name of ["frozen", "files"])
    await edit(name, { description: "New", columns: [{ path: "id", description: "New" }] });
  const results = await apply();
  expect(results.filter(({ outcome }) => outcome === "written")).toHaveLength(3);
  expect(results.flatMap(({ detail }) => detail ?? []).sort()).toEqual([
    "A linked dataset is read-only.",
    "A snapshot's schema is read-only.",
    expect.stringContaining("An external table"),
    "It has 1,025 characters, and BigQuery allows 1,024. Shorten it.",
    "It has 16,385 characters, and BigQuery allows 16,384. Shorten it.",
  ]);
});

test("a family's descriptions go to its newest shard, and then to the next", async () => {
  const shard = (day) => tableResource(`acme.shop.events_2026010${day}`);
  const { edit, apply, recrawl, fake } = await scene({ more: [shard(1), shard(2)] });
  await edit("events_*", { description: "Visits" });
  await apply();
  fake.warehouse.put(shard(3));
  await recrawl();
  await apply();
  expect(fake.callsTo("tables.patch").map(({ params }) => params.tableId)).toEqual([
    "events_20260102",
    "events_20260103",
  ]);
});

test("writes never make a table look fresh, a load does, and a rebuild that wipes the text is put right", async () => {
  const { edit, apply, recrawl, asset, fake, stored } = await scene();
  for (const description of ["First", "Second"]) {
    await edit("orders", { description });
    expect(outcomesOf(await apply())).toEqual([[null, "written"]]);
  }
  await recrawl();
  expect(Number(stored().lastModifiedTime)).toBeGreaterThan(LAST_LOAD);
  expect(asset(ORDERS).modifiedAt).toBe(LAST_LOAD);

  fake.warehouse.put({ ...orders(), lastModifiedTime: String(LAST_LOAD + 1) });
  await recrawl();
  expect(asset(ORDERS).modifiedAt).toBe(LAST_LOAD + 1);
  await apply();
  expect(stored().description).toBe("Second");
});

test("it is for stewards, page by page, within what they may see", async () => {
  const more = ["acme.hr.pay", "acme.shop.stock"].map((name) => tableResource(name));
  const { catalog, writers, edit, preview, apply } = await scene({ more });
  const [steward, viewer] = [callerWith("steward"), callerWith("viewer")];
  await restrictDatasets(asSeenBy(catalog, ADMINISTRATOR), { pattern: "hr", teams: [] });
  for (const name of ["pay", "orders", "stock"]) await edit(name, { description: "New" });

  const first = await previewWriteBack(asSeenBy(catalog, steward), writers, { limit: 1 });
  const second = await previewWriteBack(asSeenBy(catalog, steward), writers, {
    limit: 1,
    cursor: Number(first.next),
  });
  expect([...first.items, ...second.items].map(({ shortName }) => shortName).sort()).toEqual([
    "orders",
    "stock",
  ]);
  expect(second.next).toBeNull();

  await expect(previewWriteBack(asSeenBy(catalog, viewer), writers, { limit: 1 })).rejects.toThrow(
    "Only stewards",
  );
  await expect(writeBack(asSeenBy(catalog, viewer), writers, first.items)).rejects.toThrow("Only stewards");
  await expect(
    writeBack(asSeenBy(catalog, steward), writers, await preview({ name: "pay" })),
  ).rejects.toMatchObject({
    code: "not-found",
  });
  await apply();
  expect(
    listWrites(asSeenBy(catalog, steward), { limit: 9 }).items.map(({ asset }) => asset.dataset),
  ).toEqual(["shop", "shop"]);
});

test("whatever the schema, a patch differs from it in the chosen description alone", () => {
  const { level } = fc.letrec((tie) => ({
    level: fc.uniqueArray(
      fc.record(
        {
          name: fc.constantFrom("a", "b", "c"),
          description: fc.constantFrom("x", "y"),
          policyTags: fc.constantFrom(policyTags, {}),
          fields: fc.oneof({ maxDepth: 3 }, fc.constant([]), tie("level")),
        },
        { requiredKeys: ["name"], noNullPrototype: true },
      ),
      { selector: ({ name }) => name, minLength: 1, maxLength: 3 },
    ),
  }));
  const without = (schema) =>
    JSON.stringify(schema, (key, value) => (key === "description" ? undefined : value));
  const property = fc.property(level, fc.nat(), (generated, pick) => {
    const schema = JSON.parse(JSON.stringify({ fields: generated }));
    const columns = columnsOf(schema);
    const { path, description = null } = columns[pick % columns.length];
    const { body } = descriptionPatch({ schema }, [{ column: path, before: description, after: "New" }]);
    expect(without(body)).toBe(without({ schema }));
    expect(columnsOf(body.schema)).toEqual(
      columns.map((column) => (column.path === path ? { ...column, description: "New" } : column)),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a write is on record even if nothing can be stored after it, and none is made unless it is", async () => {
  const { catalog, edit, preview, apply, fake, stored } = await scene();
  const refuseWrites = (on) => catalog.db.$client.pragma(`query_only = ${on}`);
  const record = () => listWrites(asSeenBy(catalog, ADMINISTRATOR), { limit: 9 }).items;
  await edit("orders", { columns: [{ path: "id", description: "New" }] });
  const approved = await preview();

  refuseWrites(true);
  await expect(apply(approved)).rejects.toThrow();
  expect(fake.calls).toEqual([]);
  refuseWrites(false);

  fake.inject(
    altered(() => void refuseWrites(true)),
    { method: "tables.patch", times: 1 },
  );
  await expect(apply(approved)).rejects.toThrow();
  refuseWrites(false);
  expect(stored().schema.fields[0].description).toBe("New");
  expect(record()).toMatchObject([
    {
      before: "Old",
      after: "New",
      author: "administrator",
      detail: expect.stringContaining("may have been written"),
    },
  ]);
  expect(outcomesOf(await apply())).toEqual([["id", "unchanged"]]);
});
