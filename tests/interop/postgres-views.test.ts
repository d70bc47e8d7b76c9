import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { countGaps } from "#catalog/lineage";
import { fullName } from "#catalog/model/names.ts";
import { lookupsIn } from "#crawler/lineage/schemas.ts";
import { analyseSql } from "#crawler/sql/analyse.ts";
import { edges } from "#tests/lineage/support.ts";
import { canInstallServers } from "#tests/search/servers.ts";
import { startPostgres } from "#tests/support/upstream-servers.ts";
import { catalogOf } from "#tests/upstream/crawling.ts";

/** The columns that the server would refuse to drop, for each view. */
const DEPENDENCIES = `
  select v.relname as view, array(
    select 'shop.' || n.nspname || '.' || t.relname || '.' || a.attname
    from pg_rewrite r join pg_depend d on (d.classid, d.objid) = ('pg_rewrite'::regclass, r.oid)
      join pg_attribute a on (d.refclassid, a.attrelid, a.attnum) = ('pg_class'::regclass, d.refobjid, d.refobjsubid)
      join pg_class t on t.oid = a.attrelid join pg_namespace n on n.oid = t.relnamespace
    where r.ev_class = v.oid and t.relkind <> 'c') as columns
  from pg_class v where v.relkind in ('v', 'm') and v.relnamespace = 'public'::regnamespace`;

describe.skipIf(!canInstallServers)("the views of a real PostgreSQL", () => {
  let server;
  let shop;
  beforeAll(async () => {
    server = await startPostgres();
    await server.sql(readFileSync(join(import.meta.dirname, "fixtures/postgres-views.sql"), "utf8"));
    shop = await catalogOf(server.settings);
    await shop.crawl();
  });
  afterAll(() => server?.stop());

  const sourcesOf = (view, column) =>
    edges(shop.catalog, `shop.public.${view}`, { column, direction: "up" }).map((edge) =>
      edge.replaceAll("shop.public.", ""),
    );

  it("refer to the very columns that pg_depend lists", async () => {
    const options = { ...lookupsIn(shop.catalog, shop.namespace), defaultProject: "shop" };
    // The server lists no columns for a whole row, though all of them make its value.
    const views = (await server.sql(DEPENDENCIES)).filter(({ view }) => view !== "whole");
    expect(views.length).toBeGreaterThan(15);
    for (const { view, columns } of views) {
      const { sql } = shop.asset(`shop.public.${view}`).facts.view;
      const { errors, statements } = analyseSql(sql, options);
      const [{ references, columns: outputs, columnsComplete }] = statements;
      expect.soft(errors, sql).toEqual([]);
      expect
        .soft(references.map((it) => `${fullName(it.table)}.${it.path}`).sort(), sql)
        .toEqual(columns.sort());
      expect
        .soft([columnsComplete, outputs.map(({ path }) => path)], sql)
        .toEqual([true, shop.asset(`shop.public.${view}`).columns.map(({ path }) => path)]);
    }
  });

  it("have a gap only where they call a function of the database's own", () => {
    expect(countGaps(shop.catalog)).toEqual({ routine: 1 });
  });

  it("keep apart columns that differ only in case", () => {
    expect(sourcesOf("over_twins", "Total")).toEqual([
      "orders:Total > twins:Total",
      "twins:Total > over_twins:Total",
    ]);
    expect(sourcesOf("twins", "both")).toEqual(["orders:Total > twins:both", "orders:total > twins:both"]);
  });

  it("lead from a partition to its table, through quotes, and from a whole row", () => {
    expect(sourcesOf("of_partition", "id")).toEqual(["orders:id > of_partition:id"]);
    expect(sourcesOf("of_partition")).toEqual(["customers > of_partition", "orders > of_partition"]);
    expect(sourcesOf("quoted", "a.b")).toEqual(['shop.Sales Dept.Order "Lines":a.b > quoted:a.b']);
    expect(sourcesOf("whole", "doc")).toHaveLength(4);
    expect(sourcesOf("of_the_server")).toEqual(["customers > of_the_server"]);
  });
});
