import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const COLUMNS = 20;
const MACROS = 2_000;

const metadata = (schema) => ({
  dbt_schema_version: `https://schemas.getdbt.com/dbt/${schema}.json`,
  dbt_version: "1.9.4",
  generated_at: "2026-11-20T06:00:00.000000Z",
  adapter_type: "bigquery",
  project_name: "shop",
});

const columnNames = Array.from({ length: COLUMNS }, (_, at) => (at === 0 ? "id" : `field_${at}`));
const byId = (entries) => Object.fromEntries(entries.map((entry) => [entry.unique_id, entry]));
const relationOf = ({ schema, name }) => `\`acme\`.\`${schema}\`.\`${name}\``;

function node(resource_type, schema, name, parents, fields) {
  return {
    unique_id: `${resource_type}.shop.${resource_type === "source" ? `${schema}.` : ""}${name}`,
    resource_type,
    package_name: "shop",
    database: "acme",
    schema,
    name,
    original_file_path: `models/${schema}/${name}.sql`,
    description: `What the shop knows about ${name}, one row for each id.`,
    meta: { owner: `team-${name.length % 7}@example.com` },
    tags: [schema],
    config: { enabled: true },
    depends_on: { nodes: parents.map(({ unique_id }) => unique_id) },
    columns: {},
    ...fields,
  };
}

const documented = (table) =>
  Object.fromEntries(
    columnNames.map((name) => [name, { name, description: `The ${name} of ${table}.`, meta: {}, tags: [] }]),
  );

function modelOver(left, right, at) {
  const selected = columnNames.map((name, position) =>
    position % 4 === 3 ? `coalesce(a.${name}, b.${name}) as ${name}` : `${position % 2 ? "b" : "a"}.${name}`,
  );
  const sql = (spell) =>
    `with a as (select * from ${spell(left)}),\nb as (select * from ${spell(right)})\nselect ${selected.join(",\n  ")}\nfrom a left join b on a.id = b.id`;
  const name = `model_${at}_of_sales`;
  return node("model", `mart_${at % 25}`, name, [left, right], {
    alias: name,
    language: "sql",
    config: { enabled: true, materialized: at % 3 ? "table" : "view" },
    columns: documented(name),
    raw_code: sql((parent) => `{{ ref('${parent.name}') }}`),
    compiled_code: sql(relationOf),
  });
}

const testOf = (model, type) =>
  node("test", "audit", `${type}_${model.name}_id`, [model], {
    attached_node: model.unique_id,
    column_name: "id",
    test_metadata: { name: type, kwargs: { column_name: "id" } },
  });

const catalogEntry = ({ unique_id, schema, name }) => ({
  unique_id,
  metadata: { type: "table", database: "acme", schema, name, comment: null },
  columns: Object.fromEntries(
    columnNames.map((name, index) => [name, { name, index, type: "STRING", comment: null }]),
  ),
  stats: {},
});

/** A BigQuery project of documented, tested models that each join two earlier ones. Returns the manifest's size. */
export function writeProject(folder, modelCount) {
  const sources = Array.from({ length: modelCount / 5 }, (_, at) => {
    const name = `source_${at}_of_sales`;
    return node("source", "raw", name, [], {
      source_name: "raw",
      identifier: name,
      columns: documented(name),
    });
  });
  const tables = [...sources];
  for (let at = 0; at < modelCount; at++)
    tables.push(modelOver(tables[at], tables[(at * 7 + 1) % tables.length], at));
  const models = tables.slice(sources.length);
  const tests = models.flatMap((model) => ["unique", "not_null"].map((type) => testOf(model, type)));
  const macros = Array.from({ length: MACROS }, (_, at) => ({
    unique_id: `macro.shop.m${at}`,
    macro_sql: "{{ x }}\n".repeat(150),
  }));

  const manifest = JSON.stringify({
    metadata: metadata("manifest/v12"),
    nodes: byId([...models, ...tests]),
    sources: byId(sources),
    macros: byId(macros),
  });
  const catalog = {
    metadata: metadata("catalog/v1"),
    nodes: byId(models.map(catalogEntry)),
    sources: byId(sources.map(catalogEntry)),
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "manifest.json"), manifest);
  writeFileSync(join(folder, "catalog.json"), JSON.stringify(catalog));
  return manifest.length;
}
