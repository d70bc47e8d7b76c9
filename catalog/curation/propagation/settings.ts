import { z } from "zod";

const USUAL_TAGS = ["pii*", "phi", "pci", "personal data", "sensitive", "confidential", "secret"];

export const sensitivitySettings = z
  .strictObject({
    /** Column tags that say how sensitive a value is, and so follow it down lineage. Patterns, in any case. */
    tags: z.array(z.string().trim().min(1)).default(USUAL_TAGS),
    /** Given to a column when a suggestion is accepted. It always counts as one of `tags`. */
    personalTag: z
      .string()
      .trim()
      .min(1)
      .max(100)
      .regex(/^[^,;]*$/, "must not hold a comma or a semicolon")
      .default("pii"),
  })
  .prefault({});
