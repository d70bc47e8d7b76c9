import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { editAsset } from "#catalog/curation";
import { readQuality, receiveEvent, receiveEvents } from "#catalog/health";
import { storeLineageEvent } from "#catalog/health/events/store-event.ts";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { describeAssetInFull } from "#catalog/presenters";
import { latestChange } from "#catalog/store";
import { DAY, MINUTE } from "#catalog/util/time.ts";
import { reportReaders } from "#crawler/report-readers.ts";
import { readLineageEvent } from "#crawler/sources/openlineage/read-event.ts";
import { base, edges, lineage } from "#tests/lineage/support.ts";
import { callerWith } from "#tests/support/callers.ts";
import {
  databaseText,
  healthUnderTest,
  iso,
  NOW,
  named,
  rowsOf,
  runEvent,
  send,
  storedEdges,
  storedRuns,
  storedTests,
} from "./support.ts";

const IDENTITY = [{ type: "DIRECT", subtype: "IDENTITY" }];
const copying = (output, input, column = "id") =>
  named(output, {
    facets: {
      columnLineage: {
        fields: { [column]: { inputFields: [named(input, { field: column, transformations: IDENTITY })] } },
      },
    },
  });
const asserting = (name, ...assertions) =>
  named(name, { inputFacets: { dataQualityAssertions: { assertions } } });

describe("lineage from events", () => {
  test("shows at once, with columns and with tables that no crawl has seen", async () => {
    const { catalog, list } = await healthUnderTest();
    await list([base("a"), base("b")]);
    const file = { namespace: "gs://landing", name: "2026/a.csv" };
    await send(catalog, runEvent("COMPLETE", { inputs: ["a", file], outputs: [copying("b", "a")] }));
    expect(edges(catalog, "b")).toEqual(["a > b", "gs://landing/2026/a.csv > b"]);
    expect(edges(catalog, "b", { column: "id" })).toEqual(["a:id > b:id"]);
    expect(lineage(catalog, "b").nodes.find(({ kind }) => !kind).name).toBe("gs://landing/2026/a.csv");
  });

  test.each([
    [{ transformations: [{ type: "DIRECT", subtype: "TRANSFORMATION" }] }, {}, false],
    [{}, {}, false],
    [{ transformations: [{ type: "DIRECT", subtype: "TRANSFORMATION", masking: true }] }, {}, true],
    [{ transformations: [{ type: "INDIRECT", subtype: "WINDOW" }] }, {}, true],
    [{}, { transformationType: "MASKED" }, true],
  ])("ends a column's sensitivity only where the producer says so: %j %j", async (input, output, ends) => {
    const { catalog, list } = await healthUnderTest();
    await list([base("a"), base("b")]);
    const fields = { id: { inputFields: [named("a", { field: "id", ...input })], ...output } };
    const outputs = [named("b", { facets: { columnLineage: { fields } } })];
    await send(catalog, runEvent("COMPLETE", { inputs: ["a"], outputs }));
    await editAsset(asSeenBy(catalog, ADMINISTRATOR), "a", { columns: [{ path: "id", tags: ["pii"] }] });
    const { columns } = describeAssetInFull(asSeenBy(catalog, ADMINISTRATOR), "b");
    expect(columns.some(({ inheritedTags }) => inheritedTags)).toBe(!ends);
    expect(lineage(catalog, "b", { column: "id" }).edges).toMatchObject([{ flow: "computed" }]);
  });

  test("reaches tables that are crawled later, with their runs and tests", async () => {
    const { catalog, list } = await healthUnderTest();
    const inputs = [asserting("a", { assertion: "unique", column: "id", success: false, severity: "warn" })];
    await send(catalog, runEvent("COMPLETE", { inputs, outputs: ["p.d.b$20260630"] }));
    await list([base("a"), base("b")]);
    expect(edges(catalog, "b")).toEqual(["a > b"]);
    expect(readQuality(asSeenBy(catalog, ADMINISTRATOR), "a").tests).toMatchObject([
      { name: "unique", outcome: "warned" },
    ]);
    expect(readQuality(asSeenBy(catalog, ADMINISTRATOR), "b").jobs).toMatchObject([{ name: "load" }]);
  });

  test("follows the latest successful run, and keeps a job's outputs apart", async () => {
    const { catalog } = await healthUnderTest();
    await send(
      catalog,
      runEvent("COMPLETE", { run: "1", at: NOW - 2 * DAY, inputs: ["old"], outputs: ["x"] }),
      runEvent("COMPLETE", {
        run: "2",
        at: NOW - DAY,
        inputs: ["a", "b"],
        outputs: [copying("x", "a"), copying("y", "b")],
      }),
      runEvent("FAIL", { run: "3", inputs: ["typo"], outputs: ["x"] }),
    );
    expect(storedEdges(catalog)).toEqual(["p.d.a > p.d.x", "p.d.b > p.d.y"]);
  });
});

