import fc from "fast-check";
import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { followRestrictions, liftRestriction, restrictDatasets } from "#catalog/administration";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { describedColumns, updatePropagation } from "#catalog/sensitivity";
import { queueOf } from "#catalog/sensitivity/queue.ts";
import { changesAfter, latestChange } from "#catalog/store";
import { callerWith } from "#tests/support/callers.ts";
import { table } from "#tests/support/catalog.ts";
import { column, view, warehouseWith } from "./support.ts";

const raw = (text = "Order number") =>
  table("acme.raw.orders", {
    columns: [
      column("id", text),
      column("geo", "Where", { type: "STRUCT" }),
      column("geo.city", "City name"),
    ],
  });
const staged = view("acme.stg.orders_v", "SELECT id AS order_id, geo, UPPER(id) AS loud FROM raw.orders", [
  "order_id",
  column("geo", undefined, { type: "STRUCT" }),
  "geo.city",
  "loud",
]);
const mart = view(
  "acme.mart.sales",
  "SELECT order_id, geo.city, COALESCE(order_id, loud) AS either FROM stg.orders_v",
  ["order_id", "city", "either"],
);
const COPY = [["x", "x", "copied"]];

test("a description follows renames and nesting, marked with where it was written, but no computation", async () => {
  const { columnOf } = await warehouseWith([mart, staged, raw()]);
  expect(columnOf("sales", "order_id")).toMatchObject({
    description: "Order number",
    inheritedFrom: { asset: "acme.raw.orders", column: "id" },
  });
  expect(columnOf("sales", "city")).toMatchObject({
    description: "City name",
    inheritedFrom: { column: "geo.city" },
  });
  expect(columnOf("orders_v", "loud").description).toBeUndefined();
  expect(columnOf("sales", "either").description).toBeUndefined();
});

test("an edit shows downstream at once, and a column's own text wins from there on", async () => {
  const { columnOf, edit } = await warehouseWith([raw(), staged, mart]);
  await edit("raw.orders", "id", { description: "Edited" });
  expect(columnOf("sales", "order_id").description).toBe("Edited");

  await edit("orders_v", "order_id", { description: "Staged" });
  await edit("raw.orders", "id", { description: "Edited again" });
  expect(columnOf("orders_v", "order_id")).not.toHaveProperty("inheritedFrom");
  expect(columnOf("sales", "order_id")).toMatchObject({
    description: "Staged",
    inheritedFrom: { shortName: "orders_v" },
  });

  await edit("orders_v", "order_id", { description: null });
  expect(columnOf("sales", "order_id").description).toBe("Edited again");
});

test("an edit neither waits for a crawl's backlog nor works through it", async () => {
  const { catalog, columnOf, edit, idOf } = await warehouseWith([
    raw(),
    staged,
    mart,
    table("acme.raw.other"),
  ]);
  const backlog = queueOf(catalog, "backlog");
  for (const name of ["other", "sales", "orders_v"]) backlog.add(idOf(name));
  await edit("raw.orders", "id", { description: "Edited" });
  expect(columnOf("sales", "order_id").description).toBe("Edited");
  expect(backlog.first()).toBe(idOf("other"));
});

test.each([
  ["the source's text", [raw(""), staged, mart]],
  ["the origin", [staged, mart]],
  ["a table in between", [raw(), mart]],
  [
    "the edge",
    [raw(), { ...staged, facts: { kind: "view", view: { sql: "SELECT 'a' AS order_id" } } }, mart],
  ],
])("it is withdrawn when %s goes, and returns with it", async (_, listing) => {
  const { columnOf, crawl } = await warehouseWith([raw(), staged, mart]);
  await crawl(listing);
  expect(columnOf("sales", "order_id").description).toBeUndefined();
  await crawl([raw(), staged, mart]);
  expect(columnOf("sales", "order_id").description).toBe("Order number");
});

test("sources that disagree give no description, and are named", async () => {
  const sources = ["a", "b", "c"].map((name) => table(`acme.raw.${name}`, { columns: ["x"] }));
  const union = (last) =>
    view(
      "acme.mart.both",
      `SELECT x FROM raw.a UNION ALL SELECT x FROM raw.b UNION ALL SELECT ${last} FROM raw.c`,
      ["x"],
    );
  const { columnOf, edit, crawl } = await warehouseWith([...sources, union("x")]);
  await edit("a", "x", { description: "The buyer." });
  await edit("b", "x", { description: "the  buyer" });
  expect(columnOf("both", "x").description).toBe("The buyer.");

  await edit("c", "x", { description: "The seller." });
  expect(columnOf("both", "x").description).toBeUndefined();
  expect(columnOf("both", "x").disagreeing.map(({ shortName }) => shortName)).toEqual(["a", "c"]);

  await crawl([...sources, union("UPPER(x)")]);
  expect(columnOf("both", "x")).toEqual({ path: "x", type: "STRING" });
});

