import { describe, expect, test } from "vitest";
import { asSeenBy, resolveAsset } from "#catalog/access";
import { editAsset } from "#catalog/curation";
import { listPipelines, readHealth, readQuality, troubleOfAsset } from "#catalog/health";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { explore, exploreQuery } from "#catalog/presenters";
import { DAY, HOUR } from "#catalog/util/time.ts";
import { base, job, view } from "#tests/lineage/support.ts";
import { liveThrough } from "#tests/support/clock.ts";
import { healthUnderTest, NOW, openAlerts, rowsOf, runEvent, send, storedEdges } from "./support.ts";

const own = (catalog, name, owner) => editAsset(asSeenBy(catalog, ADMINISTRATOR), name, { owners: [owner] });
const troubleOf = (catalog, name, caller = ADMINISTRATOR) =>
  troubleOfAsset(asSeenBy(catalog, caller), resolveAsset(asSeenBy(catalog, caller), name).id);

async function chain(settings = {}) {
  const health = await healthUnderTest(settings);
  await health.list([base("a"), view("b", "SELECT id FROM p.d.a"), base("Sales"), base("apart")]);
  health.catalog.db.$client.exec("update assets set kind = 'dashboard' where short_name = 'Sales'");
  job(health.catalog, "Sales", ["b"]);
  await own(health.catalog, "a", "ana@example.com");
  return health;
}

describe("an alert", () => {
  test("fires once, names the owner and the dashboards, and resolves itself", async () => {
    const { catalog, report, pass, evaluate, messages } = await chain();
    await own(catalog, "Sales", "bo@example.com");
    for (let day = 0; day < 3; day++, pass(1)) {
      report("a", "failed");
      expect(await evaluate()).toEqual(["red 1 test fails on d.a"]);
    }
    const text = "Failing: unique. Owner: ana@example.com. Affected dashboards: Sales.";
    expect(messages()).toMatchObject([
      { to: "ana@example.com", title: "1 test fails on d.a", text, link: "/assets/p.d.a/quality" },
      { to: "bo@example.com", text },
    ]);

    report("a", "skipped");
    expect(await evaluate()).toHaveLength(1);
    report("a", "passed");
    expect(await evaluate()).toEqual([]);
    pass(0.1);
    await evaluate();
    await evaluate();
    expect(messages().slice(2)).toMatchObject(Array(2).fill({ title: "Resolved: 1 test fails on d.a" }));

    pass(1);
    report("a", "failed");
    await evaluate();
    expect(messages()).toHaveLength(6);
  });

  test("that comes and goes is told of once", async () => {
    const { report, pass, evaluate, messages } = await chain();
    for (let turn = 0; turn < 10; turn++, pass(0.01)) {
      report("a", turn % 2 ? "passed" : "failed");
      await evaluate();
    }
    expect(messages()).toHaveLength(1);
  });

  test("among hundreds makes one message for each person, and administrators hear of unowned tables", async () => {
    const { list, report, pass, evaluate, messages } = await healthUnderTest();
    const names = Array.from({ length: 300 }, (_, index) => `t${index}`);
    await list(names.map((name) => base(name)));
    for (const name of names.slice(2)) report(name, "failed");
    await evaluate();
    for (const name of names.slice(0, 2)) {
      report(name, "failed");
      await evaluate();
    }
    expect(messages()).toMatchObject([{ to: "administrator", title: "298 new alerts", more: 248 }]);
    pass(0.01);
    await evaluate();
    expect(messages().map(({ title }) => title)).toEqual(["298 new alerts", "2 new alerts"]);
  });

  test("ends when its test falls silent or its table goes, and never opens for what is ignored", async () => {
    const { list, report, pass, evaluate, endCrawl } = await healthUnderTest({
      health: { ignore: ["d.tmp_*"] },
    });
    await list([base("a"), base("gone"), base("tmp_1")]);
    for (const name of ["a", "gone", "tmp_1"]) report(name, "warned");
    expect(await evaluate()).toHaveLength(2);
    await list([base("a"), base("tmp_1")]);
    expect(await evaluate()).toEqual(["amber 1 test warns on d.a"]);
    pass(36);
    await endCrawl();
    report("a", "warned", { at: NOW });
    expect(await evaluate()).toEqual([]);
  });

  test("never opens for a test that its suite dropped long ago", async () => {
    const { report, evaluate } = await chain();
    report("a", "failed", { key: "dropped", at: NOW - 100 * DAY });
    expect(await evaluate()).toHaveLength(1);
    report("a", "passed");
    expect(await evaluate()).toEqual([]);
  });

  test("shows in the centre's lights and trend, and on everything downstream", async () => {
    const { catalog, report, pass, evaluate } = await chain();
    pass(2);
    report("a", "failed", { at: NOW });
    await evaluate();
    const { light, signals } = readHealth(asSeenBy(catalog, GUEST));
    expect([light, ...signals.map(({ signal, light }) => `${signal} ${light}`)]).toEqual(
      expect.arrayContaining(["red", "crawls green", "tests red", "drift none", "spend none"]),
    );
    expect(
      signals
        .find(({ signal }) => signal === "tests")
        .trend.slice(-4)
        .map(({ red }) => red),
    ).toEqual([0, 1, 1, 1]);
    expect(
      ["a", "Sales", "apart"]
        .map((name) => troubleOf(catalog, name))
        .map((it) => [it.own.total, it.upstream.total]),
    ).toEqual([
      [1, 0],
      [0, 1],
      [0, 0],
    ]);
    const { cards } = explore(asSeenBy(catalog, GUEST), "Sales", exploreQuery.parse({}));
    expect(cards.map(({ trouble }) => trouble)).toEqual(Array(2).fill({ severity: "amber", own: null }));
  });
});

