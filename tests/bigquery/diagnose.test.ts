import { expect, test } from "vitest";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { ApiError } from "#tests/support/fake-bigquery/errors.ts";
import { status } from "#tests/support/fake-bigquery/faults.ts";
import { projectWith, runHelios, tableResource } from "#tests/support/helios.ts";
import { select } from "#tests/usage/support.ts";
import {
  catalogUnderTest,
  configured,
  datasetResource,
  fakeWith,
  liveSource,
  smallWarehouse,
} from "./support.ts";

const GIB = 2 ** 30;

/** An audit log that can be read, and a read at each end of its four weeks. */
const audited = () => ({
  loggingRole: "privateLogViewer",
  jobRows: [29, 0.1].flatMap((days) =>
    ["acme.shop.orders", "other.misc.notes"].map((name) =>
      select(name, { creation_time: new Date(Date.now() - days * DAY).toISOString() }),
    ),
  ),
});

async function diagnosisOf(prepare, settings = {}) {
  const fake = await fakeWith(smallWarehouse(), audited());
  await prepare(fake);
  return (
    await configured(liveSource(fake, { projects: ["acme"], jobLog: {}, ...settings })).open()
  ).diagnose();
}

test("with every role, each check passes in each region", async () => {
  const found = await diagnosisOf(() => {});
  expect(found.map(({ outcome, subject }) => `${outcome} ${subject}`)).toEqual([
    "ok Credentials",
    "ok Metadata of acme",
    "ok Queries for acme",
    "ok Change detection for acme in europe-west1",
    "ok Replicas of acme in europe-west1",
    "ok Change detection for acme in US",
    "ok Replicas of acme in US",
    "ok Job log of acme in europe-west1",
    "ok The organization's job log in europe-west1",
    "ok Job log of acme in US",
    "ok The organization's job log in US",
    "ok Audit log",
    "ok First crawl",
  ]);
});

const refuse = (method) => (fake) => fake.inject(status(403, "accessDenied"), { method });
const without = (role) => (fake) => fake.missingRoles.add(role);
const failLogQueries = (error) => (fake) => Object.assign(fake, { logLimit: { jobs: -1, error } });
const keepAuditLogFor = (days) => (fake) => {
  fake.auditKeeps = (row) => Date.parse(row.creation_time) > Date.now() - days * DAY;
};
const forbidAll = (fake) =>
  Object.assign(fake, { forbidden: new Set(["acme.shop", "acme.hr", "acme.europe"]) });

test.each([
  ["failed", "roles/bigquery.metadataViewer", refuse("datasets.list")],
  ["failed", "roles/bigquery.metadataViewer", refuse("tables.list")],
  ["failed", "roles/bigquery.metadataViewer", refuse("tables.get")],
  ["failed", "roles/bigquery.metadataViewer", forbidAll],
  ["warning", "roles/bigquery.metadataViewer on the whole of acme", without("metadataViewer")],
  ["warning", "roles/bigquery.dataViewer", without("dataViewer")],
  ["warning", "timed out", failLogQueries(new ApiError(499, "stopped", "Job timed out after 600 sec"))],
  [
    "warning",
    "Resources exceeded",
    failLogQueries(new ApiError(400, "resourcesExceeded", "Resources exceeded")),
  ],
  ["warning", "roles/bigquery.jobUser on payer", without("jobUser")],
  ["warning", "roles/bigquery.resourceViewer on acme", without("resourceViewer")],
  ["warning", "enable_info_schema_storage", (fake) => Object.assign(fake, { tableStorage: "off" })],
  ["warning", "roles/logging.privateLogViewer", (fake) => Object.assign(fake, { loggingRole: undefined })],
  ["warning", "roles/logging.privateLogViewer", (fake) => Object.assign(fake, { loggingRole: "viewer" })],
  ["warning", "keeps these entries for 30 days", keepAuditLogFor(7)],
  ["failed", "401", (fake) => fake.inject(status(401))],
  ["failed", "Not found: Project acme", (fake) => fake.warehouse.projects.delete("acme")],
])("%s: %s (%#)", async (outcome, words, prepare) => {
  const faults = (await diagnosisOf(prepare, { billingProject: "payer" })).filter(
    (check) => check.outcome !== "ok",
  );
  expect(faults).not.toEqual([]);
  for (const fault of faults)
    expect(fault).toMatchObject({ outcome, message: expect.stringContaining(words) });
});

