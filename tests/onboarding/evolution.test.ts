import avro from "avsc";
import fc from "fast-check";
import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { previewEventSchema } from "#catalog/onboarding";
import { avroFaults } from "#catalog/onboarding/evolution/avro.ts";
import { reportReaders } from "#crawler/report-readers.ts";
import { declare, model } from "#tests/declared/support.ts";
import { trace } from "#tests/lineage/support.ts";
import { callerWith } from "#tests/support/callers.ts";
import { changing, DESTINATION, inWarehouse, ORDERS, shop, without } from "./support.ts";

async function withReaders(options = {}) {
  const it = await shop(options);
  await it.submit();
  const view = (name, columns, sql) => inWarehouse(`acme.marts.${name}`, columns, { view: { sql } });
  await it.crawlWarehouse([
    inWarehouse(DESTINATION),
    view("revenue", ["amount NUMERIC"], `select sum(total) as amount from ${DESTINATION}`),
    view("contacts", ["email STRING"], `select email from ${DESTINATION}`),
  ]);
  const board = model("bi.boards.sales", { resourceType: "exposure", parents: ["acme.marts.revenue"] });
  board.relation.kind = "dashboard";
  await declare(it.catalog, [model("acme.marts.revenue"), board]);
  await trace(it.catalog);
  return it;
}

const reached = ({ affected }) =>
  affected.items.map(({ shortName, columns }) => [shortName, ...columns].join(" "));
const BEHIND_TOTAL = ["stg_orders total", "revenue amount", "sales"];

test.each([
  [without("total"), "total is removed."],
  [changing("total", { name: "amount" }), "total is renamed to amount."],
  [changing("total", { type: "INT64" }), "total changes from NUMERIC to INT64."],
])(
  "a proposal that breaks readers is refused with the field and what it reaches (%#)",
  async (change, fault) => {
    const { revise, preview, read } = await withReaders();
    await expect(revise(change)).rejects.toThrow(
      `not backward compatible. ${fault} It would reach acme.marts.revenue, bi.boards.sales.`,
    );
    expect(preview(change).compatible).toBe(false);
    expect(reached(preview(change))).toEqual(BEHIND_TOTAL);
    expect(read().version).toBe(1);
  },
);

test("a wider type and a new column are accepted, and what they reach is still listed", async () => {
  const { revise } = await withReaders();
  const added = { source: "id", name: "code", type: "STRING" };
  const verdict = await revise((columns) => [...changing("total", { type: "FLOAT64" })(columns), added]);
  expect(verdict).toMatchObject({
    version: 2,
    compatible: true,
    changes: [{ field: "total" }, { field: "code" }],
  });
  expect(reached(verdict)).toEqual(BEHIND_TOTAL);
});

test("a column dropped in the source raises one alert, which a version that follows it resolves", async () => {
  const { crawlSource, crawlWarehouse, read, revise, alerts } = await withReaders();
  await crawlSource(ORDERS.filter((column) => !column.startsWith("total")));
  expect(read()).toMatchObject({
    state: "broken",
    sourceChanges: { changes: [{ field: "total", breaks: true }] },
  });
  expect(reached(read().sourceChanges)).toEqual(BEHIND_TOTAL);
  expect(await alerts()).toMatchObject([
    {
      severity: "red",
      detail: "total is gone from the source.",
      link: "/onboarding/1",
      owners: [{ name: "sales" }],
      dashboardCount: 1,
    },
  ]);

  await expect(revise(without("email"))).rejects.toThrow(/compatible\. email is removed\. It would/);
  await revise({});
  await crawlWarehouse([inWarehouse(DESTINATION, ["id INT64", "email STRING", "placed_at TIMESTAMP"])]);
  expect(await alerts()).toEqual([]);
});

