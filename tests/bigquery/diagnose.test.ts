import { expect, test } from "vitest";
import { status } from "#tests/support/fake-bigquery/faults.ts";
import { configured, fakeWith, liveSource, smallWarehouse } from "./support.ts";

async function diagnosisOf(prepare, settings = {}) {
  const fake = await fakeWith(smallWarehouse());
  await prepare(fake);
  return (await configured(liveSource(fake, { projects: ["acme"], ...settings })).open()).diagnose();
}

test("with every role, each check passes in each region", async () => {
  const found = await diagnosisOf(() => {});
  expect(found.map(({ outcome, subject }) => `${outcome} ${subject}`)).toEqual([
    "ok Credentials",
    "ok Metadata of acme",
    "ok Queries for acme",
    "ok Change detection for acme in europe-west1",
    "ok Job log of acme in europe-west1",
    "ok Change detection for acme in US",
    "ok Job log of acme in US",
  ]);
});

const refuse = (method) => (fake) => fake.inject(status(403, "accessDenied"), { method });
const without = (role) => (fake) => fake.missingRoles.add(role);
const forbidAll = (fake) =>
  Object.assign(fake, { forbidden: new Set(["acme.shop", "acme.hr", "acme.europe"]) });

test.each([
  ["failed", "roles/bigquery.metadataViewer", refuse("datasets.list")],
  ["failed", "roles/bigquery.metadataViewer", refuse("tables.list")],
  ["failed", "roles/bigquery.metadataViewer", refuse("tables.get")],
  ["failed", "roles/bigquery.metadataViewer", forbidAll],
  ["warning", "roles/bigquery.metadataViewer on the whole of acme", without("metadataViewer")],
  ["warning", "roles/bigquery.jobUser on payer", without("jobUser")],
  ["warning", "roles/bigquery.resourceViewer on acme", without("resourceViewer")],
  ["warning", "enable_info_schema_storage", (fake) => Object.assign(fake, { tableStorage: "off" })],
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
