import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { answerLine } from "#cli/sql-lineage/answer.ts";
import { canInstallServers } from "#tests/search/servers.ts";
import { hasTestData, testData } from "#tests/support/test-data.ts";
import { installTool } from "#tests/support/tools.ts";

/** Where the two differ, and why. */
const SETTLED = {
  "ad-reporting-postgres-v7 facebook_ads__url_tags":
    "key, value and type come from url_tags. sqlglot loses them in LATERAL json_array_elements.",
  "dbt-docs-snowflake-v9 holiday_orders": "A Python model, which neither reads.",
  "fusion-duckdb-v12 metricflow_time_spine": "Its rows come from range(), which sqlglot lists as a table.",
  "pagila-postgres-v11 monthly_billing_with_cust":
    'sqlglot lowers the names of a schema that it is given, and then misses "BillingMonth".',
};

function requestsOf(project) {
  const read = (file) => {
    const path = testData("dbt", project, `${file}.json.gz`);
    return existsSync(path) ? JSON.parse(gunzipSync(readFileSync(path))) : {};
  };
  const [manifest, catalog] = [read("manifest"), read("catalog")];
  const tables = Object.values({ ...catalog.nodes, ...catalog.sources });
  // A nested field is also in its parent's type.
  const fieldsOf = ({ columns }) =>
    Object.values(columns)
      .filter(({ name }) => !name.includes("."))
      .sort((a, b) => a.index - b.index)
      .map(({ name, type }) => ({ name, type }));
  return Object.values(manifest.nodes).flatMap((node) => {
    const sql = node.compiled_code ?? node.compiled_sql;
    if (!sql || !["model", "snapshot"].includes(node.resource_type)) return [];
    const schemas = tables
      .filter(({ metadata }) => sql.toLowerCase().includes(metadata.name.toLowerCase()))
      .map((table) => [
        `${table.metadata.database}.${table.metadata.schema}.${table.metadata.name}`,
        fieldsOf(table),
      ]);
    const dialect = manifest.metadata.adapter_type;
    return {
      id: `${project} ${node.name}`,
      sql,
      dialect,
      defaultProject: node.database,
      schemas: Object.fromEntries(schemas),
    };
  });
}

/** sqlglot quotes names as it found them. */
const comparable = ({ columns = {}, error }) =>
  error
    ? undefined
    : Object.entries(columns)
        .map(([name, sources]) =>
          `${name} < ${sources.map((it) => it.replace(/["`]/g, "").toLowerCase()).sort()}`.toLowerCase(),
        )
        .sort()
        .join("\n");

test.skipIf(!hasTestData || !canInstallServers)(
  "public dbt models have the sources that sqlglot finds",
  () => {
    const bin = installTool("sqlglot", { conda: ["python=3.12", "pip"], pip: ["sqlglot==30.35.0"] });
    const lines = readdirSync(testData("dbt"))
      .flatMap(requestsOf)
      .map((request) => JSON.stringify(request));
    const script = join(import.meta.dirname, "../bench/sqlglot-lineage.py");
    const output = execFileSync(join(bin, "python"), [script], {
      input: lines.join("\n"),
      maxBuffer: 2 ** 28,
    });
    const theirs = String(output)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const differing = lines.flatMap((line, index) => {
      const ours = answerLine(line, index + 1, {});
      return comparable(ours) !== undefined && comparable(ours) === comparable(theirs[index]) ? [] : ours.id;
    });
    expect(lines.length).toBeGreaterThan(300);
    expect(differing).toEqual(Object.keys(SETTLED));
  },
);
