import { asSeenBy } from "#catalog/access";
import { lineageQuery, readLineage } from "#catalog/lineage";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import { opaqueParent } from "#catalog/model/derivation.ts";
import { storeDerivation } from "#catalog/store";
import { parentsOf } from "#crawler/lineage/from-analysis.ts";
import { schemaLookup } from "#crawler/lineage/schemas.ts";
import { traceLineage } from "#crawler/lineage/trace-lineage.ts";
import { analyseSql } from "#crawler/sql/analyse.ts";
import { emptyCatalog, storeListing, table } from "#tests/support/catalog.ts";

export const START = Date.parse("2026-06-01T00:00:00Z");

/** A name with no dots is in `p.d`, so that tests can say `a` for `p.d.a`. */
const full = (name) => (name.includes(".") ? name : `p.d.${name}`);
export const short = (name) => name.replace(/^p\.d\./, "");

export function refOf(name) {
  const [project, dataset, table] = full(name).split(".");
  return { namespace: "bigquery", project, dataset, table };
}

/** A column that others are nested in is a struct. */
const typed = (paths) =>
  paths.map((path) =>
    typeof path === "string"
      ? { path, type: paths.some((other) => `${other}`.startsWith(`${path}.`)) ? "STRUCT" : "STRING" }
      : path,
  );

export const base = (name, columns = ["id"], facts = {}) =>
  table(full(name), { columns: typed(columns), ...facts });
export const view = (name, sql, columns = ["id"]) => base(name, columns, { view: { sql } });

/** Runs the derive step, and returns the problems that it reported. */
export async function trace(catalog, signal = new AbortController().signal) {
  const problems = [];
  await traceLineage(catalog, { update: async () => {}, addProblem: (it) => problems.push(it) }, signal);
  return problems;
}

export async function crawl(catalog, records, options = {}) {
  await storeListing(catalog, records, { confirmedMissing: 1_000, ...options });
  return trace(catalog);
}

export async function crawled(records, settings = {}) {
  const catalog = await emptyCatalog(settings);
  catalog.now = () => START;
  await crawl(catalog, records);
  return catalog;
}

/** Stores a sighting of a job that writes `target` from tables whose columns are unknown. */
export function job(catalog, target, parents, { at = catalog.now(), ...evidence } = {}) {
  storeDerivation(catalog, {
    origin: "job",
    source: "warehouse",
    key: parents.join(),
    target: refOf(target),
    parents: parents.map((name) => opaqueParent(refOf(name))),
    firstSeenAt: at,
    lastSeenAt: at,
    ...evidence,
  });
}

/** Stores a sighting of a job from its text. */
export function sqlJob(catalog, sql, evidence = {}) {
  const [statement] = analyseSql(sql, { defaultProject: "p", columnsOf: schemaLookup(catalog) }).statements;
  const { project, dataset, table } = statement.target;
  const parents = parentsOf(statement);
  job(catalog, `${project}.${dataset}.${table}`, [], { key: sql, sql, parents, ...evidence });
}

export const lineage = (catalog, name, query = {}, caller = ADMINISTRATOR) =>
  readLineage(asSeenBy(catalog, caller), full(name), lineageQuery.parse(query));

/** Sorted, as `a > b` or `a:x > b:y`. */
export function edges(catalog, name, query = {}, caller = ADMINISTRATOR) {
  const end = (node, column) => short(node) + (column === undefined ? "" : `:${column}`);
  return lineage(catalog, name, query, caller)
    .edges.map(({ from, to, fromColumn, toColumn }) => `${end(from, fromColumn)} > ${end(to, toColumn)}`)
    .sort();
}
