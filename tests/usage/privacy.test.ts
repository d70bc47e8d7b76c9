import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { job, usageUnderTest } from "./support.ts";

// Every secret holds one of these, and nothing else does.
const WORD = "zqxsecret";
const NUMBER = "98765432";

const text = fc
  .tuple(
    fc.constantFrom("", "ana@", "-- ", "/* ", "*/ ", "é ", "`", "; FROM "),
    fc.constantFrom("", ".b", " x", "#"),
  )
  .map(([before, after]) => before + WORD + after);
const string = fc
  .tuple(fc.constantFrom("'", '"', "'''", '"""'), fc.constantFrom("", "r", "b", "RB"), text)
  .map(([quote, prefix, content]) => prefix + quote + content + quote);
const literal = fc.oneof(
  string,
  text.map((content) => `'it\\'s ${content}'`),
  text.map((content) => `JSON '{"name": "${content}"}'`),
  fc.constantFrom(NUMBER, `-${NUMBER}`, `${NUMBER}.5e1`, `.${NUMBER}`, `0x${NUMBER}`, `NUMERIC '${NUMBER}'`),
);
const comment = fc.constantFrom(
  "",
  `-- ${WORD}\n`,
  `# ${WORD}\n`,
  `/* ${WORD} */`,
  `/* {"app": "dbt", "target_name": "${WORD}", "node_id": "test.shop.accepted_values_${WORD}"} */`,
  `/* { "tableau-query-origins": { "workbook-luid": "${WORD}", "user-luid": "${WORD}" } } */`,
  `-- Looker Query Context '{"user_id": ${NUMBER}}'\n`,
);

const STATEMENTS = [
  (a, b, note) => `SELECT ${a} AS x, ${note} id FROM shop.orders WHERE note IN (${a}, ${b})`,
  (a, b) => `SELECT STRUCT(${a}, ${b} AS y), [${a}] FROM shop.open_orders JOIN shop.customers USING (id)`,
  (a, b) => `INSERT mart.sales (id, total) VALUES (${a}, ${b})`,
  (a, b) => `UPDATE mart.sales SET total = ${a} WHERE id = ${b}`,
  (a, b) =>
    `MERGE mart.sales s USING shop.orders o ON o.note = ${a} WHEN NOT MATCHED THEN INSERT (id) VALUES (${b})`,
  (a, b) => `CREATE TABLE mart.sales OPTIONS (description = ${a}) AS SELECT ${b} AS id FROM shop.orders`,
  (a) =>
    `CREATE TABLE mart.sales AS SELECT * FROM shop.orders PIVOT (SUM(total) FOR note IN ('${WORD}', ${a}))`,
  () =>
    `SELECT * FROM (SELECT * FROM shop.orders PIVOT (SUM(total) FOR note IN ('${WORD}'))) JOIN shop.customers USING (id)`,
  (a) =>
    `CREATE TABLE mart.sales AS SELECT JSON_VALUE(note, ${a}) AS id, note['${WORD}'] AS total FROM shop.orders`,
  (a, b) =>
    `DECLARE x DEFAULT ${a}; CREATE TEMP TABLE t AS SELECT ${b} AS id FROM shop.orders; INSERT mart.sales (id) SELECT id FROM t`,
  (a) =>
    `EXECUTE IMMEDIATE "INSERT mart.sales (id) SELECT id FROM shop.orders WHERE note = '${WORD}' AND id = ?" USING ${a}`,
  (a) => `EXPORT DATA OPTIONS (uri = ${a}) AS SELECT id FROM shop.orders LIMIT ${NUMBER}`,
  (a) => `CREATE TEMP FUNCTION f() RETURNS STRING LANGUAGE js AS ${a}; SELECT f() FROM shop.orders`,
  (a) => `CALL shop.forget(${a})`,
  (a) =>
    `SELECT * FROM EXTERNAL_QUERY('us.db', ${a}) JOIN \`shop.ord*\` USING (id) WHERE _TABLE_SUFFIX = '${NUMBER}'`,
  (a) => `#legacySQL\nSELECT id FROM [acme:shop.orders] WHERE note = ${a} // ${WORD}`,
];

/** What people really send by mistake. BigQuery refuses these, and logs them all the same. */
const MISTAKES = [
  (sql) => sql.replace(/['"]/, ""),
  (sql) => sql.replaceAll(/['"]/g, ""),
  (sql) => sql.replaceAll(/['"]/g, "`"),
  (sql) => sql.replaceAll("'", "’"),
  (sql) => sql.slice(0, sql.lastIndexOf(WORD) + WORD.length),
];

const anyJob = fc
  .record({
    statement: fc.constantFrom(...STATEMENTS),
    literals: fc.tuple(literal, literal),
    comments: fc.tuple(comment, comment, comment),
    mistake: fc.option(fc.constantFrom(...MISTAKES), { freq: 2 }),
    cache_hit: fc.boolean(),
  })
  .map(({ statement, literals: [a, b], comments: [first, middle, last], mistake, cache_hit }) => {
    const sql = `${first}${statement(a, b, middle)}\n${last}`;
    return job(mistake ? mistake(sql) : sql, {
      cache_hit,
      job_id: `${WORD}_${sql.length}_${a}`,
      labels: { customer: WORD, [WORD]: "x", "airflow-task": WORD, looker_studio_report_id: WORD },
      error_result: mistake && { reason: "invalidQuery", message: `Unrecognized name: ${WORD}` },
    });
  });

test.each([1, 2, 3])("no literal, comment or free label reaches the data folder (seed %i)", async (seed) => {
  const usage = await usageUnderTest();
  const run = await usage.crawlLog(fc.sample(anyJob, { seed, numRuns: 1500 }));
  expect(run.outcome).toBe("complete");

  const { dataFolder } = usage.catalog;
  const stored = readdirSync(dataFolder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
    .join("");
  expect(stored).toContain("UPDATE mart.sales SET total = ? WHERE id = ?");
  expect(stored.match(new RegExp(`.{0,80}(${WORD}|${NUMBER}).{0,20}`, "i"))?.[0]).toBeUndefined();
});