test("rewording one of two sources that said the same flows, but not past a source that says something else", async () => {
  const listing = (second) => [
    table("acme.raw.a", { columns: [column("x", "Device")] }),
    table("acme.raw.b", { columns: [column("x", second)] }),
    view("acme.mart.both", "SELECT x FROM raw.a UNION ALL SELECT x FROM raw.b", ["x"]),
  ];
  const { columnOf, edit, crawl } = await warehouseWith(listing("Device"));
  await edit("a", "x", { description: "Phone or desktop" });
  expect(columnOf("both", "x")).toMatchObject({
    description: "Phone or desktop",
    inheritedFrom: { shortName: "a" },
  });
  await crawl(listing("Browser"));
  expect(columnOf("both", "x").description).toBeUndefined();
});

test("a cycle does not keep a description alive", async () => {
  const { columnOf, feed } = await warehouseWith([
    table("acme.d.origin", { columns: [column("x", "Said once")] }),
    ...["a", "b"].map((name) => table(`acme.d.${name}`, { columns: ["x"] })),
  ]);
  await feed("acme.d.a", { "acme.d.origin": COPY, "acme.d.b": COPY });
  await feed("acme.d.b", { "acme.d.a": COPY });
  expect(columnOf("b", "x").description).toBe("Said once");
  await feed("acme.d.a", { "acme.d.b": COPY });
  expect([columnOf("a", "x").description, columnOf("b", "x").description]).toEqual([undefined, undefined]);
});

test("a crawl that changes no claim announces nothing further", async () => {
  const { catalog, crawl, idOf } = await warehouseWith([raw(), staged, mart]);
  const position = latestChange(catalog);
  await crawl([{ ...raw(), facts: { kind: "table", rowCount: 9 } }, staged, mart]);
  expect(changesAfter(catalog, position, 9).map(({ assetId }) => assetId)).toEqual([idOf("raw.orders")]);
});

test("a restricted dataset's text and names reach only its teams, and never the shared index", async () => {
  const inside = view("acme.raw.inside", "SELECT id FROM raw.orders", ["id"]);
  const { catalog, columnOf, edit, idOf } = await warehouseWith([raw(), staged, mart, inside]);
  await edit("raw.orders", "id", { tags: ["pii"] });
  const indexed = (name) => describedColumns(catalog, idOf(name))[0].description;
  async function announcedBy(change) {
    const position = latestChange(catalog);
    await change();
    await followRestrictions(catalog);
    return changesAfter(catalog, position, 9).map(({ assetId }) => assetId);
  }

  const restrict = () =>
    restrictDatasets(asSeenBy(catalog, ADMINISTRATOR), { pattern: "raw", teams: ["platform"] });
  expect(await announcedBy(restrict)).toContain(idOf("sales"));
  expect(columnOf("sales", "order_id", GUEST)).toEqual({
    path: "order_id",
    type: "STRING",
    inheritedTags: [{ tag: "pii", from: null }],
  });
  expect(columnOf("sales", "order_id", callerWith({ teams: ["platform"] })).description).toBe("Order number");
  expect([indexed("sales"), indexed("inside")]).toEqual([undefined, "Order number"]);

  expect(await announcedBy(() => liftRestriction(asSeenBy(catalog, ADMINISTRATOR), "raw"))).toContain(
    idOf("sales"),
  );
  expect(indexed("sales")).toBe("Order number");
});

test("after any edits and changes of edges, cycles included, each column has what a plain search upstream finds", async () => {
  const names = ["t0", "t1", "t2", "t3", "t4", "t5"];
  const { catalog, columnOf, edit, feed } = await warehouseWith(
    names.map((name) => table(`acme.d.${name}`, { columns: ["x"] })),
  );
  const parents = new Map();
  const texts = new Map();
  const tagged = new Map();
  function upstream(name, values, stopsAtValue) {
    const reached = new Set(parents.get(name));
    for (const next of reached) {
      if (!(stopsAtValue && values.get(next)))
        for (const parent of parents.get(next) ?? []) reached.add(parent);
    }
    return new Set([...reached].flatMap((next) => values.get(next) || []));
  }

  const anyName = fc.constantFrom(...names);
  const step = fc.oneof(
    fc.record({ name: anyName, from: fc.uniqueArray(anyName, { maxLength: 2 }) }),
    fc.record({
      name: anyName,
      text: fc.constantFrom("one", "two", "three", null, null, null),
      tag: fc.constantFrom("pii", null, null, null),
    }),
  );
  for (const { name, from, text, tag } of fc.sample(step, { seed: 5, numRuns: 250 })) {
    if (from) {
      parents.set(name, from);
      await feed(`acme.d.${name}`, Object.fromEntries(from.map((parent) => [`acme.d.${parent}`, COPY])));
    } else {
      texts.set(name, text);
      tagged.set(name, tag);
      await edit(name, "x", { description: text, tags: tag && [tag] });
    }
    for (const each of names) {
      const [only, rival] = upstream(each, texts, true);
      const { description, inheritedTags } = columnOf(each, "x");
      expect(description).toBe(texts.get(each) ?? (rival ? undefined : only));
      expect(Boolean(inheritedTags)).toBe(!tagged.get(each) && upstream(each, tagged, false).size > 0);
    }
  }
  await updatePropagation(catalog);
  expect(queueOf(catalog, "backlog").first()).toBeUndefined();
});
