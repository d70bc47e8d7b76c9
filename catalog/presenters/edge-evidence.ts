import { eq } from "drizzle-orm";
import { z } from "zod";
import { sqlGuard, type VisibleCatalog } from "#catalog/access";
import { readProfiles } from "#catalog/inventory";
import { describeNodes, LineageGraph } from "#catalog/lineage";
import { type ColumnUse, flowOf, type Origin } from "#catalog/model/derivation.ts";
import type { Edge } from "#catalog/model/graph.ts";
import { IS_CURRENT, JOINS, jobsSince, LAST_SEEN } from "#catalog/store";
import { mayNameReaders } from "#catalog/usage";
import { HeliosError } from "#catalog/util/errors.ts";
import { preparedFor } from "#db/queries.ts";
import { derivationParents, lineageNames } from "#db/schema/lineage.ts";

const ACCOUNTS_SHOWN = 5;
const COLUMNS_SHOWN = 200;

export const nodeParam = z.coerce.number().int();
export const edgeQuery = z.object({ from: nodeParam, to: nodeParam });

interface Row {
  id: number;
  origin: Origin;
  source: string;
  actor: string | null;
  firstSeenAt: number;
  lastSeenAt: number;
  sql: string | null;
  use: string;
  total: number;
}

const accountsOf = preparedFor((db) =>
  db.$prepare<Edge & { jobsSince: number }, Row>(`
    select id, origin, source, actor, firstSeenAt, lastSeenAt, total,
      (select sql from derivation_texts where derivation_id = latest.id) as sql,
      (select column_use from derivation_parents where id = latest.parentId) as use
    from (
      select d.id, d.origin, d.source, d.actor, d.first_seen_at as firstSeenAt, ${LAST_SEEN} as lastSeenAt,
        min(p.id) as parentId, count(*) over () as total
      from ${JOINS.up}
      where child.node = :to and parent.node = :from and ${IS_CURRENT}
      group by d.id order by lastSeenAt desc limit ${ACCOUNTS_SHOWN}) latest`),
);

function hasHiddenParent(graph: LineageGraph, derivationId: number): boolean {
  return graph.catalog.db
    .select({ project: lineageNames.project, dataset: lineageNames.dataset })
    .from(derivationParents)
    .innerJoin(lineageNames, eq(lineageNames.id, derivationParents.nameId))
    .where(eq(derivationParents.derivationId, derivationId))
    .all()
    .some((name) => !graph.canSee(name));
}

/** A body's reads are its caller's too, so the caller's SQL need not name the table. */
function routinesBetween(graph: LineageGraph, { from, to }: Edge) {
  const readers = new Set(graph.neighboursOf(from, "down"));
  const between = graph.neighboursOf(to, "up").filter((node) => readers.has(node));
  return [...describeNodes(graph, between).values()].filter(({ kind }) => kind === "routine");
}

/** The evidence for an edge: the latest definitions and jobs that produce it. */
export function readEdgeEvidence(catalog: VisibleCatalog, edge: Edge) {
  const graph = new LineageGraph(catalog);
  const nodes = describeNodes(graph, [edge.from, edge.to]);
  const [from, to] = [nodes.get(edge.from), nodes.get(edge.to)];
  const rows = accountsOf(catalog.db).all({ from: edge.from, to: edge.to, jobsSince: jobsSince(catalog) });
  if (!from || !to || rows.length === 0) throw new HeliosError("not-found", "Lineage has no such edge.");

  const [target = { owners: [] }] = readProfiles(catalog, [to.id]);
  const mayNameActors = mayNameReaders(catalog, target);
  const namesHidden = sqlGuard(catalog);
  const accounts = rows.map(({ id, sql, actor, use, total, ...seen }) => {
    const { edges, conditions, complete }: ColumnUse = JSON.parse(use);
    const isWithheld = sql !== null && (namesHidden(sql) || hasHiddenParent(graph, id));
    return {
      id,
      ...seen,
      actor: mayNameActors ? actor : null,
      sql: isWithheld ? null : sql,
      /** Its SQL names restricted data, or is the body of a restricted procedure. */
      isWithheld,
      columns: edges.slice(0, COLUMNS_SHOWN).map(([from, to, flow]) => ({ from, to, flow: flowOf(flow) })),
      columnCount: edges.length,
      conditions: conditions.slice(0, COLUMNS_SHOWN),
      complete,
    };
  });
  return { from, to, routines: routinesBetween(graph, edge), accounts, total: rows[0]?.total ?? 0 };
}

export type EdgeEvidence = ReturnType<typeof readEdgeEvidence>;
