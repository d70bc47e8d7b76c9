import { z } from "zod";
import { emailAddress } from "./settings/access.ts";

// What people may enter, whether by form, API or CSV. An absent field stays; an empty one is withdrawn.

const LONGEST_DESCRIPTION = 20_000;
export const LONGEST_LIST = 50;

export const descriptionInput = z.string().max(LONGEST_DESCRIPTION);

const item = (longest: number) =>
  z
    .string()
    .trim()
    .min(1)
    .max(longest)
    .regex(/^[^,;\p{Cc}]*$/u, "must not hold a comma, a semicolon or a line break");

export const ownerInput = item(254).refine(
  (name) => !name.includes("@") || emailAddress.safeParse(name).success,
  "must be one e-mail address or a team's name",
);

export const ownersInput = z.array(ownerInput).max(LONGEST_LIST);
export const tagsInput = z.array(item(100)).max(LONGEST_LIST);

export const dayInput = z.iso.date("must be a date such as 2027-03-31");

export const deprecationInput = z.strictObject({
  note: z.string().trim().max(2_000).optional(),
  replacement: z.string().trim().max(2_000).nullish().describe("The name of the asset to use instead"),
  date: dayInput.nullish().describe("The day on which the asset may go"),
});

/** A source may have given items that nobody could type. */
const removedItems = z.array(z.string()).max(1_000).optional();

const described = {
  description: descriptionInput.nullish(),
  tags: tagsInput.nullish(),
  addTags: tagsInput.optional().describe("Added to those that it has now, whoever set them"),
  removeTags: removedItems,
};

export const changesInput = z.strictObject({
  ...described,
  owners: ownersInput.nullish(),
  addOwners: ownersInput.optional().describe("Added to those that it has now, whoever set them"),
  removeOwners: removedItems,
  certified: z.boolean().optional(),
  deprecation: deprecationInput.nullish(),
  columns: z
    .array(z.strictObject({ path: z.string().min(1), ...described }))
    .max(10_000)
    .optional(),
});

export type Changes = z.input<typeof changesInput>;