describe("a run", () => {
  const outcomeAfter = async (...types) => {
    const { catalog } = await healthUnderTest();
    await send(catalog, ...types.map((type, index) => runEvent(type, { at: NOW + index * MINUTE })));
    return rowsOf(catalog, "select outcome, attempt from pipeline_runs")[0].join(" ");
  };
  test.each([
    [["START", "RUNNING"], "running 1"],
    [["START", "COMPLETE", "OTHER"], "succeeded 1"],
    [["COMPLETE", "START"], "succeeded 1"],
    [["START", "ABORT"], "aborted 1"],
    [["START", "FAIL", "COMPLETE"], "failed 1"],
    [["START", "FAIL", "START"], "running 2"],
    [["START", "FAIL", "START", "COMPLETE"], "succeeded 2"],
  ])("that reports %j is %s", async (types, expected) => expect(await outcomeAfter(...types)).toBe(expected));

  test("is the same however its events are ordered and repeated", async () => {
    const { catalog, list } = await healthUnderTest();
    await list(["a", "b", "x", "y"].map((name) => base(name)));
    const input = fc.oneof(
      fc.constantFrom("a", "b", "unseen"),
      fc.boolean().map((success) => asserting("a", { assertion: "unique", success })),
    );
    const event = fc
      .record({
        type: fc.constantFrom("START", "RUNNING", "COMPLETE", "FAIL", "ABORT", undefined),
        run: fc.constantFrom("1", "2", "3"),
        at: fc.integer({ min: 0, max: 4 }).map((minutes) => NOW + minutes * MINUTE),
        inputs: fc.array(input, { maxLength: 2 }),
        outputs: fc.subarray(["x", "y", copying("x", "a"), copying("y", "b", "other")]),
        sql: fc.constantFrom(undefined, "SELECT 1", "SELECT a FROM b"),
      })
      .map(({ type, ...rest }) => reportReaders.lineageEvent(runEvent(type, rest)));
    const names = "join lineage_names on lineage_names.id = name_id";
    const state = () =>
      [
        "select key, first_at, started_at, attempt, outcome, at, details_hash from pipeline_runs",
        `select key, role, table_name from run_tables join pipeline_runs on pipeline_runs.id = run_id ${names}`,
        "select key, at, outcome from tests",
        "select at, outcome from test_results",
        `select target_id, first_seen_at, last_seen_at, sql, table_name, column_use from derivations
         left join derivation_texts as texts on texts.derivation_id = derivations.id
         left join derivation_parents as parents on parents.derivation_id = derivations.id left ${names}`,
      ].map((sql) => rowsOf(catalog, sql).map(String).sort());
    // The names get their ids once, so that the trials can be compared by them.
    await send(
      catalog,
      runEvent("START", { job: "other", run: "0", inputs: ["a", "b", "x", "y", "unseen"] }),
    );
    function stateAfter(events) {
      catalog.db.$client.exec("begin");
      for (const it of events) storeLineageEvent(catalog, it);
      const [stored, position] = [state(), latestChange(catalog)];
      for (const it of events) storeLineageEvent(catalog, it);
      const again = [state(), latestChange(catalog)];
      catalog.db.$client.exec("rollback");
      expect(again).toEqual([stored, position]);
      return stored;
    }
    const orders = fc
      .array(event, { minLength: 2, maxLength: 8 })
      .chain((events) =>
        fc.tuple(
          fc.constant(events),
          fc.shuffledSubarray([...events, ...events], { minLength: 2 * events.length }),
        ),
      );
    fc.assert(
      fc.property(
        orders,
        ([events, shuffled]) => void expect(stateAfter(shuffled)).toEqual(stateAfter(events)),
      ),
      { seed: 7, numRuns: 200 },
    );
  });
});

