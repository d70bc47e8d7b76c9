import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { columnsOf } from "#crawler/sources/bigquery/columns.ts";
import { tableFactsOf } from "#crawler/sources/bigquery/facts.ts";
import { datasetFactsOf } from "#crawler/sources/bigquery/records.ts";

const orders = { projectId: "example.com:acme", datasetId: "shop", tableId: "orders" };

const fullTable = {
  type: "TABLE",
  friendlyName: "Orders",
  description: "One row per order",
  labels: { team: "sales", pii: "" },
  location: "EU",
  creationTime: "1700000000000",
  lastModifiedTime: "1710000000000",
  expirationTime: "1900000000000",
  numRows: "12",
  numBytes: "3000",
  numPartitions: "4",
  numActiveLogicalBytes: "1000",
  numLongTermLogicalBytes: "2000",
  numActivePhysicalBytes: "300",
  numLongTermPhysicalBytes: "200",
  numTimeTravelPhysicalBytes: "100",
  streamingBuffer: { estimatedRows: "1" },
  timePartitioning: { type: "HOUR", field: "at", expirationMs: "86400000" },
  requirePartitionFilter: true,
  clustering: { fields: ["shop", "id"] },
  tableConstraints: {
    primaryKey: { columns: ["id"] },
    foreignKeys: [
      {
        referencedTable: orders,
        columnReferences: [{ referencingColumn: "parent", referencedColumn: "id" }],
      },
    ],
  },
};

