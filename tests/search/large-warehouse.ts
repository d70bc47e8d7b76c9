import { createWriteStream, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip, gunzipSync } from "node:zlib";
import { parseShard } from "#catalog/model/shards.ts";
import { seededRandom } from "#tests/support/generated-warehouse.ts";
import { testData } from "#tests/support/test-data.ts";

const STAGES = ["raw", "staging", "core", "mart", "sandbox"];
const DOCUMENTED_COPY = 10;

/** The public warehouse's tables, with one for each family. */
export function realTables() {
  const lines = String(gunzipSync(readFileSync(testData("public-warehouse", "tables.ndjson.gz"))));
  const byName = new Map();
  for (const line of lines.trim().split("\n")) {
    const { tableReference, description, schema } = JSON.parse(line);
    const { datasetId, tableId } = tableReference;
    const name = `${datasetId}.${parseShard(tableId)?.prefix ?? tableId}`;
    byName.set(name, { datasetId, tableId, description, fields: schema?.fields ?? [] });
  }
  return [...byName.values()];
}

/**
 * Copies of those tables in datasets of their own. Each lacks a tenth of its columns, so that few schemas
 * repeat, and every tenth copy of the warehouse keeps its column descriptions.
 */
export function* largeWarehouse(originals, size) {
  const random = seededRandom(1);
  for (let made = 0; made < size; made++) {
    const copy = Math.floor(made / originals.length);
    const { datasetId, tableId, description, fields } = originals[made % originals.length];
    const thinned = (all) =>
      all
        .filter((_, at) => at === 0 || random.chance(0.9))
        .map(({ name, type, description, fields }) => ({
          name,
          type,
          description: copy % DOCUMENTED_COPY === 0 ? description : undefined,
          fields: fields && thinned(fields),
        }));
    yield {
      tableReference: {
        projectId: `acme-${copy % 7}`,
        datasetId: `${STAGES[copy % STAGES.length]}_${datasetId}_v${copy}`,
        tableId,
      },
      type: "TABLE",
      description,
      schema: { fields: thinned(fields) },
    };
  }
}

export async function writeLargeExport(folder, tables) {
  const datasets = new Set();
  function* lines() {
    for (const table of tables) {
      const { projectId, datasetId } = table.tableReference;
      datasets.add(`${JSON.stringify({ datasetReference: { projectId, datasetId } })}\n`);
      yield `${JSON.stringify(table)}\n`;
    }
  }
  await pipeline(lines, createGzip({ level: 1 }), createWriteStream(join(folder, "tables.ndjson.gz")));
  writeFileSync(join(folder, "datasets.ndjson"), [...datasets].join(""));
  return folder;
}

export const columnsOf = (fields = [], parent = "") =>
  fields.flatMap(({ name, description, fields }) => [
    { path: parent + name, description },
    ...columnsOf(fields, `${parent}${name}.`),
  ]);
