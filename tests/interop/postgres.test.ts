import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { asSeenBy } from "#catalog/access";
import { editAsset } from "#catalog/curation";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { describeAsset } from "#catalog/presenters";
import { edges } from "#tests/lineage/support.ts";
import { canInstallServers } from "#tests/search/servers.ts";
import { scratchFolder } from "#tests/support/scratch.ts";
import { READER, startPostgres } from "#tests/support/upstream-servers.ts";
import {
  catalogOf,
  expectVerifiedTls,
  never,
  opened,
  silentServer,
  spelled,
} from "#tests/upstream/crawling.ts";

const SHOP = `
  create schema "Sales Dept";
  comment on schema "Sales Dept" is 'What was sold';
  create type mood as enum ('glad', 'sad');
  create table customers (id bigint primary key, email varchar(80) not null, tags text[], mood mood, gone int);
  alter table customers drop column gone;
  comment on table customers is 'People who buy';
  comment on column customers.email is 'Where receipts go';
  create table "Sales Dept"."Order ""Lines""" (
    "Line No" int, "orderId" bigint, "a.b" numeric(10, 2), "select" timestamptz, primary key ("orderId", "Line No"));
  create table orders (id bigint, placed date, customer bigint references customers, primary key (id, placed))
    partition by range (placed);
  create table orders_2025 partition of orders for values from ('2025-01-01') to ('2026-01-01');
  create table orders_2026 partition of orders for values from ('2026-01-01') to ('2027-01-01') partition by hash (id);
  create table orders_2026_a partition of orders_2026 for values with (modulus 2, remainder 0);
  create table orders_2026_b partition of orders_2026 for values with (modulus 2, remainder 1);
  create table refunds (day date, "order" bigint, foreign key ("order", day) references orders (id, placed));
  create table readings (id int);
  create table readings_old () inherits (readings);
  create table readings_older () inherits (readings_old, readings);
  insert into readings_old select generate_series(1, 70);
  insert into readings_older select generate_series(1, 5);
  create table budget_2025 (id int);
  create table budget_2026 (id int);
  create view recent as select o.id, c.email from orders_2026 o join customers c on c.id = o.customer;
  create materialized view totals as select count(*) from recent;
  insert into customers select n, n || '@example.com' from generate_series(1, 10) n;
  insert into orders select n, date '2025-12-01' + n, 1 from generate_series(1, 100) n;
  insert into "Sales Dept"."Order ""Lines""" values (1, 1, 1, '2026-03-04 05:06:07+02'), (2, 1, 1, 'infinity');
  analyze;
  create role bare login password 'bare-password'`;

