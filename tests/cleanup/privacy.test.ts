import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { listCandidates, listQuestions, queueFilter, readRemovals } from "#catalog/cleanup";
import { readEvidence } from "#catalog/cleanup/evidence.ts";
import { ADMINISTRATOR, GUEST } from "#catalog/model/caller.ts";
import { readInbox } from "#catalog/notifications";
import { describeAsset } from "#catalog/presenters";
import { datasetResource } from "#tests/bigquery/support.ts";
import { callerWith } from "#tests/support/callers.ts";
import { build, cleanupUnderTest, old, read, steward } from "./support.ts";

const restricting = (name) => ({ access: { restricted: [{ datasets: [name], upcoming: true }] } });
const shownTo = (catalog, caller) =>
  JSON.stringify([
    describeAsset(asSeenBy(catalog, caller), "report"),
    readEvidence(asSeenBy(catalog, caller), "report"),
    readRemovals(asSeenBy(catalog, caller)),
  ]);

test("a person who writes a table is named only to those who may know its readers", async () => {
  const jobs = [build("report", "busy", 1, { user_email: "writer@example.com" })];
  const { catalog, decide } = await cleanupUnderTest([old("report")], jobs);
  await decide("drop", "report");
  for (const caller of [GUEST, callerWith("viewer")]) {
    expect(shownTo(catalog, caller)).not.toContain("writer@");
    expect(readRemovals(asSeenBy(catalog, caller)).pending.items[0].blockers).toContain(
      "It is still written. Switch off a person's job.",
    );
  }
  expect(
    shownTo(catalog, steward).match(/suggestedOwner":\{"name":"writer@|Switch off writer@/g),
  ).toHaveLength(2);
});

test("past readers who are asked about a table do not learn of each other", async () => {
  const jobs = ["bo", "cy"].map((name) => read("report", 200, { user_email: `${name}@example.com` }));
  const { catalog, decide } = await cleanupUnderTest([old("report")], jobs);
  await decide("ask", "report");
  expect(listQuestions(asSeenBy(catalog, callerWith({ email: "bo@example.com" })))[0].asked).toEqual([
    "bo@example.com",
  ]);
  expect(listQuestions(asSeenBy(catalog, steward))[0].asked).toHaveLength(2);
});

test("neither a job's name nor an authorized view gives a restricted name away", async () => {
  const view = { projectId: "other", datasetId: "payroll", tableId: "slips" };
  const { catalog, decide } = await cleanupUnderTest(
    [old("report")],
    [build("report", "busy", 1, { labels: { "airflow-dag": "payroll_export" } })],
    { settings: restricting("payroll"), datasets: [datasetResource("acme.shop", { access: [{ view }] })] },
  );
  await decide("drop", "report");
  expect(shownTo(catalog, ADMINISTRATOR)).toMatch(/payroll_export.*other\.payroll/);
  expect(shownTo(catalog, steward)).not.toContain("payroll");
  expect(readRemovals(asSeenBy(catalog, steward)).pending.items[0].blockers.join()).toContain(
    "a restricted dataset",
  );
});

test("a drop whose reason names restricted data is still announced with its date", async () => {
  const bo = callerWith({ email: "bo@example.com" });
  const jobs = [read("report", 200, { user_email: bo.id })];
  const { catalog, decide } = await cleanupUnderTest([old("report")], jobs, {
    settings: restricting("mart_finance"),
  });
  await decide("drop", "report", { by: ADMINISTRATOR, reason: "It moved to mart_finance." });
  const [{ items }] = readInbox(asSeenBy(catalog, bo), { limit: 1 }).items;
  expect(items[0].text).toMatch(/^On or after \d{4}-\d\d-\d\d\. The details name restricted data\.$/);
  expect(shownTo(catalog, bo)).not.toContain("mart_finance");
});

test("a hidden table that is kept protects what it is built from, also in an outsider's queue", async () => {
  const { catalog, decide } = await cleanupUnderTest(
    [old("base"), old("acme.payroll.slips"), old("dead")],
    [build("acme.payroll.slips", "base", 1)],
    { settings: restricting("payroll") },
  );
  const queue = () =>
    listCandidates(asSeenBy(catalog, steward), queueFilter.parse({})).items.map(({ shortName }) => shortName);
  expect(queue().sort()).toEqual(["base", "dead"]);
  await decide("keep", "slips", { by: ADMINISTRATOR, reason: "Needed for the audit." });
  expect(queue()).toEqual(["dead"]);
  await expect(decide("drop", "base")).rejects.toThrow("is not a candidate");
});
