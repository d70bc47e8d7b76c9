import { join } from "node:path";
import { onTestFinished } from "vitest";
import { fullName } from "#catalog/model/names.ts";
import { assetsById, closeCatalog } from "#catalog/store";
import { everyRead, everyWrite } from "#catalog/usage";
import { DAY, dayOf, HOUR } from "#catalog/util/time.ts";
import { crawl } from "#crawler/crawl.ts";
import { configured, exportSource } from "#tests/bigquery/support.ts";
import { emptyCatalog } from "#tests/support/catalog.ts";
import { tableResource, writeExport } from "#tests/support/helios.ts";
import { scratchFolder } from "#tests/support/scratch.ts";

export const NOW = Date.parse("2026-06-30T12:00:00Z");

/** An ISO time so many days before `NOW`'s day, at that hour. */
export const ago = (days, hour = 10) => new Date(NOW - 12 * HOUR - days * DAY + hour * HOUR).toISOString();

/** `shop.orders` is in the project `acme`. */
function tableId(name) {
  const [table_id, dataset_id, project_id = "acme"] = name.split(".").reverse();
  return { project_id, dataset_id, table_id };
}

let jobCount = 0;

/** A row of INFORMATION_SCHEMA.JOBS. `reads`, `sources` and `into` take short names, and `labels` an object. */
export function job(
  query,
  { reads = [], sources = undefined, into = undefined, labels = {}, ...columns } = {},
) {
  return {
    job_id: `job_${++jobCount}`,
    creation_time: ago(1),
    project_id: "acme",
    location: "US",
    user_email: "ana@example.com",
    job_type: "QUERY",
    statement_type: query === null ? null : "SELECT",
    state: "DONE",
    query,
    referenced_tables: reads.map(tableId),
    source_tables: sources?.map(tableId),
    destination_table: into ? tableId(into) : null,
    labels: Object.entries(labels).map(([key, value]) => ({ key, value })),
    ...columns,
  };
}

export const select = (name, columns = {}) => job(`SELECT id FROM ${name}`, { reads: [name], ...columns });

/** A script's own row and its statements', a minute apart. Each statement is the arguments of `job`. */
export function script(id, statements, { comment = "", start = ago(1) } = {}) {
  const text = comment + statements.map(([query]) => query).join(";\n");
  const at = (minutes) => new Date(Date.parse(start) + minutes * 60_000).toISOString();
  return [
    job(text, {
      job_id: id,
      statement_type: "SCRIPT",
      creation_time: start,
      total_bytes_billed: 10 * statements.length,
    }),
    ...statements.map(([query, columns], index) =>
      job(query, { parent_job_id: id, creation_time: at(index + 1), total_bytes_billed: 10, ...columns }),
    ),
  ];
}

export const covering = (from = ago(100, 0), to = ago(0, 0), project = "acme") => [
  { project, location: "US", from, to },
];

export const view = (name, query, fields = ["id"]) =>
  tableResource(`acme.${name}`, fields, { view: { query, useLegacySql: false } });

export const shop = () => [
  tableResource("acme.shop.orders", ["id", "customer_id", "total", "note"]),
  tableResource("acme.shop.customers", ["id", "name", "email"]),
  tableResource("acme.mart.sales", ["id", "total"]),
  view("shop.open_orders", "SELECT id, total FROM acme.shop.orders WHERE note IS NULL", ["id", "total"]),
  view("mart.big_orders", "SELECT id FROM acme.shop.open_orders WHERE total > 100"),
];

const short = (name) => name.replace(/^acme\./, "");

/** A catalog whose clock stands at `NOW`, and ways to crawl a log into it and look at the result. */
export async function usageUnderTest(settings = {}) {
  const catalog = await emptyCatalog(settings);
  catalog.now = () => NOW;
  onTestFinished(() => closeCatalog(catalog));
  const folder = join(scratchFolder(), "export");
  const nameOf = (id) => short(assetsById(catalog, [id]).get(id).name);

  async function crawlSources(...sources) {
    const options = { only: [], trigger: "command", confirmedMissing: 1e9, redact: (text) => text };
    return (
      await crawl(catalog, sources.map(configured), { ...options, signal: new AbortController().signal })
    )[0];
  }
  const recrawl = () => crawlSources(exportSource(folder));
  const reads = () =>
    [...everyRead(catalog)].map((read) => ({
      ...read,
      asset: nameOf(read.assetId),
      day: dayOf(read.at),
      into: read.destination && short(read.destination.name),
    }));

  return {
    catalog,
    folder,
    crawlSources,
    recrawl,
    crawlLog(jobs, { tables = shop(), coverage = covering(), ...rest } = {}) {
      writeExport(folder, { tables, jobs, coverage, ...rest });
      return recrawl();
    },
    idOf: (name) =>
      catalog.db.$client.prepare("select id from assets where name = ?").pluck().get(`acme.${name}`),
    reads,
    writes: () => [...everyWrite(catalog)].map((write) => ({ ...write, asset: nameOf(write.assetId) })),
    /** How often each asset was read. */
    counts() {
      const counts = {};
      for (const { asset, count } of reads()) counts[asset] = (counts[asset] ?? 0) + count;
      return counts;
    },
    /** Each read as `asset → destination`. */
    flows: () => [...new Set(reads().map(({ asset, into }) => `${asset} → ${into}`))].sort(),
    /** What was handed to lineage, as `parent → target` with its column edges. */
    edges() {
      const rows = catalog.db.$client
        .prepare(`
          select parent.project, parent.dataset, parent.table_name as "table", column_use as columnUse,
            target.dataset || '.' || target.table_name as target
          from derivations join derivation_parents on derivation_id = derivations.id
          join lineage_names as parent on parent.id = name_id join lineage_names as target on target.id = target_id
          where origin = 'job'`)
        .all();
      return Object.fromEntries(
        rows.map((row) => [
          `${short(fullName(row))} → ${row.target}`,
          JSON.parse(row.columnUse)
            .edges.map(([from, to]) => `${from} → ${to}`)
            .sort(),
        ]),
      );
    },
  };
}
