import { z } from "zod";

const hours = (usual: number) => z.number().nonnegative().default(usual);
const whole = (usual: number, least = 1) => z.number().int().min(least).default(usual);

export const healthSettings = z
  .strictObject({
    /** Tables, as `project.dataset.table` or `dataset.table` with `*`, that raise no alerts. */
    ignore: z.array(z.string().min(1)).default([]),
    crawls: z.strictObject({ graceHours: hours(6), unscheduledHours: hours(168) }).prefault({}),
    freshness: z
      .strictObject({
        learn: z.boolean().default(true),
        graceHours: hours(6),
        redAfterMissed: whole(3),
        finishedAfterDays: whole(14),
      })
      .prefault({}),
    rowCounts: z
      .strictObject({
        dropPercent: z.number().positive().max(100).default(30),
        growthPercent: z.number().positive().default(100),
        minRows: whole(1_000),
        holdDays: whole(3),
      })
      .prefault({}),
    spendWarningPercent: z.number().positive().max(100).default(80),
    /** A test or job that says nothing new for this long no longer counts as failing. */
    silentDays: whole(35),
    digestMinutes: whole(5, 0),
    settleMinutes: whole(60, 0),
    history: z.strictObject({ entries: whole(100, 10), days: whole(180, 35) }).prefault({}),
  })
  .prefault({});

export type HealthSettings = z.output<typeof healthSettings>;
