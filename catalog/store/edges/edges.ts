// The current edges between nodes. A node is an asset's id. A table outside the catalog gets the negated id of its
// name, so both kinds fit one column.

import type { ColumnUse, Origin } from "#catalog/model/derivation.ts";
import type { Direction, Edge } from "#catalog/model/graph.ts";
import { DAY } from "#catalog/util/time.ts";
import { preparedFor } from "#db/queries.ts";
import type { Catalog } from "../catalog.ts";

/** An edge according to one derivation, with the dataset of its far end. It may lead from a node to itself. */
export interface DerivedEdge extends Edge {
  project: string;
  dataset: string;
  origin: Origin;
  lastSeenAt: number;
}

export interface DerivedEdgeWithColumns extends DerivedEdge {
  use: ColumnUse;
}

/** Job edges that were last seen before this instant are hidden. */
export const jobsSince = (catalog: Catalog): number =>
  catalog.now() - catalog.settings.lineage.jobEdgeDays * DAY;

// Cross joins fix the order, which the planner cannot work out from a list of unknown length.
export const JOINS: Record<Direction, string> = {
  up: `lineage_nodes child
    cross join derivations d on d.target_id = child.name_id
    cross join derivation_parents p on p.derivation_id = d.id
    cross join lineage_nodes parent on parent.name_id = p.name_id
    left join assets target on target.id = child.node`,
  down: `lineage_nodes parent
    cross join derivation_parents p on p.name_id = parent.name_id
    cross join derivations d on d.id = p.derivation_id
    cross join lineage_nodes child on child.name_id = d.target_id
    left join assets target on target.id = child.node`,
};

// A missing table keeps the edges of jobs that wrote it after it went missing, as happens to a scratch table between
// crawls. A view's edges come only from its definition, even if jobs once wrote a table of that name.
export const IS_CURRENT = `not d.superseded and case d.origin
  when 'job' then d.last_seen_at >= :jobsSince
    and coalesce(target.kind, '') not in ('view', 'materialized-view')
    and (target.status is not 'missing' or d.last_seen_at > target.status_since)
  else target.status is not 'missing' end`;

// Each crawl that finds a definition unchanged has seen its edges again.
export const LAST_SEEN = `case when d.origin in ('view', 'routine', 'copy') then max(d.last_seen_at, coalesce(
  iif(target.status = 'present', (select value ->> 'ranAt' from progress where name = 'lineage: aging'),
    target.status_since), 0))
  else d.last_seen_at end`;

// A tool declares only which tables a dashboard reads. Where the log shows that edge too, it knows the columns.
const IS_BEST_ACCOUNT = `(target.kind is not 'dashboard' or d.origin = 'dashboard' or not exists (
  select 1 from derivations logged cross join derivation_parents same on same.derivation_id = logged.id
  where logged.target_id = d.target_id and +logged.origin = 'dashboard' and same.name_id = p.name_id))`;

type Bindings = { nodes: string; jobsSince: number };

const statements = preparedFor((db) => {
  const prepare = <Row>(direction: Direction, extraField = "", condition = "true") => {
    const [near, far] = direction === "up" ? ["child", "parent"] : ["parent", "child"];
    return db.$prepare<Bindings, Row>(`
      select parent.node as "from", child.node as "to", far.project, far.dataset, d.origin,
        ${LAST_SEEN} as lastSeenAt ${extraField}
      from ${JOINS[direction]}
      cross join lineage_names far on far.id = ${far}.name_id
      where ${near}.node in (select value from json_each(:nodes)) and ${IS_CURRENT} and ${condition}`);
  };
  const both = <Row>(extraField?: string, condition?: string) => ({
    up: prepare<Row>("up", extraField, condition),
    down: prepare<Row>("down", extraField, condition),
  });
  return {
    tables: both<DerivedEdge>(),
    columns: both<DerivedEdge & { use: string }>(", p.column_use as use", IS_BEST_ACCOUNT),
  };
});

const bindings = (catalog: Catalog, nodes: Iterable<number>): Bindings => ({
  nodes: JSON.stringify([...nodes]),
  jobsSince: jobsSince(catalog),
});

export function derivedEdgesOf(
  catalog: Catalog,
  nodes: Iterable<number>,
  direction: Direction,
): DerivedEdge[] {
  return statements(catalog.db).tables[direction].all(bindings(catalog, nodes));
}

/** The same, with the columns that each one uses. They come one at a time, since each may list thousands. */
export function* usesOf(
  catalog: Catalog,
  nodes: Iterable<number>,
  direction: Direction,
): Generator<DerivedEdgeWithColumns> {
  for (const row of statements(catalog.db).columns[direction].iterate(bindings(catalog, nodes)))
    yield { ...row, use: JSON.parse(row.use) };
}
