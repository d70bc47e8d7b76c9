// What a sparse generated company lacks: one table that a fifth of the catalog descends from, and that everyone joins.
import { DAY } from "#catalog/util/time.ts";
import { seededRandom } from "#tests/support/generated-warehouse.ts";
import { tableResource } from "#tests/support/helios.ts";

export const HUB = "acme-prod.hub.events";

const SHARE_BELOW = 0.2;
const VIEWS_PER_DATASET = 200;
const PARTNERS = 499;
/** For each table of the company. */
const QUERIES = 1.5;

const MEASURES = Array.from({ length: 20 }, (_, at) => `measure_${at}`);
const FIELDS = ["event_id", "customer_id", "email", "country", ...MEASURES];
const partner = (at) => `acme-prod.hub.lookup_${at}_table`;

/** How many of a company's tables these are. */
export const hubSize = (tables) => 1 + PARTNERS + Math.round(tables * SHARE_BELOW);

/** A quarter of the views read the hub itself, and each of the others an earlier view. */
export function* hubResources(tables, seed) {
  const random = seededRandom(seed + 2);
  const dataset = (datasetId) => ({
    datasetReference: { projectId: "acme-prod", datasetId },
    location: "US",
  });
  const facts = { location: "US", creationTime: "1700000000000", lastModifiedTime: "1700000000000" };
  yield dataset("hub");
  for (const name of [HUB, ...Array.from({ length: PARTNERS }, (_, at) => partner(at))])
    yield tableResource(name, FIELDS, { ...facts, numRows: "1000000", numBytes: "5000000000" });

  const views = [];
  for (let at = 0; at < Math.round(tables * SHARE_BELOW); at++) {
    const datasetId = `reports_${Math.floor(at / VIEWS_PER_DATASET)}_area`;
    if (at % VIEWS_PER_DATASET === 0) yield dataset(datasetId);
    const parent =
      views.length === 0 || random.chance(0.25) ? { name: HUB, columns: FIELDS } : random.pick(views);
    const columns = parent.columns.filter((_, place) => place < 4 || random.chance(0.7));
    const name = `acme-prod.${datasetId}.report_${at}_view`;
    const query = `SELECT ${columns.join(", ")} FROM \`${parent.name}\` WHERE country <> 'x${at}'`;
    views.push({ name, columns });
    yield tableResource(name, columns, { ...facts, view: { query, useLegacySql: false } });
  }
}

/** No two have the same shape. */
export function* hubJobs(tables, seed, { until, days }) {
  const random = seededRandom(seed + 3);
  const idOf = (name) => ({ project_id: "acme-prod", dataset_id: "hub", table_id: name.split(".").at(-1) });
  for (let at = 0; at < tables * QUERIES; at++) {
    const other = partner(random.between(0, PARTNERS - 1));
    const [first, second, third] = [0, 1, 2].map(() => random.pick(MEASURES));
    yield {
      creation_time: new Date(until - random.between(1, days * DAY - 1)).toISOString(),
      project_id: "acme-prod",
      location: "US",
      job_id: `hub_${at}`,
      user_email: `person${random.between(0, 999)}@example.com`,
      job_type: "QUERY",
      statement_type: "SELECT",
      state: "DONE",
      query: `SELECT e.country, SUM(e.${first}) AS total_${at}, AVG(l.${second}) AS mean FROM \`${HUB}\` AS e JOIN \`${other}\` AS l ON l.customer_id = e.customer_id WHERE e.${third} IS NOT NULL GROUP BY 1`,
      referenced_tables: [HUB, other].map(idOf),
      total_bytes_billed: random.between(10, 5000) * 2 ** 20,
    };
  }
}
