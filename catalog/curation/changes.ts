import { z } from "zod";

// What people may enter, whether by form, API or CSV. An absent field stays; an empty one is withdrawn.

export const LONGEST_DESCRIPTION = 20_000;

export const descriptionInput = z.string().max(LONGEST_DESCRIPTION);

/** Commas and semicolons separate the items wherever a list is typed. */
const listOf = (longest: number) =>
  z
    .array(
      z
        .string()
        .trim()
        .min(1)
        .max(longest)
        .regex(/^[^,;\p{Cc}]*$/u, "must not hold a comma, a semicolon or a line break"),
    )
    .max(50);

export const ownersInput = listOf(254);
export const tagsInput = listOf(100);

export function splitList(typed: string): string[] {
  return typed
    .split(/[,;\r\n]/)
    .map((item) => item.trim())
    .filter(Boolean);
}

export const dayInput = z.iso.date("must be a date such as 2027-03-31");

export const deprecationInput = z.strictObject({
  note: z.string().trim().max(2_000).default(""),
  replacement: z.string().trim().max(2_000).nullish().describe("The name of the asset to use instead"),
  date: dayInput.nullish().describe("The day on which the asset may go"),
});

const described = { description: descriptionInput.nullish(), tags: tagsInput.nullish() };

export const changesInput = z.strictObject({
  ...described,
  owners: ownersInput.nullish(),
  certified: z.boolean().optional(),
  deprecation: deprecationInput.nullish(),
  columns: z
    .array(z.strictObject({ path: z.string().min(1), ...described }))
    .max(10_000)
    .optional(),
});

export type Changes = z.input<typeof changesInput>;
