import { z } from "zod";

const price = z.number().nonnegative();
const days = (usual: number, least: number, most: number) =>
  z.number().int().min(least).max(most).default(usual);

const rates = z.strictObject({
  activeLogical: price,
  longTermLogical: price,
  activePhysical: price,
  longTermPhysical: price,
  perTiBScanned: price,
  perSlotHour: price,
});

/** Storage is priced per GiB and month. */
export type Rates = z.output<typeof rates>;

export const US_RATES: Rates = {
  activeLogical: 0.02,
  longTermLogical: 0.01,
  activePhysical: 0.04,
  longTermPhysical: 0.02,
  perTiBScanned: 6.25,
  // The Enterprise edition, without a commitment.
  perSlotHour: 0.06,
};

export const cleanupSettings = z
  .strictObject({
    windowDays: days(90, 7, 730),
    quarantineDays: days(14, 0, 365),
    backupDays: days(30, 1, 3650),
    longBackupDays: days(400, 1, 3650),
    /** Layers whose datasets hold only scratch work. */
    scratchLayers: z.array(z.string()).default(["sandbox"]),
    prices: rates
      .partial()
      .extend({
        currency: z
          .string()
          .regex(/^[A-Z]{3}$/, "must be a code such as USD")
          .default("USD"),
        byLocation: z.record(z.string(), rates.partial()).default({}),
      })
      .prefault({}),
  })
  .prefault({});

export type CleanupSettings = z.output<typeof cleanupSettings>;