test.each([
  ["id integer!", false],
  ["id bigint", false],
  ["id uuid!", true],
  ["id numeric(20,2)!", true],
])("the source's id becoming %s breaks it: %s", async (id, breaks) => {
  const { submit, crawlSource, read } = await shop();
  await submit();
  await crawlSource([id, ...ORDERS.slice(1), "extra text"]);
  expect(read().sourceChanges.changes).toMatchObject([
    { field: "id", breaks },
    { field: "extra", breaks: false },
  ]);
});

test("losing an omitted field breaks nothing, and losing the table breaks everything", async () => {
  const { submit, crawlSource, alerts } = await shop();
  await submit({ columns: [{ source: "id", name: "id", type: "INT64" }] });
  await crawlSource(["id bigint!"]);
  expect(await alerts()).toEqual([]);
  await crawlSource(undefined);
  expect(await alerts()).toMatchObject([{ detail: "The source no longer exists." }]);
});

const record = (fields, name = "Order") => ({ type: "record", name, fields });
const faults = (before, after) => avroFaults(JSON.stringify(record(before)), JSON.stringify(record(after)));
const id = { name: "id", type: "int" };
const state = (symbols) => ({ name: "state", type: { type: "enum", name: "State", symbols } });
const address = (fields) => ({ name: "address", type: ["null", record(fields, "Address")], default: null });

test.each([
  ["a deletion", [id], [], []],
  ["a promotion", [id], [{ ...id, type: "long" }], []],
  ["an alias", [id], [{ name: "key", type: "int", aliases: ["id"] }], []],
  ["a new field with a default", [], [{ ...id, default: 0 }], []],
  ["a new nullable field without one", [], [{ ...id, type: ["null", "int"] }], ["id"]],
  ["a narrower type", [{ ...id, type: "long" }], [id], ["id"]],
  ["a lost symbol", [state(["A", "B"])], [state(["A"])], ["state"]],
  ["faults at two depths", [address([])], [address([id]), id], ["address.id", "id"]],
])("Avro: %s", (_, before, after, fields) => {
  expect(faults(before, after).map(({ field }) => field)).toEqual(fields);
});

test("fields are at fault exactly where avsc cannot read the old schema with the new", () => {
  const type = fc.constantFrom("int", "long", "string", ["null", "int"], ["null", "Order"], {
    type: "array",
    items: "Order",
  });
  const fields = fc.uniqueArray(fc.record({ name: fc.constantFrom("a", "b", "c"), type }), {
    selector: ({ name }) => name,
  });
  fc.assert(
    fc.property(fields, fields, (before, after) => {
      const [writer, reader] = [before, after].map((it) =>
        avro.Type.forSchema(record(it), { wrapUnions: true }),
      );
      const resolving = expect(() => reader.createResolver(writer));
      (faults(before, after).length > 0 ? resolving : resolving.not).toThrow();
    }),
    { seed: 8, numRuns: 300 },
  );
});

test("an event's new version that cannot read earlier events is incompatible, though nothing taken changed", async () => {
  const event = (fields) => ({
    kind: "event",
    eventSchema: {
      format: "avro",
      text: JSON.stringify(record(fields)),
      subject: "orders-value",
      version: fields.length,
    },
  });
  const { catalog, submit, crawlSource, alerts } = await shop({
    namespace: "kafka://events",
    columns: ["id int!"],
    facts: event([id]),
  });
  await expect(submit({ compare: { rowCount: true } })).rejects.toThrow(/no rows to compare/);
  await submit();
  const propose = (schema) =>
    previewEventSchema(asSeenBy(catalog, callerWith("viewer")), reportReaders, 1, { schema });
  expect(propose(JSON.stringify(record([{ ...id, type: "long" }]))).compatible).toBe(true);
  expect(propose(JSON.stringify(record([])))).toMatchObject({
    compatible: false,
    affected: { columnCount: 1 },
  });
  expect(() => propose("{")).toThrow(/cannot be read/);

  await crawlSource(["id int!", "shop string!"], event([id, { name: "shop", type: "string" }]));
  expect(await alerts()).toMatchObject([{ severity: "red", detail: "shop is new and has no default." }]);
});
