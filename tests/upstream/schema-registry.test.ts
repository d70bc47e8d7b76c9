import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import avro from "avsc";
import { expect, onTestFinished, test } from "vitest";
import { tableOf } from "#crawler/sources/openlineage/read-event.ts";
import { certify } from "#tests/support/certificate.ts";
import { startFakeRegistry } from "#tests/support/fake-schema-registry.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { catalogOf, opened, spelled } from "./crawling.ts";

const record = (name, fields, rest = {}) => ({
  type: "record",
  name,
  fields: Object.entries(fields).map(([name, type]) => ({ name, type })),
  ...rest,
});
const refer = (subject, name = subject) => ({ name, subject, version: 1 });

async function registryWith(...topics) {
  const fake = await startFakeRegistry();
  onTestFinished(fake.stop);
  for (const topic of topics) fake.register(`${topic}-value`, record("Event", { id: "long" }));
  return { fake, ...(await catalogOf(fake.settings, fake.namespace)) };
}

test("an Avro event has its references written into it, at the version that it names", async () => {
  const { fake, crawl, asset, names } = await registryWith();
  const amount = { type: "bytes", logicalType: "decimal", precision: 10, scale: 2 };
  const currency = { type: "enum", name: "Currency", symbols: ["EUR"] };
  fake.register("money", record("Money", { amount, currency }, { namespace: "acme.common" }));
  fake.register("money", record("Money", { later: "int" }, { namespace: "acme.common" }));
  fake.register("line", record("acme.Line", { price: "acme.common.Money" }), {
    references: [refer("money")],
  });
  const order = record(
    "Order",
    {
      paidIn: "acme.common.Currency",
      at: { type: "long", logicalType: "timestamp-millis" },
      note: ["null", "string"],
      code: ["string", "int"],
      lines: { type: "array", items: "Line" },
      labels: { type: "map", values: "string" },
      parent: ["null", "Order"],
    },
    { namespace: "acme", doc: "An order was placed" },
  );
  order.fields[1].doc = "When";
  fake.register("shop/orders.v1-value", order, { references: [refer("line"), refer("money")] });
  fake.register("shop/orders.v1-key", '"string"');
  fake.levels.set("shop/orders.v1-value", "FULL");

  expect(await crawl({ include: ["shop*"] })).toMatchObject({ outcome: "complete" });
  expect(names()).toEqual(["events.shop/orders.v1"]);
  const { kind, facts, columns } = asset("events.shop/orders.v1");
  expect(spelled(columns)).toEqual([
    "paidIn enum required",
    "at timestamp-millis required",
    "note string",
    "code int | string required",
    "lines record repeated",
    "lines.price record required",
    "lines.price.amount decimal(10, 2) required",
    "lines.price.currency enum required",
    "labels map required",
    "parent record",
  ]);
  expect([kind, facts.description, columns[1].description]).toEqual(["event", "An order was placed", "When"]);
  expect(facts.eventSchema).toMatchObject({
    format: "avro",
    subject: "shop/orders.v1-value",
    version: 1,
    compatibility: "FULL",
  });
  expect(avro.Type.forSchema(JSON.parse(facts.eventSchema.text)).name).toBe("acme.Order");
  expect(fake.requests.filter((request) => request.includes("money/versions"))).toHaveLength(1);
  expect(tableOf({ namespace: fake.namespace, name: "shop/orders.v1" })).toMatchObject({
    dataset: "events",
    table: "shop/orders.v1",
  });
});

test("a reference stays in its parent's context, unless it names another", async () => {
  const { fake, crawl, asset } = await registryWith();
  const order = record("Order", { price: "Money" });
  fake.register("money", record("Money", { dollars: "int" }));
  fake.register("orders-value", order, { references: [refer("money")] });
  fake.register(":.eu:money", record("Money", { euros: "int" }));
  fake.register(":.eu:orders-value", order, { references: [refer("money")] });
  fake.register(":.eu:line", record("Line", { price: "Money" }), { references: [refer("money")] });
  fake.register(":.uk:baskets-value", record("Basket", { line: "Line" }), {
    references: [refer(":.eu:line")],
  });

  expect(await crawl()).toMatchObject({ outcome: "complete" });
  const lastField = (name) => asset(`events.${name}`).columns.at(-1).path;
  expect(["orders", ":.eu:orders", ":.uk:baskets"].map(lastField)).toEqual([
    "price.dollars",
    "price.euros",
    "line.price.euros",
  ]);
});

