import { createWriteStream, mkdirSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { DAY, dayOf } from "#catalog/util/time.ts";

const words = (text) => text.trim().split(/\s+/);

export const PROJECTS = ["acme-prod", "acme-analytics", "acme-eu"];
const LAYERS = words("raw staging core mart reporting sandbox archive ml");
export const DOMAINS = words(`
  sales finance marketing support logistics billing identity catalog payments growth risk people procurement
  warehouse mobile web partners pricing loyalty compliance fleet content search ads treasury legal quality`);
export const ENTITIES = words(`
  order customer invoice payment refund shipment product supplier employee ticket session click campaign lead
  account subscription contract coupon review cart store vehicle driver route parcel claim policy loan deposit
  transfer merchant device visitor impression keyword article video playlist survey response incident alert
  deployment budget forecast expense payroll candidate interview course license asset location region currency
  tax discount bundle category brand inventory purchase return warranty booking flight hotel guest meter sensor
  message notification experiment segment consent referral reward wallet dispute settlement quote opportunity`);
const PREFIXES = ["", "", "", "dim_", "fct_", "stg_", "agg_", "int_", "tmp_"];
export const ASPECTS = words(`
  history events summary daily weekly monthly snapshot items details metrics scores changes totals features
  attribution retention funnel audit mapping status latest enriched cohorts targets backlog lifecycle`);
const ATTRIBUTES = [
  ...words("id key code name status type country channel source email label notes").map((n) => [n, "STRING"]),
  ...words("count number rank quantity age_days version").map((name) => [name, "INTEGER"]),
  ...words("amount price cost margin balance").map((name) => [name, "NUMERIC"]),
  ...words("score rate weight share").map((name) => [name, "FLOAT"]),
  ...words("created_at updated_at closed_at").map((name) => [name, "TIMESTAMP"]),
  ...words("date due_date").map((name) => [name, "DATE"]),
  ...words("is_active is_test").map((name) => [name, "BOOLEAN"]),
];
const ORIGINS = [
  "as recorded by the billing system",
  "loaded nightly from the operational database",
  "after removing duplicates and test accounts",
  "used for the weekly business review",
  "streamed from the mobile and web clients",
  "restated when the month is closed",
];
const LAST_DAY = Date.UTC(2026, 11, 31);

/** Mulberry32, with helpers. */
export function seededRandom(seed) {
  let state = seed;
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), 1 | state);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), 61 | bits);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  const between = (low, high) => low + Math.floor(next() * (high - low + 1));
  return {
    next,
    between,
    chance: (share) => next() < share,
    pick: (items) => items[between(0, items.length - 1)],
  };
}

/**
 * Yields REST resources, each dataset before its tables; the same seed gives the same warehouse. Tables have
 * 15 columns on average, nested ones included. About a tenth are date shards and a tenth views.
 */
export function* generateWarehouse({ tables, seed = 1, tablesPerDataset = 200 }) {
  const random = seededRandom(seed);
  const datasetNames = new Set();
  for (let left = tables; left > 0; left -= tablesPerDataset) {
    const projectId = random.pick(PROJECTS);
    const datasetId = unique(`${random.pick(LAYERS)}_${random.pick(DOMAINS)}`, datasetNames);
    const dataset = {
      kind: "bigquery#dataset",
      datasetReference: { projectId, datasetId },
      location: projectId === "acme-eu" ? "EU" : "US",
      description: `Tables of ${datasetId.replaceAll("_", " ")}.`,
      access: [{ role: "READER", groupByEmail: `${random.pick(DOMAINS)}@example.com` }],
    };
    yield dataset;
    yield* tablesOf(dataset, Math.min(left, tablesPerDataset), random);
  }
}

/** Writes a `bigquery-export` folder without holding it in memory, and returns the folder. */
export async function writeGeneratedExport(folder, options, changeTable = (table) => table) {
  mkdirSync(folder, { recursive: true });
  const datasets = [];
  function* tableLines() {
    for (const resource of generateWarehouse(options)) {
      if (resource.tableReference) yield `${JSON.stringify(changeTable(resource))}\n`;
      else datasets.push(`${JSON.stringify(resource)}\n`);
    }
  }
  const write = (name, lines) =>
    pipeline(lines, createGzip({ level: 1 }), createWriteStream(join(folder, name)));
  await write("tables.ndjson.gz", tableLines());
  await write("datasets.ndjson.gz", datasets);
  return folder;
}

