import { z } from "zod";
import { descriptionInput } from "#catalog/model/fields/standard.ts";
import { nameKey } from "#catalog/model/terms.ts";

const MAX_SYNONYMS = 50;
export const MAX_LINKS = 200;

const line = (longest: number) =>
  z
    .string()
    .trim()
    .max(longest)
    .regex(/^\P{Cc}*$/u, "must be one line");

const termName = line(100).refine((name) => nameKey(name) !== "", "must hold a letter or a digit");

const fields = {
  name: termName,
  // Browsers send a form's line breaks as CRLF, which must not look like a change.
  definition: descriptionInput
    .trim()
    .min(1)
    .overwrite((text) => text.replaceAll("\r\n", "\n")),
  synonyms: z.array(termName.regex(/^[^,;]*$/, "must not hold a comma or a semicolon")).max(MAX_SYNONYMS),
  owner: line(254).nullable().describe("An e-mail address, or a team's name"),
  links: z
    .array(line(2_000).min(1))
    .max(MAX_LINKS)
    .describe("The official assets and columns, by name: `dataset.table` or `dataset.table.column`"),
  dashboard: z
    .strictObject({
      title: line(200).min(1),
      url: z.url({ protocol: /^https?$/, error: "must be an address that starts with https://" }).max(2_000),
    })
    .nullable(),
};

/** An absent field stays as it is. */
export const termChanges = z.strictObject({ ...fields, removed: z.boolean() }).partial();

export const newTerm = z.strictObject(fields).partial().required({ name: true, definition: true });

export type TermChanges = z.input<typeof termChanges>;
