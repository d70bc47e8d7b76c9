import { once } from "node:events";
import { expect, test } from "vitest";
import { Scheduler } from "#crawler/scheduler.ts";

test("requests for a waiting source merge, and crawls run one at a time", async () => {
  const started = [];
  const finishers = [];
  const scheduler = new Scheduler([{ name: "a" }, { name: "b" }], (crawl) => {
    started.push(crawl);
    return started.length === 1 ? new Promise((resolve) => finishers.push(resolve)) : Promise.resolve();
  });
  scheduler.crawlNow("a", {});
  scheduler.crawlNow("b", { fullSweep: true });
  scheduler.crawlNow("b", { confirmedMissing: 4 });
  scheduler.crawlNow("a", {});
  expect(started).toHaveLength(1);

  finishers[0]();
  await scheduler.idle();
  expect(started).toMatchObject([
    { source: "a" },
    { source: "b", fullSweep: true, confirmedMissing: 4 },
    { source: "a" },
  ]);
  expect(scheduler.list().map(({ busy }) => busy)).toEqual([false, false]);
});

test("stopping ends the running crawl and starts no other", async () => {
  const started = [];
  const scheduler = new Scheduler([], async ({ source }, signal) => {
    started.push(source);
    await once(signal, "abort");
  });
  scheduler.crawlNow("a", {});
  scheduler.crawlNow("b", {});
  await scheduler.stop();
  expect(started).toEqual(["a"]);
});

test("a removed source has its crawl ended and is retired, unless it is added again first", async () => {
  const started = [];
  const scheduler = new Scheduler(
    [{ name: "a", added: true }, { name: "b", added: true }, { name: "in file" }],
    async ({ source, trigger }, signal) => {
      started.push(`${trigger} ${source}`);
      if (started.length === 1) await once(signal, "abort");
    },
  );
  scheduler.crawlNow("a", {});
  scheduler.crawlNow("b", {});
  scheduler.replaceSources([]);
  scheduler.replaceSources([{ name: "b" }]);
  scheduler.crawlNow("b", {});
  await scheduler.idle();
  expect(started).toEqual(["request a", "removal a", "request b"]);
});