test("nothing of a hidden dataset shows, or is sent to those who may not see it", async () => {
  const { catalog, list, report, evaluate, messages } = await healthUnderTest({
    teams: [{ name: "people", members: ["hal@example.com"] }],
    access: { restricted: [{ datasets: ["hr", "unseen"], teams: ["people"] }] },
    notifications: { channels: [{ name: "all", type: "webhook", url: "http://127.0.0.1:9/never-sent" }] },
  });
  await list([base("p.hr.pay"), base("open")]);
  for (const name of ["pay", "open"]) await own(catalog, name, "ana@example.com");
  for (const name of ["p.hr.pay", "p.unseen.pay"]) report(name, "failed");
  await send(
    catalog,
    runEvent("FAIL", { job: "pay_to_open", inputs: ["p.hr.pay"], outputs: ["open"] }),
    runEvent("FAIL", { job: "pay_day", run: "2" }),
    runEvent("COMPLETE", { job: "harmless", run: "3", outputs: ["open"] }),
  );
  expect(await evaluate()).toHaveLength(4);

  const shownTo = (caller) =>
    JSON.stringify([
      openAlerts(catalog, caller),
      listPipelines(asSeenBy(catalog, caller), { offset: 0, limit: 9 }),
      readQuality(asSeenBy(catalog, caller), "open"),
      troubleOf(catalog, "open", caller),
    ]);
  expect(shownTo(ADMINISTRATOR)).toContain("pay");
  expect(shownTo(GUEST)).not.toContain("pay");
  expect(shownTo(GUEST)).toContain("harmless");
  expect(readHealth(asSeenBy(catalog, GUEST))).toMatchObject({ light: "green", openAlerts: 0 });
  expect(messages().map(({ to }) => to)).toEqual(["administrator", "administrator"]);
  expect(rowsOf(catalog, "select 1 from outbox where route = 'channel' and key like 'alerts:%'")).toEqual([]);
});

test("histories keep their latest entries, and silent jobs are forgotten with their lineage", async () => {
  const { catalog, report, pass, evaluate } = await healthUnderTest({ health: { history: { entries: 10 } } });
  for (let hours = 0; hours < 15; hours++) {
    report("a", "passed", { at: NOW - hours * HOUR });
    await send(
      catalog,
      runEvent("COMPLETE", {
        run: `${hours}`,
        at: NOW - hours * HOUR,
        sql: `SELECT c${hours}`,
        inputs: ["a"],
        outputs: ["b"],
      }),
    );
  }
  const counts = () =>
    ["test_results", "pipeline_runs", "run_tables", "run_details"].map(
      (table) => rowsOf(catalog, `select 1 from ${table}`).length,
    );
  await evaluate();
  expect(counts()).toEqual([10, 10, 20, 10]);
  expect(rowsOf(catalog, "select min(at) from test_results")).toEqual([[NOW - 9 * HOUR]]);
  pass(181);
  liveThrough(catalog, catalog.now());
  await evaluate();
  expect([counts(), storedEdges(catalog)]).toEqual([[0, 0, 0, 0], []]);
});
