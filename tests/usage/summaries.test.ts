import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { catchUp } from "#catalog/background";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { USAGE_PERIODS } from "#catalog/model/job-pattern.ts";
import { mainReaders, readAssetUsage, recentColumnReads } from "#catalog/usage";
import { DAY } from "#catalog/util/time.ts";
import { ago, job, NOW, select, usageUnderTest } from "./support.ts";

const joining = (n) =>
  job(
    `SELECT o.${["total", "note"][n % 2]} AS c${n} FROM shop.orders o JOIN shop.customers c ON c.id = o.customer_id`,
    {
      reads: ["shop.orders", "shop.customers"],
      creation_time: ago(1 + (n % 100)),
      user_email: `person${n % 7}@example.com`,
    },
  );

async function busy() {
  const usage = await usageUnderTest();
  const jobs = Array.from({ length: 600 }, (_, n) => joining(n));
  await usage.crawlLog(jobs);
  const tab = (days) => readAssetUsage(asSeenBy(usage.catalog, ADMINISTRATOR), "acme.shop.orders", { days });
  return { ...usage, jobs, tab, run: (sql) => usage.catalog.db.$client.prepare(sql).run().changes };
}

test("what is stored of a busy table is what its log gives, in every period", async () => {
  const { catalog, idOf, tab, run } = await busy();
  const id = idOf("shop.orders");
  const shown = () => [
    USAGE_PERIODS.map(({ days }) => tab(days)),
    mainReaders(catalog, id),
    recentColumnReads(catalog, id),
  ];
  const stored = shown();
  expect(stored[0].map(({ reads }) => reads)).toEqual([180, 540, 600, 600]);
  expect(tab(30).joins).toMatchObject([{ name: "acme.shop.customers", count: 180 }]);

  expect([run("delete from usage_digests"), run("delete from usage_summaries")]).toEqual([8, 2]);
  expect(shown()).toEqual(stored);
});

test("a busy table's Usage tab reads no log, until the day ends", async () => {
  const { catalog, tab, run } = await busy();
  run("delete from usage_activity");
  expect(tab(90).reads).toBe(540);
  catalog.now = () => NOW + DAY;
  expect(tab(90).reads).toBe(0);
});

test("a portal works it out again for a new day", async () => {
  const { catalog, tab, run } = await busy();
  catalog.now = () => NOW + DAY;
  await catchUp(catalog);
  run("delete from usage_activity");
  expect(tab(90).reads).toBe(534);
});

test("it follows the next crawl", async () => {
  const { crawlLog, jobs, tab } = await busy();
  await crawlLog([...jobs, select("shop.orders")]);
  expect(tab(90).reads).toBe(541);
});