function unique(name, taken) {
  let free = name;
  for (let version = 2; taken.has(free); version++) free = `${name}_v${version}`;
  taken.add(free);
  return free;
}

function* tablesOf({ datasetReference, location }, count, random) {
  const names = new Set();
  const parents = [];
  for (let made = 0; made < count; ) {
    const entity = random.pick(ENTITIES);
    const aspect = random.pick(ASPECTS);
    const name = unique(`${random.pick(PREFIXES)}${entity}_${aspect}`, names);
    const modified = LAST_DAY - random.between(0, 500) * DAY;
    const isView = parents.length > 0 && random.chance(0.11);
    const resource = {
      kind: "bigquery#table",
      location,
      creationTime: String(modified - random.between(0, 900) * DAY),
      lastModifiedTime: String(modified),
      description: random.chance(0.4)
        ? `The ${aspect} of each ${entity}, ${random.pick(ORIGINS)}.`
        : undefined,
      labels: random.chance(0.3) ? { team: random.pick(DOMAINS) } : undefined,
      ...(isView ? viewOn(random.pick(parents)) : storedTable(entity, random)),
    };
    const shards = !isView && random.chance(0.008) ? Math.min(random.between(2, 30), count - made) : 0;
    const suffixes = Array.from({ length: shards }, (_, age) =>
      dayOf(LAST_DAY - age * DAY).replaceAll("-", ""),
    );
    for (const tableId of shards > 0 ? suffixes.map((suffix) => `${name}_${suffix}`) : [name]) {
      const table = { ...resource, tableReference: { ...datasetReference, tableId } };
      if (shards === 0) parents.push(table);
      made++;
      yield table;
    }
  }
}

function viewOn({ tableReference: { projectId, datasetId, tableId }, schema }) {
  const columns = schema.fields.map((field) => `\`${field.name}\``).join(", ");
  const query = `SELECT ${columns}\nFROM \`${projectId}.${datasetId}.${tableId}\``;
  return { type: "VIEW", schema, view: { query, useLegacySql: false } };
}

function storedTable(entity, random) {
  const columnCount = random.chance(0.05) ? random.between(30, 76) : random.between(4, 22);
  const nestedCount = columnCount > 8 && random.chance(0.2) ? random.between(2, 5) : 0;
  const fields = fieldsOf(entity, nestedCount > 0 ? columnCount - nestedCount - 1 : columnCount, random);
  if (nestedCount > 0) {
    const child = random.pick(ENTITIES);
    const mode = random.pick(["REPEATED", "NULLABLE"]);
    fields.push({
      name: `${child}_info`,
      type: "RECORD",
      mode,
      fields: fieldsOf(child, nestedCount, random),
    });
  }
  const rows = Math.floor(10 ** (random.next() * 9));
  const timestamp = fields.find((field) => field.type === "TIMESTAMP");
  return {
    type: "TABLE",
    schema: { fields },
    numRows: String(rows),
    numBytes: String(rows * columnCount * 12),
    timePartitioning: timestamp && random.chance(0.4) ? { type: "DAY", field: timestamp.name } : undefined,
  };
}

function fieldsOf(entity, count, random) {
  const key = `${entity}_id`;
  const fields = new Map([[key, { name: key, type: "STRING", mode: "REQUIRED" }]]);
  while (fields.size < count) {
    const [attribute, type] = random.pick(ATTRIBUTES);
    const subject = random.chance(0.5) ? entity : random.pick(ENTITIES);
    const name = subject === entity ? attribute : `${subject}_${attribute}`;
    const description = random.chance(0.3)
      ? `The ${subject}'s ${attribute.replaceAll("_", " ")}.`
      : undefined;
    fields.set(name, { name, type, mode: "NULLABLE", description });
  }
  return [...fields.values()];
}