describe("a table's facts", () => {
  test("are all read", () => {
    expect(tableFactsOf(fullTable)).toEqual({
      kind: "table",
      title: "Orders",
      description: "One row per order",
      labels: { pii: "", team: "sales" },
      location: "EU",
      createdAt: 1700000000000,
      modifiedAt: 1710000000000,
      expiresAt: 1900000000000,
      rowCount: 12,
      sizeBytes: 3000,
      partitionCount: 4,
      storage: {
        activeLogicalBytes: 1000,
        longTermLogicalBytes: 2000,
        activePhysicalBytes: 300,
        longTermPhysicalBytes: 200,
        timeTravelPhysicalBytes: 100,
      },
      streaming: true,
      partitioning: { by: "hour", column: "at", filterRequired: true, expiresAfterMs: 86400000 },
      clustering: ["shop", "id"],
      primaryKey: ["id"],
      foreignKeys: [{ table: "example.com:acme.shop.orders", columns: [{ from: "parent", to: "id" }] }],
    });
  });

  const copyOf = { table: "example.com:acme.shop.orders", at: Date.UTC(2026, 0, 2) };
  const typed = [
    [
      { type: "VIEW", numRows: "0", view: { query: "SELECT 1", useLegacySql: true } },
      { kind: "view", view: { sql: "SELECT 1", legacy: true } },
    ],
    [
      { type: "MATERIALIZED_VIEW", numRows: "5", materializedView: { query: "SELECT 2" } },
      { kind: "materialized-view", rowCount: 5, view: { sql: "SELECT 2" } },
    ],
    [
      {
        type: "EXTERNAL",
        numBytes: "0",
        externalDataConfiguration: { sourceFormat: "CSV", sourceUris: ["gs://b/*"] },
      },
      { kind: "external", external: { format: "CSV", uris: ["gs://b/*"] } },
    ],
    [
      { type: "TABLE", biglakeConfiguration: { tableFormat: "ICEBERG", storageUri: "gs://lake/t" } },
      { kind: "table", external: { format: "ICEBERG", uris: ["gs://lake/t"], managed: true } },
    ],
    [
      {
        type: "SNAPSHOT",
        snapshotDefinition: { baseTableReference: orders, snapshotTime: "2026-01-02T00:00:00Z" },
      },
      { kind: "snapshot", copyOf },
    ],
    [
      {
        type: "TABLE",
        cloneDefinition: { baseTableReference: orders, cloneTime: "2026-01-02T00:00:00.000Z" },
      },
      { kind: "table", copyOf },
    ],
    [
      { type: "TABLE", rangePartitioning: { field: "n", range: { start: "-5", end: 100, interval: "10" } } },
      {
        kind: "table",
        partitioning: { by: "range", column: "n", range: { start: "-5", end: "100", interval: "10" } },
      },
    ],
    [
      { type: "TABLE", timePartitioning: {} },
      { kind: "table", partitioning: { by: "day" } },
    ],
  ];

  test.each(typed)("of each type are read, with or without the type: %j", (resource, facts) => {
    expect(tableFactsOf(resource)).toEqual(facts);
    expect(tableFactsOf({ ...resource, type: undefined })).toEqual(facts);
  });

  test("count as absent when wrongly typed, except numbers for numeric strings", () => {
    const wrong = { description: 7, labels: ["a"], numBytes: "many", numPartitions: -1, clustering: "id" };
    const facts = tableFactsOf({ ...wrong, creationTime: "99999999999999999999", numRows: 3, view: null });
    expect(facts).toEqual({ kind: "table", rowCount: 3 });
  });

  test("never throw or hold a broken number, whatever stands in a field", () => {
    const keys = [
      ...Object.keys(fullTable),
      ...typed.flatMap(([resource]) => Object.keys(resource)),
      "access",
    ];
    const garbled = fc.dictionary(fc.constantFrom(...keys, "fields"), fc.jsonValue());
    fc.assert(
      fc.property(garbled, (changes) => {
        const resource = { ...fullTable, ...changes };
        const read = [tableFactsOf(resource), datasetFactsOf(resource), columnsOf(resource)];
        expect(JSON.parse(JSON.stringify(read))).toEqual(read);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test("do not depend on the order of labels", () => {
    const spelled = (labels) => JSON.stringify(tableFactsOf({ labels }));
    expect(spelled({ b: "1", a: "2" })).toBe(spelled({ a: "2", b: "1" }));
  });
});

describe("columns", () => {
  test("nested and repeated ones keep their descriptions and policy tags, and appear once", () => {
    const sku = { name: "sku", type: "STRING", description: "Article", policyTags: { names: ["tags/1"] } };
    const fields = [
      { name: "id", type: "INTEGER", mode: "REQUIRED" },
      { name: "items", type: "RECORD", mode: "REPEATED", description: "Lines", fields: [sku, sku] },
      { name: "paid", type: "BOOLEAN", mode: "NULLABLE" },
    ];
    expect(columnsOf({ fields })).toEqual([
      { path: "id", type: "INT64", mode: "required" },
      { path: "items", type: "STRUCT", mode: "repeated", description: "Lines" },
      { path: "items.sku", type: "STRING", description: "Article", policyTags: ["tags/1"] },
      { path: "paid", type: "BOOL" },
    ]);
  });

  test.each([
    [{ type: "FLOAT" }, "FLOAT64"],
    [{ type: "string", maxLength: "20" }, "STRING(20)"],
    [{ type: "NUMERIC", precision: "10", scale: "2" }, "NUMERIC(10, 2)"],
    [{ type: "RANGE", rangeElementType: { type: "DATE" } }, "RANGE<DATE>"],
    [{ fields: [] }, "STRUCT"],
    [{}, "UNKNOWN"],
  ])("the type of %j is %s", (field, type) => {
    expect(columnsOf({ fields: [{ name: "a", ...field }] })).toEqual([{ path: "a", type }]);
  });

  test("are read up to BigQuery's limits, and refused far past them", () => {
    const wide = (length) => ({ fields: Array.from({ length }, (_, i) => ({ name: `c${i}` })) });
    const deep = (levels, name) => (levels === 0 ? {} : { fields: [{ name, ...deep(levels - 1, name) }] });
    expect(columnsOf(wide(10_000))).toHaveLength(10_000);
    expect(columnsOf(deep(15, "n".repeat(300)))).toHaveLength(15);
    expect(() => columnsOf(wide(30_001))).toThrow("more than 30000 columns");
    expect(() => columnsOf(deep(51, "n"))).toThrow("50 levels");
    expect(() => columnsOf(deep(2, "n".repeat(3_000)))).toThrow("column path");
  });
});

test("a dataset's facts and every kind of grant are read", () => {
  const shop = { projectId: "acme", datasetId: "shop" };
  const facts = datasetFactsOf({
    defaultTableExpirationMs: "3600000",
    defaultPartitionExpirationMs: "7200000",
    storageBillingModel: "PHYSICAL",
    maxTimeTravelHours: "48",
    isCaseInsensitive: true,
    linkedDatasetSource: { sourceDataset: shop },
    access: [
      { role: "OWNER", userByEmail: "a@example.com", condition: { expression: "request.time < x" } },
      { role: "READER", groupByEmail: "g@example.com" },
      { role: "READER", domain: "example.com" },
      { role: "WRITER", specialGroup: "projectWriters" },
      { role: "READER", iamMember: "allUsers" },
      { view: { ...shop, tableId: "v" } },
      { routine: { ...shop, routineId: "f" } },
      { dataset: { dataset: shop, targetTypes: ["VIEWS"] } },
    ],
  });
  expect(facts).toEqual({
    defaultTableExpirationMs: 3600000,
    defaultPartitionExpirationMs: 7200000,
    billingModel: "physical",
    timeTravelHours: 48,
    caseInsensitive: true,
    linkedFrom: "acme.shop",
    grants: [
      { role: "OWNER", type: "user", principal: "a@example.com", condition: "request.time < x" },
      { role: "READER", type: "group", principal: "g@example.com" },
      { role: "READER", type: "domain", principal: "example.com" },
      { role: "WRITER", type: "special", principal: "projectWriters" },
      { role: "READER", type: "member", principal: "allUsers" },
      { type: "view", principal: "acme.shop.v" },
      { type: "routine", principal: "acme.shop.f" },
      { type: "dataset", principal: "acme.shop" },
    ],
  });
});
