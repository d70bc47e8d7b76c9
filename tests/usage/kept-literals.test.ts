import { expect, test } from "vitest";
import { asSeenBy } from "#catalog/access";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { usageSettings } from "#catalog/model/settings/usage.ts";
import { readEdgeEvidence } from "#catalog/presenters";
import { jobCleaner } from "#crawler/jobs/clean-job.ts";
import { ago, job, usageUnderTest } from "./support.ts";

const ETL = "etl@acme.iam.gserviceaccount.com";
const textWith = (note) => `INSERT mart.sales (id) SELECT id FROM shop.orders WHERE note = ${note}`;
const insert = (user_email, note, days, more = {}) =>
  job(`${textWith(`'${note}'`)} -- a remark`, {
    user_email,
    statement_type: "INSERT",
    creation_time: ago(days),
    reads: ["shop.orders"],
    into: "mart.sales",
    ...more,
  });

function shown({ catalog, idOf }) {
  const edge = { from: idOf("shop.orders"), to: idOf("mart.sales") };
  return readEdgeEvidence(asSeenBy(catalog, ADMINISTRATOR), edge).accounts.map(({ sql }) => sql);
}

test("lineage shows the literals of a named account's latest run, and nobody else's", async () => {
  const usage = await usageUnderTest({ usage: { keepLiteralsFor: [ETL.toUpperCase()] } });
  await usage.crawlLog([
    insert("ana@example.com", "zqx-personal", 5),
    insert(ETL, "zqx-earlier", 4),
    insert(ETL, "Firefox Desktop", 2),
    insert(ETL, "zqx-earlier", 3),
    insert(ETL, "zqx-failed", 1, { error_result: { reason: "invalidQuery" } }),
  ]);
  expect(shown(usage)).toEqual([textWith("'Firefox Desktop'")]);
  expect(usage.catalog.db.$client.serialize().toString("latin1")).not.toMatch(
    /zqx-(personal|failed)|a remark/,
  );
  expect(usage.counts()["shop.orders"]).toBe(5);
});

test("someone else's run of the same query has no literals", async () => {
  const usage = await usageUnderTest({ usage: { keepLiteralsFor: [ETL] } });
  await usage.crawlLog([insert(ETL, "Firefox Desktop", 2), insert("ana@example.com", "personal", 1)]);
  expect(shown(usage)).toEqual([textWith("?")]);
});

test("the next crawl follows a change of the setting, either way", async () => {
  const usage = await usageUnderTest();
  await usage.crawlLog([insert(ETL, "Fenix", 1)]);
  expect(shown(usage)).toEqual([textWith("?")]);
  usage.catalog.settings.usage.keepLiteralsFor = [ETL];
  await usage.recrawl();
  expect(shown(usage)).toEqual([textWith("'Fenix'")]);
  // The job has left the log, so it is not read again.
  usage.catalog.settings.usage.keepLiteralsFor = [];
  await usage.crawlLog([], { coverage: [] });
  expect(shown(usage)).toEqual([textWith("?")]);
});

test("an export keeps the literals of the named accounts only", () => {
  const clean = jobCleaner([], usageSettings.parse({ keepLiteralsFor: [ETL] }));
  const sqlOf = (account, outcome = "done") =>
    clean({ account, outcome, labels: {}, reads: [], sql: `${textWith("'Fenix'")} -- a remark` }).sql;
  expect([sqlOf(ETL), sqlOf("ana@example.com"), sqlOf(ETL, "failed")]).toEqual([
    textWith("'Fenix'"),
    textWith("?"),
    undefined,
  ]);
});
