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

const usRates = Object.entries(US_RATES)
  .map(([name, rate]) => `\`${name}\` ${rate}`)
  .join(", ");

export const cleanupSettings = z
  .strictObject({
    windowDays: days(90, 7, 730).describe("How long nothing must have used an asset."),
    quarantineDays: days(14, 0, 365).describe("From the announcement to the earliest drop."),
    backupDays: days(30, 1, 3650).describe("How long a snapshot is kept."),
    longBackupDays: days(400, 1, 3650).describe(
      "The same for a table outside scratch layers that cannot be rebuilt, while the log is too short to show a yearly reader.",
    ),
    scratchLayers: z.array(z.string()).default(["sandbox"]).describe("The layers that hold scratch work."),
    prices: rates
      .partial()
      .extend({
        currency: z
          .string()
          .regex(/^[A-Z]{3}$/, "must be a code such as USD")
          .default("USD")
          .describe("Its three-letter code."),
        byLocation: z
          .record(z.string(), rates.partial())
          .default({})
          .describe("Other rates, by location: `{ eu: { perTiBScanned: 7 } }`."),
      })
      .prefault({})
      .describe(`Storage is per GiB and month. The defaults are those of the US multi-region: ${usRates}.`),
  })
  .prefault({});

export type CleanupSettings = z.output<typeof cleanupSettings>;
