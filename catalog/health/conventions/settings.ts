import { z } from "zod";
import { presetName } from "../../inventory/layer-presets.ts";
import { RULE_NAMES } from "./rule-book.ts";

export const conventionSettings = z
  .strictObject({
    /** No rule fires without one. */
    preset: presetName.optional(),
    rules: z.partialRecord(z.enum(RULE_NAMES), z.enum(["error", "warning", "off"])).default({}),
    maxFolderDepth: z.int().min(1).default(3),
    maxWorkChain: z.int().min(1).default(3),
    maxWorkQueries: z.int().min(0).default(20),
    largeSourceGiB: z.number().positive().default(100),
  })
  .prefault({});
