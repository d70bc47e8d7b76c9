// A month of jobs over 1,000 tables. Most come from dashboards and pipelines, which repeat a query with other
// literals. One in twenty is typed by hand, and has a shape that no other job has.
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { DAY, dayOf, startOfDay } from "#catalog/util/time.ts";
import { Random } from "#demo/warehouse/random.ts";
import { tableResource } from "#tests/support/helios.ts";

const TABLES = 1000;
const DAYS = 30;
const TILES = 400;
const MODELS = 100;
const SHARE_BY_HAND = 0.05;
const SHARE_BY_PIPELINES = 0.1;

const MEASURES = Array.from({ length: 16 }, (_, index) => `measure_${index}`);
const DIMENSIONS = Array.from({ length: 10 }, (_, index) => `dimension_${index}`);
const FIELDS = [
  { name: "id", type: "INTEGER" },
  { name: "parent_id", type: "INTEGER" },
  { name: "day", type: "DATE" },
  ...DIMENSIONS,
  ...MEASURES.map((name) => ({ name, type: "FLOAT" })),
];

const tableId = (index) => ({
  project_id: "acme",
  dataset_id: `area_${index % 20}`,
  table_id: `table_${index}_x`,
});
const nameOf = (id) => Object.values(id).join(".");
const today = startOfDay(dayOf(Date.now()));

export const tables = Array.from({ length: TABLES }, (_, index) =>
  tableResource(nameOf(tableId(index)), FIELDS),
);
export const coverage = [
  { project: "acme", location: "US", from: dayOf(today - DAYS * DAY), to: dayOf(today) },
];

/** A grouped join of one to three tables inside a CTE. `$day` and `$value` stand for literals. */
function someQuery(random, alias) {
  const reads = Array.from({ length: random.between(1, 4) }, () => tableId(random.between(MODELS, TABLES)));
  const from = reads.map(
    (id, index) =>
      `\`${nameOf(id)}\` AS t${index}${index > 0 ? ` ON t${index}.id = t${index - 1}.parent_id` : ""}`,
  );
  const column = (names) => `t${random.between(0, reads.length)}.${random.pick(names)}`;
  const sql = `WITH ${alias} AS (
  SELECT t0.day, ${column(DIMENSIONS)} AS dimension_0,
    SUM(${column(MEASURES)}) AS measure_0,
    AVG(CASE WHEN ${column(DIMENSIONS)} = '$value' THEN ${column(MEASURES)} ELSE 0 END) AS measure_1
  FROM ${from.join("\n  LEFT JOIN ")}
  WHERE t0.day >= DATE '$day' AND ${column(DIMENSIONS)} IN ('$value', 'other')
  GROUP BY 1, 2
)
SELECT day, dimension_0, measure_0, measure_1 / NULLIF(SUM(measure_1) OVER (PARTITION BY day), 0) AS measure_1
FROM ${alias} ORDER BY measure_0 DESC LIMIT 500`;
  return { sql, reads };
}

function* rows(count) {
  const random = new Random("job log");
  const tiles = Array.from({ length: TILES }, () => someQuery(random, "tile"));
  const models = Array.from({ length: MODELS }, (_, index) => {
    const { sql, reads } = someQuery(random, "model");
    const head = `INSERT INTO \`${nameOf(tableId(index))}\` (day, dimension_0, measure_0, measure_1)`;
    return { sql: `${head}\n${sql}`, reads, into: tableId(index), user: "etl@acme.iam.gserviceaccount.com" };
  });

  for (let index = 0; index < count; index++) {
    const at = today - Math.ceil((DAYS * DAY * (count - index)) / (count + 1));
    const draw = random.fraction();
    const { sql, reads, into, user } =
      draw < SHARE_BY_HAND
        ? { ...someQuery(random, `question_${index}`), user: `person${random.between(0, 200)}@acme.example` }
        : draw < SHARE_BY_HAND + SHARE_BY_PIPELINES
          ? random.pick(models)
          : // A few dashboards get most of the visits.
            {
              ...tiles[Math.floor(TILES * random.fraction() ** 3)],
              user: "looker@acme.iam.gserviceaccount.com",
            };
    const isCached = !into && random.chance(0.2);
    const row = {
      creation_time: new Date(at).toISOString(),
      project_id: "acme",
      location: "US",
      job_id: random.uuid(),
      user_email: user,
      job_type: "QUERY",
      statement_type: into ? "INSERT" : "SELECT",
      state: "DONE",
      cache_hit: isCached,
      query: sql.replace("$day", dayOf(at - 7 * DAY)).replaceAll("$value", `value ${random.between(0, 10)}`),
      referenced_tables: isCached ? [] : reads,
      destination_table: into ?? {
        project_id: "acme",
        dataset_id: "_0a1b2c3d",
        table_id: `anon${random.hex(32)}`,
      },
      total_bytes_billed: isCached ? 0 : random.between(10, 5000) * 2 ** 20,
      total_slot_ms: random.between(10, 50_000),
    };
    yield `${JSON.stringify(row)}\n`;
  }
}

export const writeJobs = (folder, count) =>
  pipeline(rows(count), createWriteStream(join(folder, "jobs.ndjson")));