test("a JSON Schema event follows references, unions and rings", async () => {
  const { fake, crawl, asset } = await registryWith();
  const address = {
    $id: "https://schemas.example/address.json",
    description: "A postal address",
    properties: { city: { $ref: "#/definitions/name" } },
    required: ["city"],
    definitions: { name: { type: "string" } },
  };
  fake.register("address", address, { schemaType: "JSON" });
  const user = {
    $id: "https://schemas.example/user.json",
    allOf: [{ properties: { id: { type: "integer" } } }, { required: ["id", "seen"] }],
    properties: {
      seen: { type: ["string", "null"], format: "date-time" },
      home: { $ref: "address.json" },
      town: { $ref: "address.json#/definitions/name" },
      friends: { type: "array", items: { $ref: "#" } },
      plan: { oneOf: [{ type: "null" }, { enum: ["free", "paid"] }] },
      scores: { type: "object", additionalProperties: { properties: { best: { type: "number" } } } },
      ring: { $ref: "#/properties/ring" },
    },
  };
  const references = [refer("address", "https://schemas.example/address.json")];
  fake.register("users-value", user, { schemaType: "JSON", references });
  await crawl();
  const { facts, columns } = asset("events.users");
  expect(spelled(columns)).toEqual([
    "seen date-time",
    "home object",
    "home.city string required",
    "town string",
    "friends object repeated",
    "plan string",
    "scores map",
    "scores.* object",
    "scores.*.best number",
    "ring any",
    "id integer required",
  ]);
  expect(columns[1].description).toBe("A postal address");
  expect(facts.eventSchema).toMatchObject({ format: "json-schema", compatibility: "BACKWARD" });
  expect(facts.eventSchema.text).not.toMatch(/"\$ref":"[^#]/);
});

test("a deleted subject is missing, while a denied or broken one is only unreachable", async () => {
  const topics = ["deleted", "denied", "garbled", "dangling", "proxied", "vast", "kept"];
  const { fake, crawl, asset } = await registryWith(...topics);
  fake.pageSize = 2;
  expect(await crawl()).toMatchObject({ tables: 7 });
  fake.remove("deleted-value");
  fake.denied.add("denied-value");
  fake.register("garbled-value", "{ not json");
  fake.register("dangling-value", record("Event", { id: "Absent" }), { references: [refer("absent")] });
  fake.intercept = (path) => (path.includes("proxied") ? [404, "<html>"] : undefined);
  let doubling = record("T0", { id: "int" });
  for (let level = 1; level < 30; level++)
    doubling = record(`T${level}`, { a: doubling, b: `T${level - 1}` });
  fake.register("vast-value", doubling);

  const run = await crawl();
  expect(topics.map((topic) => asset(`events.${topic}`).status)).toEqual([
    "missing",
    ...Array(5).fill("unreachable"),
    "present",
  ]);
  expect(run.problems).toHaveLength(5);
  expect(spelled(asset("events.denied").columns)).toEqual(["id long required"]);
});

test("a Protobuf event is listed without fields, and a bare value has one", async () => {
  const { fake, crawl, asset } = await registryWith();
  fake.register("clicks-value", 'syntax = "proto3";', { schemaType: "PROTOBUF" });
  fake.register("pings-value", '"string"');
  expect(await crawl()).toMatchObject({ outcome: "complete", problems: [{ notice: true }] });
  expect(asset("events.clicks").columns).toEqual([]);
  expect(spelled(asset("events.pings").columns)).toEqual(["value string required"]);
});

test("a busy registry is asked again", async () => {
  const { fake, crawl } = await registryWith("orders");
  fake.intercept = () => (fake.requests.length === 1 ? [429, {}, { "retry-after": "0" }] : undefined);
  expect(await crawl()).toMatchObject({ outcome: "complete", retries: 1, tables: 1 });
});

test("a wrong password, path or redirect is explained, and changes nothing", async () => {
  const { fake, crawl, asset } = await registryWith("orders");
  await crawl();
  const failure = async (changes) => {
    const run = await crawl(changes);
    expect([run.outcome, asset("events.orders").status]).toEqual(["failed", "present"]);
    return run.problems[0].message;
  };
  expect(await failure({ password: "not-the-secret" })).toMatch(/did not let api-key sign in/);
  expect(await failure({ url: `${fake.settings.url}/ui` })).toMatch(/status 404. Check that the address/);
  fake.intercept = () => [403, { message: `No access with ${fake.settings.password}` }];
  expect(await failure({})).toMatch(/denied api-key permission: No access with …/);
  fake.intercept = () => [302, {}, { location: `${fake.settings.url}/elsewhere` }];
  expect(await failure({})).toMatch(/status 302/);
  expect(fake.requests).not.toContain("GET /elsewhere");
});

test("a diagnosis reads only the first subjects", async () => {
  const { fake } = await registryWith(...Array.from({ length: 200 }, (_, index) => `topic${index}`));
  expect(await (await opened(fake.settings)).diagnose()).toMatchObject([
    { outcome: "ok", message: expect.stringMatching(/at least 51 events/) },
  ]);
  expect(fake.requests.length).toBeLessThan(120);
});

test("https is verified against caFile and the host", async () => {
  const { cert, key } = certify(scratchFolder());
  const server = createServer({ cert: readFileSync(cert), key: readFileSync(key) }, (_, response) =>
    response.end("[]"),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  async function messageFrom(host, caFile) {
    const source = await opened({
      type: "schema-registry",
      url: `https://${host}:${server.address().port}`,
      caFile,
    });
    return (await source.diagnose())[0].message;
  }
  expect(await messageFrom("127.0.0.1", cert)).toMatch(/answers, but no event/);
  expect(await messageFrom("127.0.0.1", undefined)).toMatch(/not trusted/);
  expect(await messageFrom("localhost", cert)).toMatch(/not trusted/);
});
