import { Decimal128, Long } from "mongodb";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { canInstallServers } from "#tests/search/servers.ts";
import { READER, startMongoDb } from "#tests/support/upstream-servers.ts";
import { catalogOf, expectVerifiedTls, never, opened, spelled } from "#tests/upstream/crawling.ts";

const $jsonSchema = {
  bsonType: "object",
  description: "People who buy",
  required: ["email"],
  properties: {
    email: { bsonType: "string", description: "Where receipts go" },
    tags: { bsonType: "array", items: { bsonType: "string" } },
    friends: { bsonType: "object", additionalProperties: { bsonType: "int" } },
  },
};

describe.skipIf(!canInstallServers)("a real MongoDB", () => {
  let server;
  let db;
  let shop;
  let run;
  beforeAll(async () => {
    server = await startMongoDb();
    db = server.client.db("shop");
    await db.createCollection("customers", { validator: { $jsonSchema } });
    await db
      .collection("customers")
      .insertOne({ email: "zelda@example.com", friends: { zelda: 1 }, extra: true });
    await db.collection("Order Lines.v2").insertMany(
      [1, 2, 3].map((n) => ({
        code: n === 1 ? "zelda" : n,
        "Placed At": new Date(n * 1000),
        items: [{ price: new Decimal128("1.5"), count: Long.fromInt(n), weight: 0.5 }],
        seenBy: { [`zelda${n}@example.com`]: { at: new Date() } },
      })),
    );
    const pipeline = [
      { $lookup: { from: "Order Lines.v2", pipeline: [{ $project: { code: 1 } }], as: "lines" } },
      { $unset: "friends" },
    ];
    await db.createCollection("buyers", { viewOn: "customers", pipeline });
    await db.createCollection("readings", { timeseries: { timeField: "at" } });
    await db.collection("readings").insertOne({ at: new Date(), heat: 1.5 });
    await server.client.db("private").collection("salaries").insertOne({ pay: 1 });
    shop = await catalogOf(server.settings);
    run = await shop.crawl();
  });
  afterAll(() => server?.stop());

  it("gives collections and views, with fields from validators and samples", () => {
    expect(run.outcome).toBe("complete");
    expect(shop.names()).toEqual(["shop.Order Lines.v2", "shop.buyers", "shop.customers", "shop.readings"]);
    const customers = shop.asset("shop.customers");
    expect(spelled(customers.columns)).toEqual([
      "email string required",
      "tags string repeated",
      "friends map",
      "_id objectId required",
      "extra bool",
    ]);
    expect(customers.facts).toMatchObject({
      kind: "collection",
      description: "People who buy",
      rowCount: 1,
      primaryKey: ["_id"],
    });
    expect(customers.sizeBytes).toBeGreaterThan(0);
    expect(spelled(shop.asset("shop.Order Lines.v2").columns)).toEqual([
      "_id objectId required",
      "code int | string",
      "Placed At date",
      "items object repeated",
      "items.price decimal",
      "items.count long",
      "items.weight double",
      "seenBy map",
      "seenBy.* object",
      "seenBy.*.at date",
    ]);
    expect(shop.asset("shop.buyers").facts.view.reads.map(({ table }) => table)).toEqual([
      "customers",
      "Order Lines.v2",
    ]);
    expect(spelled(shop.asset("shop.readings").columns)).toContain("heat double");
  });

  it("stores no value", () => {
    const stored = shop.catalog.db.$client.serialize();
    expect([stored.includes("seenBy"), stored.includes("zelda")]).toEqual([true, false]);
  });

  it("keeps a field that has left the sample until it has left the collection, and follows a rename", async () => {
    const log = db.collection("log");
    const own = await catalogOf({ ...server.settings, include: ["shop.log*"], sampleSize: 4 });
    const add = (count) => log.insertMany(Array.from({ length: count }, () => ({ n: 1 })));
    const paths = async () => (await own.crawl()) && own.asset("shop.log").columns.map(({ path }) => path);
    await add(5);
    await log.insertOne({ rare: 1 });
    expect(await paths()).toEqual(["_id", "n", "rare"]);
    await log.insertOne({ neverSampled: 1 });
    await add(5);
    expect(await paths()).toEqual(["_id", "n", "rare"]);
    await log.updateMany({}, { $unset: { rare: 1 } });
    expect(await paths()).toEqual(["_id", "n"]);

    const { id } = own.asset("shop.log");
    await log.rename("logbook");
    await own.crawl();
    expect(own.asset("shop.logbook").id).toBe(id);
    await db.dropCollection("logbook");
  });

  it("tells what was dropped from what the account can no longer see", async () => {
    const admin = server.client.db("admin");
    for (const name of ["a.dropped", "a.kept", "b.hidden", "b.kept", "c.hidden", "d.dropped"])
      await server.client.db(name[0]).collection(name.slice(2)).insertOne({ n: 1 });
    const reads = (...names) => names.map((db) => ({ role: "read", db }));
    await admin.command({
      createUser: "fading",
      pwd: "password-for-tests",
      roles: reads("a", "b", "c", "d"),
    });
    const own = await catalogOf({ ...server.settings, user: "fading", password: "password-for-tests" });
    await own.crawl();

    await server.client.db("a").dropCollection("dropped");
    await server.client.db("d").dropDatabase();
    const privileges = [{ resource: { db: "b", collection: "kept" }, actions: ["find"] }];
    await admin.command({ createRole: "one", privileges, roles: [] });
    await admin.command({ updateUser: "fading", roles: [...reads("a", "d"), "one"] });
    expect(await own.crawl()).toMatchObject({ outcome: "partial", missing: 2, unreachable: 2 });
    const statuses = (...names) => names.map((name) => own.asset(name).status);
    expect(statuses("a.dropped", "d", "a.kept", "b.kept")).toEqual([
      "missing",
      "missing",
      "present",
      "present",
    ]);
    expect(statuses("b.hidden", "c", "c.hidden")).toEqual(Array(3).fill("unreachable"));
  });

  it("needs no right to read documents when it samples none", async () => {
    const privileges = [
      { resource: { db: "shop", collection: "" }, actions: ["listCollections", "collStats"] },
    ];
    await server.client.db("admin").command({ createRole: "lister", privileges, roles: [] });
    await server.client
      .db("admin")
      .command({ createUser: "lister", pwd: "password-for-tests", roles: ["lister"] });
    const own = await catalogOf({ ...server.settings, user: "lister", password: "password-for-tests" });
    expect((await own.crawl()).problems[0].message).toMatch(/denied lister permission/);
    expect((await own.crawl({ sampleSize: 0 })).outcome).toBe("complete");
    expect(own.asset("shop.customers")).toMatchObject({ columnCount: 3, rowCount: 1 });
  });

  it("verifies a certificate against caFile and the host", () => expectVerifiedTls(server));

  it("measures exactly", async () => {
    const source = await opened(server.settings);
    const measure = (table, timestampColumn) =>
      source.measure({ dataset: "shop", table }, { timestampColumn }, never);
    expect(await measure("Order Lines.v2", "Placed At")).toEqual({ rowCount: 3, newestAt: 3000 });
    expect(await measure("customers", "absent")).toEqual({ rowCount: 1, newestAt: null });
    await expect(measure("customers", "email")).rejects.toThrow(/neither dates nor timestamps/);
    await expect(measure("absent")).rejects.toMatchObject({ code: "not-found" });
  });

  it.each([
    [{ password: "not-the-password" }, /did not let helios_reader sign in/],
    [{ user: undefined, password: undefined }, /denied a visitor/],
    [{ password: undefined }, /a user and a password together/],
    [{ database: "private" }, /no database private, or the account may not see it/],
    [{ ssl: "verify" }, /certificate is not trusted/],
  ])("explains %o, and changes nothing", async (changes, message) => {
    const failed = await shop.crawl(changes);
    expect([failed.outcome, shop.asset("shop.customers").status]).toEqual(["failed", "present"]);
    expect(failed.problems[0].message).toMatch(message);
    expect(JSON.stringify(failed)).not.toContain(changes.password ?? READER.password);
  });
});
