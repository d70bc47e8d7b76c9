import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { asSeenBy } from "#catalog/access";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { describeAsset } from "#catalog/presenters";
import { canInstallServers } from "#tests/search/servers.ts";
import { hasMariaDb, READER, startMariaDb, startMysql } from "#tests/support/upstream-servers.ts";
import { catalogOf, expectVerifiedTls, never, opened, spelled } from "#tests/upstream/crawling.ts";

const SHOP = `
  create table customers (
    id bigint unsigned primary key, email varchar(80) not null comment 'Where receipts go', mood enum('glad', 'sad')
  ) comment 'People who buy';
  create table Customers (other date);
  create table \`Order \`\`Lines?\` (
    \`Line No\` decimal(10, 2), customer bigint unsigned, \`select\` datetime(3), primary key (customer, \`Line No\`),
    foreign key (customer) references customers (id));
  create table visits (day date) partition by range (year(day)) (
    partition p2025 values less than (2026), partition rest values less than maxvalue);
  create view recent as select c.email, 'from \`no\`.\`table\`' as note, extract(year from l.\`select\`) as y,
    trim(both 'x' from c.email) as bare
    from customers c, \`Order \`\`Lines?\` l where exists (select 1 from visits);
  insert into customers values (1, 'a@example.com', null);
  insert into \`Order \`\`Lines?\` values (1, 1, '2026-03-04 05:06:07.089'), (2, 1, null);
  analyze table customers;
  create database private; create table private.salaries (id int)`;

describe.each([
  ["MariaDB", startMariaDb, hasMariaDb],
  ["MySQL", startMysql, canInstallServers],
])("a real %s", (_, start, isThere) => {
  describe.skipIf(!isThere)("with a read-only account", () => {
    let server;
    let shop;
    let run;
    const lines = { dataset: "shop", table: "Order `Lines?" };
    beforeAll(async () => {
      server = await start();
      await server.sql(SHOP);
      shop = await catalogOf(server.settings);
      run = await shop.crawl();
    });
    afterAll(() => server?.stop());

    it("gives what it may see, with types, comments, keys and partitions", () => {
      expect(run).toMatchObject({ outcome: "complete", apiCalls: 6 });
      expect(shop.names()).toEqual([
        "shop.Customers",
        "shop.Order `Lines?",
        "shop.customers",
        "shop.recent",
        "shop.visits",
      ]);
      const customers = shop.asset("shop.customers");
      expect(spelled(customers.columns)).toEqual([
        expect.stringMatching(/^id bigint(\(20\))? unsigned required$/),
        "email varchar(80) required",
        "mood enum('glad','sad')",
      ]);
      expect(customers.facts).toMatchObject({
        description: "People who buy",
        rowCount: 1,
        sizeBytes: 16_384,
      });
      expect(customers.columns[1].description).toBe("Where receipts go");
      expect(shop.asset("shop.Order `Lines?").facts).toMatchObject({
        primaryKey: ["customer", "Line No"],
        foreignKeys: [{ table: "shop.customers", columns: [{ from: "customer", to: "id" }] }],
      });
      expect(shop.asset("shop.visits").facts).toMatchObject({
        partitionKey: "RANGE (year(`day`))",
        partitionCount: 2,
      });
      const { view, description } = shop.asset("shop.recent").facts;
      expect(view.reads.map(({ table }) => table)).toEqual(["customers", lines.table, "visits"]);
      expect(description).toBeUndefined();
    });

    it("gives starter queries that run as they are", async () => {
      const { starterQuery } = describeAsset(asSeenBy(shop.catalog, ADMINISTRATOR), lines.table);
      expect(Object.keys((await server.sql(starterQuery))[0])).toEqual(["Line No", "customer", "select"]);
    });

    it.each(["select", "references"])(
      "tells what was dropped from what a %s grant no longer shows",
      async (right) => {
        const [a, b, c] = ["a", "b", "c"].map((name) => `${right}_${name}`);
        const user = `${right}_only`;
        await server.sql(`create user ${user} identified by 'password-for-tests'`);
        for (const database of [a, b, c])
          await server.sql(`create database ${database}; grant ${right} on ${database}.* to ${user}`);
        for (const table of [
          `${a}.dropped`,
          `${a}.narrowed`,
          `${b}.hidden`,
          `${b}.masked`,
          `${b}.kept`,
          `${c}.t`,
        ])
          await server.sql(`create table ${table} (id int, extra int)`);
        const own = await catalogOf({ ...server.settings, user, password: "password-for-tests" });
        await own.crawl();
        const statuses = (...names) => names.map((name) => own.asset(name).status);

        await server.sql(`drop table ${a}.dropped; alter table ${a}.narrowed drop column extra;
        revoke ${right} on ${b}.* from ${user}; revoke ${right} on ${c}.* from ${user};
        grant ${right} (id) on ${b}.masked to ${user}; grant ${right} on ${b}.kept to ${user}`);
        expect(await own.crawl()).toMatchObject({ outcome: "partial", missing: 1, unreachable: 3 });
        expect(statuses(`${a}.dropped`, `${a}.narrowed`, `${b}.kept`)).toEqual([
          "missing",
          "present",
          "present",
        ]);
        expect(statuses(`${b}.hidden`, `${b}.masked`, c, `${c}.t`)).toEqual(Array(4).fill("unreachable"));
        expect([`${a}.narrowed`, `${b}.masked`].map((name) => own.asset(name).columnCount)).toEqual([1, 2]);

        await server.sql(`drop database ${a}`);
        await own.crawl();
        expect(statuses(a, `${a}.narrowed`)).toEqual(["missing", "missing"]);
      },
    );

    it("measures exactly, under a deadline, and never writes", async () => {
      const source = await opened({ ...server.settings, timeoutSeconds: 1 });
      const measure = (ref, timestampColumn) => source.measure(ref, { timestampColumn }, never);
      expect(await measure(lines, "select")).toEqual({
        rowCount: 2,
        newestAt: Date.parse("2026-03-04T05:06:07.089Z"),
      });
      expect(await measure({ dataset: "shop", table: "visits" }, "day")).toEqual({
        rowCount: 0,
        newestAt: null,
      });
      await expect(measure(lines, "Line No")).rejects.toThrow(/neither dates nor timestamps/);
      await expect(measure({ dataset: "private", table: "salaries" })).rejects.toMatchObject({
        code: "forbidden",
      });

      await server.sql(`create function note() returns int begin insert into private.salaries values (1); return 1; end;
        create view noting as select 1 as n where note() = 1; lock tables visits write`);
      await expect(measure({ dataset: "shop", table: "visits" })).rejects.toThrow(/in time/);
      await server.sql("unlock tables");
      await expect(measure({ dataset: "shop", table: "noting" })).rejects.toThrow(/READ ONLY/);
      await server.sql("drop view noting");
    });

    it.each([
      [{ password: "not-the-password" }, /did not let helios_reader sign in/],
      [{ database: "private" }, /denied helios_reader permission/],
      [{ ssl: "verify" }, /certificate is not trusted/],
    ])("explains %o, and changes nothing", async (changes, message) => {
      const failed = await shop.crawl(changes);
      expect([failed.outcome, shop.asset("shop.visits").status]).toEqual(["failed", "present"]);
      expect(failed.problems[0].message).toMatch(message);
      expect(JSON.stringify(failed)).not.toContain(changes.password ?? READER.password);
    });

    it("verifies a certificate against caFile and the host", () => expectVerifiedTls(server));
  });
});
