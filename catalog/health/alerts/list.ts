import { and, count, desc, eq, isNotNull, isNull, notInArray, or, type SQL } from "drizzle-orm";
import { z } from "zod";
import type { VisibleCatalog } from "#catalog/access";
import { LineageGraph } from "#catalog/lineage";
import { SIGNALS } from "#catalog/model/signals.ts";
import { counted, type Paging, rangeOf } from "#catalog/util/paging.ts";
import { flagParam } from "#catalog/util/validation.ts";
import { alerts } from "#db/schema/health.ts";
import { affectedDashboards, describeAlerts } from "./describe.ts";
import { alertsVisibleTo } from "./places.ts";

const DASHBOARDS_SHOWN = 3;
const EFFECTS_SHOWN = 20;

export const alertQuery = z.object({
  signal: z.enum(SIGNALS).optional(),
  state: z.enum(["open", "resolved"]).default("open"),
  grouped: flagParam.describe(
    "Lists an open alert that follows from another only among that one's `effects`",
  ),
});

interface Selection extends Omit<z.output<typeof alertQuery>, "grouped">, Paging {
  grouped?: boolean;
  node?: number;
}

/** Open alerts come red first and then newest first; resolved ones, last resolved first. */
export function listAlerts(catalog: VisibleCatalog, { signal, state, node, grouped, ...paging }: Selection) {
  const { offset, limit } = rangeOf(paging);
  const { db } = catalog;
  const isVisible = alertsVisibleTo(catalog);
  const isShownOpen = and(isNull(alerts.resolvedAt), isVisible);
  const shownOpen = (condition: SQL) =>
    db
      .select()
      .from(alerts)
      .where(and(condition, isShownOpen))
      .orderBy(desc(alerts.severity), alerts.since)
      .all();
  const causes = db.select({ id: alerts.id }).from(alerts).where(isShownOpen);
  const wanted = and(
    state === "open" ? isShownOpen : and(isNotNull(alerts.resolvedAt), isVisible),
    signal && eq(alerts.signal, signal),
    node === undefined ? undefined : eq(alerts.node, node),
    grouped && state === "open" ? or(isNull(alerts.causeId), notInArray(alerts.causeId, causes)) : undefined,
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
  const briefly = (some: typeof rows) =>
    describeAlerts(graph, some).map(({ id, title, severity, link }) => ({ id, title, severity, link }));
  return {
    ...counted(db.select({ all: count() }).from(alerts).where(wanted).get()?.all ?? 0, paging),
    items: describeAlerts(graph, rows).map((alert, at) => {
      const dashboards = state === "open" ? affectedDashboards(graph, alert) : [];
      const causeId = state === "open" && rows[at]?.causeId;
      const effects = state === "open" ? shownOpen(eq(alerts.causeId, alert.id)) : [];
      return {
        ...alert,
        cause: (causeId && briefly(shownOpen(eq(alerts.id, causeId)))[0]) || null,
        effects: briefly(effects.slice(0, EFFECTS_SHOWN)),
        effectCount: effects.length,
        dashboards: dashboards.slice(0, DASHBOARDS_SHOWN),
        dashboardCount: dashboards.length,
      };
    }),
  };
}

export type ListedAlert = ReturnType<typeof listAlerts>["items"][number];