describe.skipIf(!canInstallServers)("a real PostgreSQL", () => {
  let server;
  let shop;
  let run;
  const bare = { user: "bare", password: "bare-password" };
  beforeAll(async () => {
    server = await startPostgres();
    await server.sql(SHOP);
    shop = await catalogOf(server.settings);
    run = await shop.crawl();
  });
  afterAll(() => server?.stop());
  afterEach(() => vi.unstubAllEnvs());

  it("gives tables and views, with partitions folded into their parent", () => {
    expect(run).toMatchObject({ outcome: "complete", apiCalls: 7 });
    expect(shop.names()).toEqual(
      expect.arrayContaining([
        'shop.Sales Dept.Order "Lines"',
        "shop.public.customers",
        "shop.public.orders",
      ]),
    );
    expect(shop.names().filter((name) => name.includes("orders_"))).toEqual([]);
    const orders = shop.asset("shop.public.orders");
    expect(orders.facts).toMatchObject({ rowCount: 100, partitionKey: "RANGE (placed)", partitionCount: 3 });
    expect(orders.sizeBytes).toBeGreaterThanOrEqual(3 * 8192);
    expect(shop.asset("shop.public.totals").kind).toBe("materialized-view");
  });

  it("finds a table by the name of any of its partitions", () => {
    const seen = asSeenBy(shop.catalog, ADMINISTRATOR);
    for (const partition of ["orders_2025", "orders_2026_b"])
      expect(describeAsset(seen, `shop.public.${partition}`).name).toBe("shop.public.orders");
  });

  it("counts the rows of the tables that inherit from one, each once", () => {
    const rows = ["", "_old", "_older"].map((it) => shop.asset(`shop.public.readings${it}`).rowCount);
    expect(rows).toEqual([75, 75, 5]);
  });

  it("gives types, comments and keys", () => {
    const customers = shop.asset("shop.public.customers");
    expect(spelled(customers.columns)).toEqual([
      "id bigint required",
      "email character varying(80) required",
      "tags text repeated",
      "mood public.mood",
    ]);
    expect(customers.facts.description).toBe("People who buy");
    expect(customers.columns[1].description).toBe("Where receipts go");
    expect(shop.asset("shop.Sales Dept").facts.description).toBe("What was sold");
    expect(shop.asset('shop.Sales Dept.Order "Lines"').facts.primaryKey).toEqual(["orderId", "Line No"]);
    expect(shop.asset("shop.public.refunds").facts.foreignKeys).toEqual([
      {
        table: "shop.public.orders",
        columns: [
          { from: "order", to: "id" },
          { from: "day", to: "placed" },
        ],
      },
    ]);
    expect(shop.asset("shop.public.recent").facts.view.reads).toEqual([
      { dataset: "public", table: "customers" },
      { dataset: "public", table: "orders" },
    ]);
  });

  it("gives starter queries that run as they are", async () => {
    const { starterQuery } = describeAsset(asSeenBy(shop.catalog, ADMINISTRATOR), 'Order "Lines"');
    expect(Object.keys((await server.sql(starterQuery))[0])).toEqual(["Line No", "orderId", "a.b", "select"]);
  });

  it("loses nothing to an account that may read no table", async () => {
    expect(await shop.crawl(bare)).toMatchObject({ outcome: "complete", changed: 0, missing: 0 });
  });

  it("keeps its assets, their descriptions and their lineage when it is reached at another address", async () => {
    const own = await catalogOf(server.settings);
    await own.crawl();
    await editAsset(asSeenBy(own.catalog, ADMINISTRATOR), "customers", { description: "Our own words" });
    const state = () => [own.names(), edges(own.catalog, "shop.public.recent")];
    const before = state();
    expect(before[1]).not.toEqual([]);
    expect(await own.crawl({ port: (await silentServer()).port, connectTimeoutSeconds: 0.2 })).toMatchObject({
      outcome: "failed",
    });
    expect(await own.crawl({ host: "localhost" })).toMatchObject({
      outcome: "complete",
      added: 0,
      missing: 0,
    });
    expect(state()).toEqual(before);
    expect(describeAsset(asSeenBy(own.catalog, ADMINISTRATOR), "customers")).toMatchObject({
      namespace: `postgres://localhost:${server.settings.port}`,
      description: "Our own words",
    });
  });

  it("tells a dropped table from one that is left out", async () => {
    const own = await catalogOf(server.settings);
    await server.sql("create table passing (id int)");
    await own.crawl();
    await server.sql("drop table passing");
    await own.crawl({ exclude: ["Sales*", "shop.public.ref*"] });
    const statuses = ["public.passing", "public.refunds", "Sales Dept"].map(
      (name) => own.asset(`shop.${name}`).status,
    );
    expect(statuses).toEqual(["missing", "out-of-scope", "out-of-scope"]);
  });

  it("does not wait for a table that a migration has locked", async () => {
    const migration = await server.connect();
    await migration.query("begin; lock table refunds");
    const { outcome } = await (await catalogOf(server.settings)).crawl({ timeoutSeconds: 20 });
    const source = await opened({ ...server.settings, timeoutSeconds: 0.2 });
    await expect(source.measure({ dataset: "public", table: "refunds" }, {}, never)).rejects.toThrow(
      /in time/,
    );
    await migration.end();
    expect(outcome).toBe("complete");
  });

  it("measures exactly, and never writes", async () => {
    const source = await opened(server.settings);
    const lines = { dataset: "Sales Dept", table: 'Order "Lines"' };
    const measure = (ref, timestampColumn) => source.measure(ref, { timestampColumn }, never);
    expect(await measure(lines, "select")).toEqual({
      rowCount: 2,
      newestAt: Date.parse("2026-03-04T03:06:07Z"),
    });
    expect(await measure({ dataset: "public", table: "orders" })).toEqual({ rowCount: 100 });
    expect(await measure({ dataset: "public", table: "refunds" }, "day")).toEqual({
      rowCount: 0,
      newestAt: null,
    });
    await expect(measure(lines, "Line No")).rejects.toThrow(/neither dates nor timestamps/);
    await expect(measure(lines, 'x"; --')).rejects.toMatchObject({ code: "not-found" });
    await expect(
      (await opened({ ...server.settings, ...bare })).measure(lines, {}, never),
    ).rejects.toMatchObject({
      code: "forbidden",
    });

    await server.sql(`create sequence tickets; grant all on tickets to public;
      create view ticket as select 1 where nextval('public.tickets') > 0`);
    await expect(measure({ dataset: "public", table: "ticket" })).rejects.toThrow(/read-only/);
    await server.sql("drop sequence tickets cascade");
  });

  it.each([
    [{ password: "not-the-password" }, /did not let helios_reader sign in/],
    [{ database: "shoq" }, /database "shoq" does not exist/],
    [{ ssl: "verify" }, /certificate is not trusted/],
    [{ caFile: "absent.pem" }, /caFile cannot be read/],
  ])("explains %o, and changes nothing", async (changes, message) => {
    const failed = await shop.crawl(changes);
    expect(failed.outcome).toBe("failed");
    expect(failed.problems[0].message).toMatch(message);
    expect(JSON.stringify(failed)).not.toContain(changes.password ?? READER.password);
    expect(shop.asset("shop.public.orders").status).toBe("present");
  });

  it("explains that the account may not connect", async () => {
    await server.sql("revoke connect on database shop from public");
    const diagnoses = await (await opened(server.settings)).diagnose();
    await server.sql("grant connect on database shop to public");
    expect(diagnoses).toMatchObject([
      { outcome: "failed", message: expect.stringMatching(/denied helios_reader/) },
    ]);
  });

  it("verifies a certificate against caFile and the host", () => expectVerifiedTls(server));

  it("takes nothing from PG variables or a password file", async () => {
    const file = join(scratchFolder(), "pgpass");
    writeFileSync(file, `*:*:*:*:${READER.password}\n`);
    chmodSync(file, 0o600);
    vi.stubEnv("PGPASSFILE", file);
    vi.stubEnv("PGOPTIONS", "-c no_such_setting=1");
    vi.stubEnv("PGSSLMODE", "verify-full");
    vi.stubEnv("PGSSLNEGOTIATION", "direct");
    expect((await shop.crawl()).outcome).toBe("complete");
    for (const variable of ["", READER.password]) {
      vi.stubEnv("PGPASSWORD", variable);
      expect((await shop.crawl({ password: undefined })).problems[0].message).toMatch(/none is set/);
    }
  });
});
