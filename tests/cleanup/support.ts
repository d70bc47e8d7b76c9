import { asSeenBy, resolveAsset } from "#catalog/access";
import { caseOf, currentVerdictOf, decide, decisionInput } from "#catalog/cleanup";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { callerWith } from "#tests/support/callers.ts";
import { tableResource } from "#tests/support/helios.ts";
import { ago, covering, job, select, usageUnderTest } from "#tests/usage/support.ts";

export const steward = callerWith("steward");
export const ETL = "etl@acme.iam.gserviceaccount.com";

const time = (days) => String(Date.parse(ago(days)));

/** A table in `acme.shop` that was made, and last changed, long ago. */
export const old = (name, facts = {}) =>
  tableResource(name.includes(".") ? name : `acme.shop.${name}`, ["id"], {
    creationTime: time(800),
    lastModifiedTime: time(700),
    ...facts,
  });
export const created = (days) => ({ creationTime: time(days), lastModifiedTime: time(days) });
export const oldView = (name, from) =>
  old(name, { type: "VIEW", view: { query: `SELECT id FROM acme.shop.${from}`, useLegacySql: false } });

export const read = (name, days, columns = {}) =>
  select(`acme.shop.${name}`, { creation_time: ago(days), ...columns });

export function build(target, from, days, columns = {}) {
  const into = target.includes(".") ? target : `acme.shop.${target}`;
  return job(`CREATE OR REPLACE TABLE ${into} AS SELECT id FROM acme.shop.${from}`, {
    reads: [`acme.shop.${from}`],
    into,
    statement_type: "CREATE_TABLE_AS_SELECT",
    user_email: ETL,
    creation_time: ago(days),
    ...columns,
  });
}

/** The coverage of an audit log that was shown to work. */
export const audited = (from = ago(40), to = ago(0, 12)) => [
  { log: "audit", project: "acme", location: "*", from, to, proven: true },
];

/** A catalog with 25 months of log, and one busy table so that the project has a reader. */
export async function cleanupUnderTest(tables, jobs = [], { settings = {}, ...options } = {}) {
  const helios = await usageUnderTest(settings);
  const { catalog } = helios;
  const idOf = (name) => resolveAsset(asSeenBy(catalog, ADMINISTRATOR), name).id;
  const crawlWith = (tables, jobs, more = {}) =>
    helios.crawlLog([read("busy", 1), ...jobs], {
      tables: [old("busy"), ...tables],
      coverage: [...covering(ago(760, 0)), ...audited()],
      ...options,
      ...more,
    });
  await crawlWith(tables, jobs);
  return {
    catalog,
    crawlWith,
    folder: helios.folder,
    crawlSources: helios.crawlSources,
    standing: (name) => currentVerdictOf(catalog, idOf(name)),
    verdicts: (...names) => names.map((name) => currentVerdictOf(catalog, idOf(name)).verdict),
    caseOf: (name) => caseOf(catalog, idOf(name)),
    decide(decision, names, { by = steward, ...rest } = {}) {
      const assets = [names].flat().map((name) => ({ name, revision: caseOf(catalog, idOf(name)).revision }));
      return decide(asSeenBy(catalog, by), decisionInput.parse({ decision, assets, ...rest }));
    },
    inboxOf: (person) =>
      catalog.db.$client
        .prepare("select message from inbox where recipient = ?")
        .pluck()
        .all(person)
        .map((text) => JSON.parse(text)),
  };
}
