import { z } from "zod";

const hours = (usual: number) => z.number().nonnegative().default(usual);
const whole = (usual: number, least = 1) => z.number().int().min(least).default(usual);

export const healthSettings = z
  .strictObject({
    ignore: z
      .array(z.string().min(1))
      .default([])
      .describe("Tables that raise no alerts, as `dataset.table` or `project.dataset.table`, with `*`."),
    crawls: z
      .strictObject({
        graceHours: hours(6).describe("How long after its schedule a crawl is overdue."),
        unscheduledHours: hours(168).describe("The same, after the last crawl, without a schedule."),
      })
      .prefault({}),
    freshness: z
      .strictObject({
        learn: z.boolean().default(true).describe("Judge tables with no declared limit by their rhythm."),
        graceHours: hours(6).describe("How late a write may be."),
        redAfterMissed: whole(3).describe("Missed writes that make an alert red."),
        finishedAfterDays: whole(14).describe("Silence after which a table counts as finished."),
      })
      .prefault({}),
    rowCounts: z
      .strictObject({
        dropPercent: z.number().positive().max(100).default(30).describe("The least drop that alerts."),
        growthPercent: z.number().positive().default(100).describe("The least growth that alerts."),
        minRows: whole(1_000).describe("Smaller tables are not judged."),
        holdDays: whole(3).describe("How long until a new count is normal."),
      })
      .prefault({}),
    spendWarningPercent: z
      .number()
      .positive()
      .max(100)
      .default(80)
      .describe("The share of `cost.dailyLimitGiB` that is amber."),
    silentDays: whole(35).describe("A test or job that is silent this long stops alerting."),
    digestMinutes: whole(5, 0).describe("The least time between digests."),
    settleMinutes: whole(60, 0).describe("How long an alert stays resolved before that is sent."),
    history: z
      .strictObject({
        entries: whole(100, 10).describe("Results kept for each test, and runs for each job."),
        days: whole(180, 35).describe("How long resolved alerts, silent tests and silent jobs are kept."),
      })
      .prefault({}),
  })
  .prefault({});

export type HealthSettings = z.output<typeof healthSettings>;
