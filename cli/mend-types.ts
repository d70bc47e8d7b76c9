import { z } from "zod";

const numeric = z.string().trim().min(1).pipe(z.coerce.number<string>());

/** How to read a value of the wrong type, where it can mean only one thing. */
const READINGS: Record<string, z.ZodType> = {
  number: numeric,
  int: numeric,
  boolean: z.stringbool(),
  // With a separator in it, it may be several names.
  array: z
    .string()
    .regex(/^[^\s,;]+$/)
    .transform((item) => [item]),
};

/**
 * Mends the faults that people make in YAML without being unclear: `"60"` for 60, which every value from the
 * environment is, `no` for false, and one name for a list of one.
 */
export function mendTypes(settings: unknown, issues: z.core.$ZodIssue[]): void {
  for (const issue of issues) {
    const key = issue.path.at(-1);
    if (issue.code !== "invalid_type" || key === undefined) continue;
    const parent = issue.path.slice(0, -1).reduce((value, step) => Object(value)[step], settings);
    const meant = READINGS[issue.expected]?.safeParse(Object(parent)[key]);
    if (meant?.success) Object(parent)[key] = meant.data;
  }
}