describe("what an event holds", () => {
  test("reaches the database without literals, messages, passwords or unknown facets", async () => {
    const { catalog } = await healthUnderTest();
    const postgres = { namespace: "postgres://etl:SECRET@db:5432", name: "shop.public.users" };
    await send(
      catalog,
      runEvent("FAIL", {
        sql: "SELECT id FROM a WHERE email = 'SECRET' -- SECRET",
        facets: { errorMessage: { message: "SECRET" }, own: { x: "SECRET" } },
        inputs: [asserting("a", { assertion: "unique", success: false, actual: "SECRET" })],
        outputs: ["b"],
      }),
      runEvent("COMPLETE", {
        run: "2",
        sql: "SELECT 'C:\\', ' AS SECRET, '\\' AS x --'",
        inputs: [postgres],
        outputs: ["c"],
      }),
      runEvent("COMPLETE", {
        run: "3",
        sql: "SELECT 'unclosed SECRET",
        inputs: [{ namespace: "https://x", name: "f?sig=SECRET" }],
        outputs: ["e"],
      }),
    );
    expect(databaseText(catalog)).not.toContain("SECRET");
    expect(rowsOf(catalog, "select sql from derivation_texts").flat().join().trim()).toBe(
      "SELECT id FROM a WHERE email = ?",
    );
  });

  test.each([
    [undefined, `select $$Ann$$, id::text from "users"`, `select ?, id::text from "users"`],
    [undefined, `select id from users where name = "Ann"`, "select id from users where name = ?"],
    ["postgres", String.raw`select "Name", 'C:\', 'Ann' from users`, `select "Name", ?, ? from users`],
    ["snowflake", String.raw`select 'a\', Ann, \'' from users // Ann`, "select ? from users"],
  ])("loses the literals of its SQL in the dialect %s: %s", (dialect, query, stored) => {
    const users = { namespace: "postgres://db:5432", name: "shop.public.users" };
    const event = runEvent("COMPLETE", { inputs: [users] });
    event.job.facets.sql = { query, dialect };
    expect(readLineageEvent(event).sql).toBe(stored);
  });

  test("may have facets of any shape", async () => {
    const { catalog } = await healthUnderTest();
    const odd = named("b", { facets: { columnLineage: 3, symlinks: [] }, inputFacets: null });
    const inputs = [asserting("a", { success: "yes" }, { assertion: "unique", success: true, column: null })];
    await send(
      catalog,
      runEvent("NEW_TYPE", { facets: { parent: "x", airflow: {} }, inputs, outputs: [odd] }),
    );
    expect([storedEdges(catalog), storedTests(catalog)]).toEqual([["p.d.a > p.d.b"], ["a unique passed"]]);
  });
});

describe("a bad event", () => {
  const many = (prefix) => Array.from({ length: 150 }, (_, index) => `${prefix}${index}`);
  const BAD = [
    [{}, /eventTime is required/],
    [[], /lineage\/batch/],
    [{ ...runEvent("START"), eventTime: "yesterday" }, /eventTime must be a time/],
    [{ eventTime: iso(NOW), run: { runId: "1" } }, /needs a job/],
    [runEvent("START", { inputs: [{ name: "a" }] }), /inputs\[0\].namespace is required/],
    [runEvent("START", { at: NOW + 2 * DAY }), /in the future/],
    [runEvent("COMPLETE", { inputs: many("a"), outputs: many("b") }), /at most 20,000/],
  ];
  test("is refused with its cause, alone or in a batch, and leaves nothing", async () => {
    const { catalog } = await healthUnderTest();
    for (const [event, cause] of BAD) await expect(send(catalog, event)).rejects.toThrow(cause);
    const batch = [...BAD.map(([event]) => event), runEvent("START", { job: "good", run: "g" })];
    expect(await receiveEvents(asSeenBy(catalog, ADMINISTRATOR), reportReaders, batch)).toEqual(
      BAD.map(([, cause], index) => ({ index, reason: expect.stringMatching(cause) })),
    );
    expect([storedRuns(catalog), storedEdges(catalog)]).toEqual([["good running"], []]);
  });

  test("includes any from a viewer", async () => {
    const { catalog } = await healthUnderTest();
    await expect(
      receiveEvent(asSeenBy(catalog, callerWith("viewer")), reportReaders, runEvent("START")),
    ).rejects.toThrow(/Only stewards/);
  });
});

test("an event whose only lineage is the unread facet is refused", async () => {
  const { catalog } = await healthUnderTest();
  const inputs = [named("a", { type: "DATASET" })];
  const entries = [named("b", { type: "DATASET", inputs })];
  const job = { namespace: "airflow", name: "load", facets: { lineage: { entries } } };
  const dataset = named("b", { facets: { lineage: { inputs } } });
  for (const event of [{ job }, { dataset }])
    await expect(send(catalog, { eventTime: iso(NOW), ...event })).rejects.toThrow("lineage facet");
  await send(catalog, { eventTime: iso(NOW), job, inputs, outputs: [named("b")] });
  expect(storedEdges(catalog)).toEqual(["p.d.a > p.d.b"]);
});
