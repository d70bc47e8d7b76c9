import { z } from "zod";

const LABEL_MEANINGS = [
  "owner",
  "team",
  "tag",
  "deprecated",
  "removal-date",
  "certified",
  "hold",
  "domain",
  "ignore",
] as const;

export type LabelMeaning = (typeof LABEL_MEANINGS)[number];

const labelPattern = z
  .string()
  .max(200)
  .regex(/^[\p{L}\p{N}_*?-]+(=[\p{L}\p{N}_*?-]+)?$/u, "must be a label's key, or key=value");

export const labelSettings = z
  .record(labelPattern, z.enum(LABEL_MEANINGS))
  .default({})
  .describe(
    `From a table's or dataset's label, as \`key\` or \`key=value\` with any \`*\`, to what it means: ${LABEL_MEANINGS.map((it) => `\`${it}\``).join(", ")}.`,
  );

export type LabelSettings = z.output<typeof labelSettings>;
