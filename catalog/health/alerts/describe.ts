import { shownFailure } from "#catalog/access";
import { readProfiles } from "#catalog/inventory";
import { describeNodes, type LineageGraph, type LineageNode } from "#catalog/lineage";
import type { Owner } from "#catalog/model/asset.ts";
import type { Failure } from "#catalog/model/failure.ts";
import { assetPath, definitionPath } from "#catalog/model/paths.ts";
import type { Signal } from "#catalog/model/signals.ts";
import { preparedFor } from "#db/queries.ts";
import type { alerts } from "#db/schema/health.ts";

export type StoredAlert = typeof alerts.$inferSelect;

export interface Alert
  extends Omit<StoredAlert, "key" | "node" | "places" | "told" | "toldAt" | "causeId" | "failure"> {
  failure: Failure | null;
  subject: LineageNode | null;
  owners: Owner[];
  /** The portal's page that says more. */
  link: string;
}

/** How far lineage is followed from one alert or asset. */
export const MAX_WALKED = 2_000;

const PAGES: Partial<Record<Signal, string>> = {
  crawls: "/crawls",
  drift: "/health/drift",
  spend: "/health/cost",
};

const dashboardsAmong = preparedFor((db) =>
  db
    .$prepare<[ids: string], number>(`
      select assets.id from json_each(?) as reached cross join assets on assets.id = reached.value
      where kind = 'dashboard' and status <> 'missing'`)
    .pluck(),
);

/** For alerts that the graph's caller may see. */
export function describeAlerts(graph: LineageGraph, stored: StoredAlert[]): Alert[] {
  if (stored.length === 0) return [];
  const nodes = describeNodes(
    graph,
    stored.flatMap(({ node }) => node ?? []),
  );
  const owners = new Map(
    readProfiles(graph.catalog, [...nodes.keys()]).map(({ id, owners }) => [id, owners]),
  );
  return stored.map(({ key, node, places, told, toldAt, causeId, failure, ...alert }) => {
    const subject = nodes.get(node ?? 0) ?? null;
    const elsewhere = alert.signal === "runs" ? "/health/pipelines" : `/health?signal=${alert.signal}`;
    const page = alert.signal === "upstream" ? definitionPath(Number.parseInt(key, 10)) : PAGES[alert.signal];
    const link = page ?? (subject?.kind ? assetPath(subject.name, "quality") : elsewhere);
    return {
      ...alert,
      subject,
      owners: owners.get(node ?? 0) ?? [],
      link,
      failure: shownFailure(graph.catalog, failure),
    };
  });
}

/** The dashboards downstream of an alert's table, nearest first. */
export function affectedDashboards(graph: LineageGraph, { subject }: Alert): LineageNode[] {
  if (!subject) return [];
  const reached = graph.walk([subject.id], "down", { limit: MAX_WALKED }).reached.map(({ vertex }) => vertex);
  const found = dashboardsAmong(graph.catalog.db).all(JSON.stringify(reached.slice(1)));
  if (found.length === 0) return [];
  const nodes = describeNodes(graph, found);
  return found.flatMap((id) => nodes.get(id) ?? []);
}
