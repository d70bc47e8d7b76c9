import { z } from "zod";
import type { VisibleCatalog } from "#catalog/access";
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
import type { Owner } from "#catalog/model/asset.ts";
import { recentReaders, recentReadersOfColumn } from "#catalog/usage";
import { toCsv } from "#catalog/util/csv.ts";
import { type Paging, sliceOf } from "#catalog/util/paging.ts";
import { filterParam } from "#catalog/util/validation.ts";

const OWNERS_SHOWN = 12;

export const impactQuery = z.object({ column: columnParam, filter: filterParam });

/** The asset itself, then all that is downstream, nearest first. */
function findImpact(catalog: VisibleCatalog, name: string, column: string | undefined) {
  const graph = new LineageGraph(catalog);
  const asset = resolveStart(graph, name);
  const schemas = new Schemas(catalog);
  const start = column ? resolveColumn(schemas, asset, column) : undefined;
  const { affected, truncated } = start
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
    const own = readers.get(asset.id);
    if (start && own) {
      const names = recentReadersOfColumn(catalog, asset.id, start.path);
      readers.set(asset.id, { count: names.length, names: own.names && names });
    }
    return shown.map((row) => ({
      ...row,
      readers: row.reads === null ? null : (readers.get(row.id) ?? null),
    }));
  }
  return { column: start?.path ?? null, rows, truncated, withReaders };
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
  const { column, rows, truncated, withReaders } = findImpact(catalog, name, query.column);
  const downstream = rows.slice(1);
  const count = (test: (row: (typeof rows)[number]) => boolean) => downstream.filter(test).length;
  const owners = ownersByShare(downstream);
  const wanted = query.filter.toLowerCase();
  const matching = rows.filter(({ name, owners }) =>
    [name, ...owners.flatMap(({ name, title }) => [name, title])].some((text) =>
      text.toLowerCase().includes(wanted),
    ),
  );
  const list = sliceOf(matching, query);
  return {
    column,
    downstream: downstream.length,
    direct: count(({ distance }) => distance === 1),
    inUse: downstream.some(({ reads }) => reads !== null) ? count(({ reads }) => Boolean(reads)) : null,
    unowned: count(({ owners }) => owners.length === 0),
    owners: owners.slice(0, OWNERS_SHOWN),
    ownerCount: owners.length,
    truncated,
    ...list,
    items: withReaders(list.items),
  };
}

export type Impact = ReturnType<typeof readImpact>;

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
];

/** Every row, whatever a page would show. */
export function impactCsv(catalog: VisibleCatalog, name: string, column: string | undefined): string {
  const { rows, truncated, withReaders } = findImpact(catalog, name, column);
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
  ]);
  const ending = CSV_HEADER.map((_, index) => (index === 0 ? "Truncated: more lies downstream." : null));
  return toCsv([CSV_HEADER, ...lines, ...(truncated ? [ending] : [])]);
}