test("patterns that leave nothing are pointed out", async () => {
  const found = await diagnosisOf(() => {}, { include: ["shpo"] });
  expect(found[1]).toMatchObject({ outcome: "warning", message: expect.stringContaining("patterns") });
});

const warningsIn = (found) => found.filter(({ outcome }) => outcome !== "ok");

test("every project's log is tried in every region of the source, however late a dataset is listed", async () => {
  const tables = Array.from({ length: 30 }, (_, index) => tableResource(`acme.d${index}.t`));
  const found = await diagnosisOf(
    (fake) => {
      fake.warehouse.put(...tables, datasetResource("acme.last", { location: "asia-east1" }));
      fake.missingRoles.add("resourceViewer other").add("resourceViewer bi");
    },
    { projects: ["acme", "other"], jobLog: { projects: ["bi"] } },
  );
  expect(warningsIn(found).map(({ subject }) => subject)).toEqual(
    ["other", "bi"].flatMap((id) =>
      ["europe-west1", "US", "asia-east1"].map((place) => `Job log of ${id} in ${place}`),
    ),
  );
  expect(found.at(-1).message).toContain("38 tables");
});

test("the organization's log is missed where it was asked for, and no log is tried that is switched off", async () => {
  const [missed] = warningsIn(await diagnosisOf(() => {}, { jobLog: { organization: true } }));
  expect(missed.message).toContain("resourceViewer on the organization");
  expect(warningsIn(await diagnosisOf(without("resourceViewer"), { jobLog: { enabled: false } }))).toEqual(
    [],
  );
});

/** One table and a few jobs, and a source that reads only its project's log. */
async function warehouseWith(options) {
  const fake = await fakeWith([tableResource("acme.shop.orders")], { ...audited(), ...options });
  fake.jobRows.push(
    select("acme.shop.orders", { creation_time: new Date(Date.now() - 177 * DAY).toISOString() }),
  );
  const source = (settings = {}) => liveSource(fake, { jobLog: { organization: false }, ...settings });
  return {
    fake,
    source,
    diagnose: async (settings) => (await configured(source(settings)).open()).diagnose(),
  };
}

test("a day above the cap is named, with the cap that will do", async () => {
  const large = dayOf(Date.now() - 100 * DAY);
  const { diagnose } = await warehouseWith({ logBytesPerDay: (day) => (day === large ? 11 * GIB : 0) });
  expect(warningsIn(await diagnose())).toMatchObject([
    { message: expect.stringMatching(`read ${large}:.* Raise maxBytesBilled to ${11 * GIB} `) },
  ]);
  expect(warningsIn(await diagnose({ maxBytesBilled: 11 * GIB }))).toEqual([]);
});

test("the forecast bounds what the crawls then take, and costs little itself", async () => {
  const { fake, source, diagnose } = await warehouseWith({ logBytesPerDay: GIB / 4 });
  const [first, whole] = (await diagnose()).slice(-2);
  const bills = [...fake.jobs.values()].map(({ resource }) =>
    Number(resource.statistics.query.totalBytesBilled),
  );
  expect(bills.reduce((sum, bytes) => sum + bytes)).toBeLessThan(GIB / 2);

  const { catalog, crawl } = await catalogUnderTest();
  catalog.now = Date.now;
  const runs = [await crawl(source())];
  while (runs.at(-1).problems.length > 0 && runs.length < 10) runs.push(await crawl(source()));
  expect([runs.length, whole.message]).toEqual([3, expect.stringContaining("up to 5 crawls")]);
  expect(runs[0].bytesBilled / first.bytesBilled).toSatisfy((share) => share > 0.5 && share <= 1);
  expect(runs.reduce((sum, run) => sum + run.bytesBilled, 0) / whole.bytesBilled).toBeCloseTo(1, 1);
});

test("the command gives the cost at the configured price", async () => {
  const { source } = await warehouseWith({ logBytesPerDay: 4 * GIB });
  const cleanup = { prices: { currency: "EUR", perTiBScanned: 10 } };
  const cwd = projectWith({ sources: [{ name: "warehouse", ...source() }], cleanup });
  const { stdout } = await runHelios(["doctor"], { cwd });
  expect(stdout).toMatch(/Whole history: .* 765 GiB. On demand, that is €7.47/);
});
