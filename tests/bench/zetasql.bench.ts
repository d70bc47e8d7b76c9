// How often Helios and ZetaSQL agree on the columns that a real warehouse's views and pipeline queries reference.
// HELIOS_BENCH_EXPORT names a `bigquery-export`, such as the one that the test data's company-warehouse/ makes.
import { createReadStream, existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { createGunzip } from "node:zlib";
import { groupBy } from "#catalog/util/group-by.ts";
import { compareReferences } from "#tests/interop/referenced-columns.ts";
import { installZetaSql } from "#tests/interop/zetasql.ts";

const folder = process.env.HELIOS_BENCH_EXPORT;

async function* rowsOf(name) {
  const file = join(folder, `${name}.ndjson`);
  if (!existsSync(file) && !existsSync(`${file}.gz`)) return;
  const input = existsSync(file)
    ? createReadStream(file)
    : createReadStream(`${file}.gz`).pipe(createGunzip());
  for await (const line of createInterface({ input })) yield JSON.parse(line);
}

async function readWarehouse() {
  const [tables, routines, statements] = [{}, {}, new Map()];
  const add = (name, sql, project) => statements.set(`${name} ${sql}`, { name, sql, project });
  for await (const { tableReference: ref, schema, view, materializedView } of rowsOf("tables")) {
    const name = `${ref.projectId}.${ref.datasetId}.${ref.tableId}`;
    if (schema?.fields?.length) tables[name] = schema.fields;
    const sql = (view ?? materializedView)?.query;
    if (sql) add(name, sql, ref.projectId);
  }
  for await (const routine of rowsOf("routines")) {
    const { projectId, datasetId, routineId } = routine.routineReference;
    routines[`${projectId}.${datasetId}.${routineId}`] = routine;
  }
  for await (const { destination_table: to, query, project_id } of rowsOf("jobs")) {
    if (to && query) add(`${to.project_id}.${to.dataset_id}.${to.table_id}`, query, project_id);
  }
  return { tables, routines, statements: [...statements.values()] };
}

const kindOf = (error) => error.replace(/^\[\w+\] /, "").split(/[:;"'`\n]| for /)[0];

function report(results) {
  const resolved = results.filter(({ error }) => !error);
  const differing = resolved.filter(({ missed, extra }) => missed.length + extra.length > 0);
  const columns = resolved.reduce((sum, result) => sum + result.columns.length, 0);
  const agreeing = resolved.length - differing.length;
  const share = ((100 * agreeing) / resolved.length).toFixed(1);
  console.log(
    `ZetaSQL resolves ${resolved.length} of ${results.length} statements, with ${columns} references.`,
  );
  console.log(`Helios agrees on every column of ${agreeing} (${share}%).`);
  for (const { name, missed, extra } of differing) console.log(name, { missed, extra });

  console.log("\nWhy ZetaSQL resolves no more");
  const byKind = groupBy(results.flatMap(({ error, name }) => (error ? [[kindOf(error), name]] : [])));
  const rows = [...byKind].map(([kind, names]) => ({ kind, statements: names.length, example: names[0] }));
  console.table(rows.sort((a, b) => b.statements - a.statements));
}

if (!folder) console.log("Skipped: HELIOS_BENCH_EXPORT is not set.");
else if (!installZetaSql()) console.log("Skipped: micromamba is not installed.");
else report(compareReferences(await readWarehouse()));
