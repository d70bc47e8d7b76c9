import { z } from "zod";

const USUAL_TAGS = ["pii*", "phi", "pci", "personal data", "sensitive", "confidential", "secret"];

export const sensitivitySettings = z
  .strictObject({
    tags: z
      .array(z.string().trim().min(1))
      .default(USUAL_TAGS)
      .describe("Patterns, in any case, of the column tags that follow a value down lineage."),
    personalTag: z
      .string()
      .trim()
      .min(1)
      .max(100)
      .regex(/^[^,;]*$/, "must not hold a comma or a semicolon")
      .default("pii")
      .describe("Added when a suggestion is accepted. It always counts as one of `tags`."),
  })
  .prefault({});
