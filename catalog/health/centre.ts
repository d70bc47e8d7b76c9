import { and, count, gt, isNull, or, sql } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { dailySpend } from "#catalog/cost";
import { type Light, type Severity, SIGNALS, type Signal, worstOf } from "#catalog/model/signals.ts";
import { DAY, dayOf } from "#catalog/util/time.ts";
import { alerts } from "#db/schema/health.ts";
import { listAlerts } from "./alerts/list.ts";
import { alertsVisibleTo } from "./alerts/places.ts";
import { isMonitored } from "./monitored.ts";

const TREND_DAYS = 30;

export interface SignalState extends Record<Severity, number> {
  signal: Signal;
  light: Light;
  /** The alerts that were open at some time on each day, oldest first. */
  trend: ({ day: string } & Record<Severity, number>)[];
}

/** Alerts that were open since the day `from`, counted by when they began and ended, in days since 1970. */
function alertSpans(catalog: VisibleCatalog, from: number) {
  const firstDay = sql<number>`max(${alerts.since} / ${sql.raw(`${DAY}`)}, ${from})`.as("first_day");
  const lastDay = sql<number | null>`${alerts.resolvedAt} / ${sql.raw(`${DAY}`)}`.as("last_day");
  return catalog.db
    .select({ signal: alerts.signal, severity: alerts.severity, firstDay, lastDay, total: count() })
    .from(alerts)
    .where(and(or(isNull(alerts.resolvedAt), gt(alerts.resolvedAt, from * DAY)), alertsVisibleTo(catalog)))
    .groupBy(alerts.signal, alerts.severity, sql`first_day`, sql`last_day`)
    .all();
}

function tally(spans: { severity: Severity; total: number }[]): Record<Severity, number> {
  const totals = { red: 0, amber: 0 };
  for (const { severity, total } of spans) totals[severity] += total;
  return totals;
}

/** Each signal's light and trend, from the alerts that the caller may see. */
export function readHealth(catalog: VisibleCatalog) {
  const today = Math.floor(catalog.now() / DAY);
  const days = Array.from({ length: TREND_DAYS }, (_, index) => today - TREND_DAYS + 1 + index);
  const spans = alertSpans(catalog, today - TREND_DAYS + 1);
  const spend = dailySpend(catalog, TREND_DAYS);
  const isJudged = (signal: Signal) =>
    signal === "spend" ? spend.limitBytes !== null && spend.days.length > 0 : isMonitored(catalog, signal);

  // Onboarding stays out of sight until it is used.
  const shown = SIGNALS.filter((signal) => signal !== "upstream" || isJudged(signal));
  const signals = shown.map((signal): SignalState => {
    const own = spans.filter((span) => span.signal === signal);
    const open = tally(own.filter(({ lastDay }) => lastDay === null));
    const openOn = (day: number) =>
      own.filter(({ firstDay, lastDay }) => firstDay <= day && day <= (lastDay ?? day));
    return {
      signal,
      light: open.red > 0 ? "red" : open.amber > 0 ? "amber" : isJudged(signal) ? "green" : "none",
      ...open,
      trend: days.map((day) => ({ day: dayOf(day * DAY), ...tally(openOn(day)) })),
    };
  });
  return {
    light: worstOf(signals.map(({ light }) => light)),
    openAlerts: signals.reduce((sum, { red, amber }) => sum + red + amber, 0),
    signals,
    spend,
  };
}

export type Health = ReturnType<typeof readHealth>;

/** The worst of the lights, without working out each. */
export function summariseHealth(catalog: VisibleCatalog) {
  const { total } = listAlerts(catalog, { state: "open", grouped: true, limit: 0 });
  const open = catalog.db
    .selectDistinct({ severity: alerts.severity })
    .from(alerts)
    .where(and(isNull(alerts.resolvedAt), alertsVisibleTo(catalog)))
    .all();
  const lights: Light[] = [
    isMonitored(catalog, "crawls") ? "green" : "none",
    ...open.map(({ severity }) => severity),
  ];
  return { light: worstOf(lights), openAlerts: total };
}
