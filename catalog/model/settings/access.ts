import { z } from "zod";

const lowerCase = z.string().trim().toLowerCase();

export const emailAddress = lowerCase
  .max(254)
  .regex(/^[^\s\p{C}@<>()[\],;:"\\]+@[\p{L}\p{N}.-]+$/u, "must be an e-mail address");

export const domainName = lowerCase.regex(
  /^[\p{L}\p{N}-]+(\.[\p{L}\p{N}-]+)+$/u,
  "must be a domain such as example.com",
);

export const domainOf = (email: string): string => email.slice(email.lastIndexOf("@") + 1);

/** Never holds an `@`, so that a name alone tells a team from a person. */
export const teamName = lowerCase
  .max(100)
  .regex(/^[^\p{C}@,;]+$/u, "must be a team's name, without @, commas or semicolons");

const personOrTeam = z.union([emailAddress, teamName], {
  error: "must be an e-mail address or a team's name",
});

/** `dataset` or `project.dataset`, with `*` for any run of characters. */
export const datasetPattern = z
  .string()
  .trim()
  .max(1_024)
  .regex(/^[\p{L}\p{N}_*.:-]+$/u, "must be a dataset's name, such as hr, acme.hr or acme.hr_*");

const team = z.strictObject({
  name: teamName,
  title: z.string().min(1).optional(),
  description: z.string().optional(),
  members: z.array(emailAddress).default([]).describe("E-mail addresses."),
  groups: z
    .array(lowerCase.min(1))
    .default([])
    .describe("The sign-in provider's groups whose holders are members."),
  serviceAccounts: z
    .array(emailAddress)
    .default([])
    .describe("Accounts whose work is the team's. They get no rights from it."),
  email: emailAddress.optional().describe("A shared mailbox."),
  chat: z
    .url({ protocol: /^(https?|slack|msteams)$/, error: "must be a link to a chat channel" })
    .optional()
    .describe("A link to where the team can be asked."),
});

/** For a list whose entries are told apart by name. */
export function refuseRepeatedNames(entries: { name: string }[], context: z.RefinementCtx): void {
  const seen = new Set<string>();
  entries.forEach(({ name }, index) => {
    if (seen.has(name)) context.addIssue({ code: "custom", path: [index, "name"], message: "is used twice" });
    seen.add(name);
  });
}

export const teamSettings = z.array(team).superRefine(refuseRepeatedNames).default([]);

export const accessSettings = z.strictObject({
  admins: z.array(personOrTeam).default([]).describe("People and teams who administer."),
  stewards: z.array(personOrTeam).default([]).describe("People and teams who are stewards."),
  emailDomains: z
    .array(domainName)
    .default([])
    .describe(
      "Where a label such as `owner: ana` looks for its person. By default, the administrators' domains.",
    ),
  teamGroups: z
    .array(z.string().min(1))
    .default([])
    .describe(
      "Patterns of groups that join the team of their own name, unless it has a right, `members` or `groups`.",
    ),
  restricted: z
    .array(
      z.strictObject({
        datasets: z.array(datasetPattern).min(1),
        teams: z.array(teamName).default([]),
        upcoming: z
          .boolean()
          .default(false)
          .describe("No crawl has found these datasets yet, so matching none is no mistake."),
      }),
    )
    .default([])
    .describe("Each entry has patterns of `datasets`, and the `teams` that may see them."),
});
