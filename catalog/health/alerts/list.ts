import { and, count, desc, eq, isNotNull, isNull } from "drizzle-orm";
import { z } from "zod";
import type { VisibleCatalog } from "#catalog/access";
import { LineageGraph } from "#catalog/lineage";
import { SIGNALS } from "#catalog/model/signals.ts";
import { counted, type Paging, rangeOf } from "#catalog/util/paging.ts";
import { alerts } from "#db/schema/health.ts";
import { affectedDashboards, describeAlerts } from "./describe.ts";
import { alertsVisibleTo } from "./places.ts";

const DASHBOARDS_SHOWN = 3;

export const alertQuery = z.object({
  signal: z.enum(SIGNALS).optional(),
  state: z.enum(["open", "resolved"]).default("open"),
});

interface Selection extends z.output<typeof alertQuery>, Paging {
  node?: number;
}

/** Open alerts come red first and then newest first; resolved ones, last resolved first. */
export function listAlerts(catalog: VisibleCatalog, { signal, state, node, ...paging }: Selection) {
  const { offset, limit } = rangeOf(paging);
  const { db } = catalog;
  const wanted = and(
    (state === "open" ? isNull : isNotNull)(alerts.resolvedAt),
    signal && eq(alerts.signal, signal),
    node === undefined ? undefined : eq(alerts.node, node),
    alertsVisibleTo(catalog),
  );
  const order = state === "open" ? [desc(alerts.severity), desc(alerts.since)] : [desc(alerts.resolvedAt)];
  const rows = db
    .select()
    .from(alerts)
    .where(wanted)
    .orderBy(...order, alerts.id)
    .limit(limit)
    .offset(offset)
    .all();
  const graph = new LineageGraph(catalog);
  return {
    ...counted(db.select({ all: count() }).from(alerts).where(wanted).get()?.all ?? 0, paging),
    items: describeAlerts(graph, rows).map((alert) => {
      const dashboards = state === "open" ? affectedDashboards(graph, alert) : [];
      return {
        ...alert,
        dashboards: dashboards.slice(0, DASHBOARDS_SHOWN),
        dashboardCount: dashboards.length,
      };
    }),
  };
}

export type ListedAlert = ReturnType<typeof listAlerts>["items"][number];
