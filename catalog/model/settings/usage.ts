import { z } from "zod";
import { emailAddress } from "./access.ts";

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
    links: z
      .record(labelKey, z.url({ protocol: /^https?$/, error: "must be an http:// or https:// address" }))
      .default({})
      .describe(
        "From a tool, such as `looker`, or a label to its dashboards' address. `{id}` is the label's value.",
      ),
    keepLiteralsFor: z
      .array(emailAddress)
      .default([])
      .describe("Pipeline accounts whose SQL keeps its literals in lineage and in exports."),
  })
  .prefault({});

export type UsageSettings = z.output<typeof usageSettings>;
