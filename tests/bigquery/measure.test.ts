import { expect, test } from "vitest";
import { invalidQuery } from "#tests/support/fake-bigquery/errors.ts";
import { tableResource } from "#tests/support/helios.ts";
import { configured, fakeWith, liveSource } from "./support.ts";

const ORDERS = { namespace: "bigquery", project: "acme", dataset: "shop", table: "orders" };

async function measuring(answer, timestampColumn = undefined) {
  const fake = await fakeWith([tableResource("acme.shop.orders")]);
  fake.queryAnswerers.push({ matches: (sql) => sql.includes("COUNT(*)"), answer });
  const source = await configured(liveSource(fake, { measureRows: true })).open();
  return source.measure(ORDERS, { timestampColumn }, new AbortController().signal);
}

test("rows are not measured unless the source allows it", async () => {
  const fake = await fakeWith([tableResource("acme.shop.orders")]);
  expect((await configured(liveSource(fake)).open()).measure).toBeUndefined();
});

test("one query gives the count and the newest time", async () => {
  const fields = ["row_count", "newest_at"].map((name) => ({ name, type: "INTEGER" }));
  const answer = (_, { query }) => {
    expect(query).toContain("MAX(t.`select`)");
    return { fields, rows: [{ row_count: 3, newest_at: 1_700_000_000_000 }], bytesBilled: 0 };
  };
  expect(await measuring(answer, "select")).toEqual({ rowCount: 3, newestAt: 1_700_000_000_000 });
});

test("the cap on bytes and a required partition filter are explained", async () => {
  await expect(measuring(() => ({ bytesBilled: 2 ** 40 }))).rejects.toThrow(/would bill more than 10 GiB/);
  const refuse = () => {
    throw invalidQuery(
      "Cannot query over table without a filter over column(s) 'day' that can be used for partition elimination",
    );
  };
  await expect(measuring(refuse)).rejects.toThrow(/requires a filter on its partitions/);
});
