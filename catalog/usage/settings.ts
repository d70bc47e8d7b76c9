import { z } from "zod";

const labelKey = z.string().regex(/^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]*$/u, {
  error: "must be a label's key: lower-case letters, digits, _ and -",
});

export const usageSettings = z
  .strictObject({
    /** Who may see which accounts read a table. `owners` takes in stewards. */
    showReadersTo: z.enum(["owners", "everyone"]).default("owners"),
    /** Job labels of the company's own whose value names a dashboard, pipeline or test. */
    labels: z.record(labelKey, z.enum(["dashboard", "pipeline", "test"])).default({}),
  })
  .prefault({});

export type UsageSettings = z.output<typeof usageSettings>;
