import { z } from "zod";

const labelKey = z.string().regex(/^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]*$/u, {
  error: "must be a label's key: lower-case letters, digits, _ and -",
});

export const usageSettings = z
  .strictObject({
    showReadersTo: z
      .enum(["owners", "everyone"])
      .default("owners")
      .describe("Who sees the accounts that use a table. `owners` includes stewards."),
    labels: z
      .record(labelKey, z.enum(["dashboard", "pipeline", "test"]))
      .default({})
      .describe(
        "From a job label of yours to what its value names: `dashboard`, `pipeline` or `test`. The values are shown.",
      ),
  })
  .prefault({});

export type UsageSettings = z.output<typeof usageSettings>;
