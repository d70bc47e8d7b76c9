// Open alerts on a table, or on anything upstream of it.

import { and, desc, inArray, isNotNull, isNull } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { LineageGraph } from "#catalog/lineage";
import { walk } from "#catalog/model/graph.ts";
import type { Severity } from "#catalog/model/signals.ts";
import { groupBy } from "#catalog/util/group-by.ts";
import { inList, preparedFor } from "#db/queries.ts";
import { alerts } from "#db/schema/health.ts";
import { describeAlerts, MAX_WALKED, type StoredAlert } from "./describe.ts";
import { decodePlaces, placeGuard } from "./places.ts";

const ALERTS_SHOWN = 3;

const isAboutData = and(
  isNull(alerts.resolvedAt),
  inArray(alerts.signal, ["freshness", "volume", "tests", "runs", "upstream"]),
);

const anyAboutData = preparedFor((db) => db.select({ id: alerts.id }).from(alerts).where(isAboutData));

/** The open alerts on these nodes and upstream of them, causes and red ones first, and the edges that lead there. */
function alertsAbove(graph: LineageGraph, nodes: number[]) {
  const { catalog } = graph;
  const hasAny = anyAboutData(catalog.db).get();
  if (!hasAny) return { found: [], steps: [] };
  const { reached, steps } = graph.walk(nodes, "up", { limit: MAX_WALKED });
  return {
    found: alertsOn(
      catalog,
      reached.map(({ vertex }) => vertex),
    ),
    steps,
  };
}

function alertsOn(catalog: VisibleCatalog, nodes: number[]) {
  const maySee = placeGuard(catalog);
  return catalog.db
    .select()
    .from(alerts)
    .where(and(inList(alerts.node, nodes), isAboutData))
    .orderBy(isNotNull(alerts.causeId), desc(alerts.severity), alerts.since)
    .all()
    .filter(({ places }) => maySee(decodePlaces(places)));
}

/** Undefined while no alert is open, which spares a list its look-ups. */
export function worstAlertFinder(catalog: VisibleCatalog) {
  if (!anyAboutData(catalog.db).get()) return undefined;
  return (nodes: number[]) => {
    const [worst] = alertsOn(catalog, nodes);
    return worst && { severity: worst.severity, signal: worst.signal, title: worst.title };
  };
}

export function troubleOfAsset(catalog: VisibleCatalog, id: number) {
  const graph = new LineageGraph(catalog);
  const { found } = alertsAbove(graph, [id]);
  const summarise = (stored: StoredAlert[]) => ({
    total: stored.length,
    items: describeAlerts(graph, stored.slice(0, ALERTS_SHOWN)),
  });
  return {
    own: summarise(found.filter(({ node }) => node === id)),
    upstream: summarise(found.filter(({ node }) => node !== id)),
  };
}

export type AssetTrouble = ReturnType<typeof troubleOfAsset>;

export interface NodeTrouble {
  severity: Severity;
  /** The title of its own worst alert; null where the trouble is only upstream. */
  own: string | null;
}

/** For all the nodes of one picture, in one walk up and one down. */
export function troubleOfNodes(graph: LineageGraph, nodes: number[]): Map<number, NodeTrouble> {
  const { found, steps } = alertsAbove(graph, nodes);
  const children = groupBy(steps.map(({ from, to }) => [from, to]));
  const { reached } = walk({
    starts: found.flatMap(({ node }) => node ?? []),
    keyOf: (node) => node,
    stepsFrom: (frontier) => frontier.flatMap((node) => children.get(node) ?? []),
    endOf: (child) => child,
  });
  const troubles = new Map<number, NodeTrouble>(
    reached.map(({ vertex }) => [vertex, { severity: "amber", own: null }]),
  );
  for (const { node, severity, title } of found.toReversed())
    troubles.set(node ?? 0, { severity, own: title });
  return troubles;
}
