// A domain is a named part of the business, made of whole datasets.
import { z } from "zod";
import { datasetPattern, refuseRepeatedNames } from "./settings/access.ts";

export interface Domain {
  /** It stays when the domain is renamed. */
  key: string;
  name: string;
}

/** A dataset's domain, and what put it there. */
export interface DomainMembership extends Domain {
  from: "edit" | "label" | "pattern";
}

/** A label holds no capitals or spaces, so `customer_success` is "Customer Success". */
export const domainKey = (name: string): string =>
  name
    .normalize("NFKC")
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, "-");

export const domainNameInput = z
  .string()
  .trim()
  .max(100)
  .regex(/^\P{Cc}*$/u, "must be one line")
  .regex(/[\p{L}\p{N}]/u, "must hold a letter or a digit");

export const domainDefinition = z.strictObject({
  name: domainNameInput,
  description: z.string().trim().max(500).optional(),
  owner: z.string().trim().max(254).optional().describe("An e-mail address, or a team's name."),
  datasets: z
    .array(datasetPattern)
    .max(200)
    .optional()
    .describe("Patterns of datasets. Where several domains match, the longest pattern wins."),
});

export const domainSettings = z
  .array(domainDefinition)
  .superRefine((domains, context) =>
    refuseRepeatedNames(
      domains.map(({ name }) => ({ name: domainKey(name) })),
      context,
    ),
  )
  .default([]);
