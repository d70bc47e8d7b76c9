import { z } from "zod";
import { presetName } from "../../inventory/layer-presets.ts";
import { RULE_NAMES } from "./rule-book.ts";

export const conventionSettings = z
  .strictObject({
    preset: presetName.optional().describe("No rule fires without one."),
    rules: z
      .partialRecord(z.enum(RULE_NAMES), z.enum(["error", "warning", "off"]))
      .default({})
      .describe("From a rule's name to `error`, `warning` or `off`."),
    maxFolderDepth: z.int().min(1).default(3).describe("For `folder-depth`."),
    maxWorkChain: z.int().min(1).default(3).describe("For `work-chain`."),
    maxWorkQueries: z.int().min(0).default(20).describe("For `work-queried-by-hand`, in 30 days."),
    largeSourceGiB: z.number().positive().default(100).describe("For `source-partitioned`."),
  })
  .prefault({});
