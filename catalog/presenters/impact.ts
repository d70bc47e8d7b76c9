import { z } from "zod";
import type { VisibleCatalog } from "#catalog/access";
import { pipelinesBrokenBy } from "#catalog/health";
import { readProfiles } from "#catalog/inventory";
import {
  affectedByColumn,
  affectedByTable,
  columnParam,
  describeNodes,
  LineageGraph,
  type LineageNode,
  resolveColumn,
  resolveStart,
  Schemas,
} from "#catalog/lineage";
import { idsOf, type Owner } from "#catalog/model/asset.ts";
import { recentReaders, recentReadersOfColumn } from "#catalog/usage";
import { toCsv } from "#catalog/util/csv.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { type Paging, sliceOf } from "#catalog/util/paging.ts";
import { filterParam } from "#catalog/util/validation.ts";

export const impactQuery = z.object({ column: columnParam, filter: filterParam });

/** The asset itself, then all that is downstream, nearest first. */
export function findImpact(graph: LineageGraph, name: string, column: string | undefined) {
  const { catalog } = graph;
  const asset = resolveStart(graph, name);
  const schemas = new Schemas(catalog);
  const start = column ? resolveColumn(schemas, asset, column) : undefined;
  const { affected, truncated, gaps } = start
    ? affectedByColumn(graph, schemas, start)
    : affectedByTable(graph, asset.id);

  const ids = affected.map(({ node }) => node);
  const nodes = describeNodes(graph, ids);
  const profiles = new Map(readProfiles(catalog, ids).map((profile) => [profile.id, profile]));
  const rows = affected
    .map(({ node, via, ...how }) => ({
      ...(nodes.get(node) as LineageNode),
      ...how,
      via: via === undefined ? null : (nodes.get(via) as LineageNode),
      owners: profiles.get(node)?.owners ?? [],
      /** In the last 30 days; null where no job log covers it. */
      reads: profiles.get(node)?.usage?.reads ?? null,
    }))
    .sort((a, b) => a.distance - b.distance || (b.reads ?? 0) - (a.reads ?? 0) || a.id - b.id);

  /** Only for the rows that are shown, as this is the slow part. */
  function withReaders(shown: typeof rows) {
    const ids = shown.map(({ id }) => id);
    const readers = recentReaders(catalog, ids);
    return shown.map((row) => ({
      ...row,
      readers: row.reads === null ? null : (readers.get(row.id) ?? null),
    }));
  }
  /** Those who read the column itself. Null without a column, or where no job log covers it. */
  function readersOfColumn() {
    const own = start && rows[0]?.reads !== null && recentReaders(catalog, [asset.id]).get(asset.id);
    if (!own) return null;
    const names = recentReadersOfColumn(catalog, asset.id, start.path);
    return { count: names.length, names: own.names && names };
  }
  return {
    name: asset.name,
    column: start?.path ?? null,
    rows,
    truncated,
    gaps,
    withReaders,
    readersOfColumn,
    pipelines: pipelinesBrokenBy(catalog, start ?? asset.id, idsOf(rows.filter(({ breaks }) => breaks))),
  };
}

function ownersByShare(rows: { owners: Owner[] }[]) {
  const shares = new Map<string, Owner & { count: number }>();
  for (const owner of rows.flatMap(({ owners }) => owners)) {
    shares.set(owner.name, { ...owner, count: (shares.get(owner.name)?.count ?? 0) + 1 });
  }
  return [...shares.values()].sort((a, b) => b.count - a.count);
}

/** What a change to a table or column would reach, whom to tell, and one page of the particulars. */
export function readImpact(
  catalog: VisibleCatalog,
  name: string,
  query: z.output<typeof impactQuery> & Paging,
) {
  const found = findImpact(new LineageGraph(catalog), name, query.column);
  const { column, rows, truncated, gaps } = found;
  const downstream = rows.slice(1);
  const count = (test: (row: (typeof rows)[number]) => boolean) => downstream.filter(test).length;
  const owners = ownersByShare(downstream);
  const wanted = query.filter.toLowerCase();
  const matching = rows.filter(({ name, title = "", owners }) =>
    [name, title, ...owners.flatMap(({ name, title }) => [name, title])].some((text) =>
      text.toLowerCase().includes(wanted),
    ),
  );
  const list = sliceOf(matching, query);
  return {
    name: found.name,
    column,
    /** Dashboards included. */
    downstream: downstream.length,
    dashboards: count(({ kind }) => kind === "dashboard"),
    breaking: count(({ breaks }) => breaks),
    breakingDashboards: count(({ breaks, kind }) => breaks && kind === "dashboard"),
    /** Those that would stop. */
    pipelines: found.pipelines,
    direct: count(({ distance }) => distance === 1),
    inUse: downstream.some(({ reads }) => reads !== null) ? count(({ reads }) => Boolean(reads)) : null,
    unowned: count(({ owners }) => owners.length === 0),
    owners,
    ownerCount: owners.length,
    truncated,
    gaps,
    ...list,
    items: found
      .withReaders(list.items)
      .map((row) => (column && row.distance === 0 ? { ...row, readers: found.readersOfColumn() } : row)),
  };
}

export type Impact = ReturnType<typeof readImpact>;

export type ImpactRow = ReturnType<typeof findImpact>["rows"][number];

const CSV_HEADER = [
  "name",
  "kind",
  "hops",
  "via",
  "effect",
  "columns",
  "owners",
  "reads_30d",
  "readers_30d",
  "readers",
  "breaks",
  "column_readers_30d",
  "column_readers",
  "gaps",
  "title",
];

/** Every row, whatever a page would show. Reads and readers are always those of the whole asset. */
export function impactCsv(catalog: VisibleCatalog, name: string, column: string | undefined): string {
  const { rows, truncated, gaps, pipelines, withReaders, readersOfColumn } = findImpact(
    new LineageGraph(catalog),
    name,
    column,
  );
  const ofColumn = readersOfColumn();
  const listed = new Set<string | null>(rows.map(({ name }) => name));
  // A gap that is about no row goes in the first.
  const gapsByRow = groupBy(
    gaps.map(({ name, message }) =>
      listed.has(name) ? [name, message] : [rows[0]?.name, name ? `${name}: ${message}` : message],
    ),
  );
  const lines = withReaders(rows).map((row) => [
    row.name,
    row.kind ?? "not in the catalog",
    row.distance,
    row.via?.name,
    row.via && row.effect,
    row.columns.join(", "),
    row.owners.map(({ name }) => name).join(", "),
    row.reads,
    row.readers?.count,
    row.readers?.names?.join(", "),
    row.via && String(row.breaks),
    row.via ? null : ofColumn?.count,
    row.via ? null : ofColumn?.names?.join(", "),
    gapsByRow.get(row.name)?.join(" "),
    row.title,
  ]);
  const stopped = pipelines.map(({ namespace, name }) => {
    const cells: Record<string, string> = { name, kind: "pipeline", breaks: "true", title: namespace };
    return CSV_HEADER.map((heading) => cells[heading]);
  });
  const ending = CSV_HEADER.map((_, index) => (index === 0 ? "Truncated: more lies downstream." : null));
  return toCsv([CSV_HEADER, ...lines, ...stopped, ...(truncated ? [ending] : [])]);
}
