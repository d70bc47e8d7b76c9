import { z } from "zod";
import { allowUnencrypted, exposesSecrets, UNENCRYPTED_URL } from "#catalog/util/encryption.ts";
import { HISTORY_DAYS } from "#catalog/util/time.ts";
import { RULE_NAMES } from "../convention-rules.ts";
import { domainSettings } from "../domains.ts";
import { accessSettings, teamName, teamSettings } from "./access.ts";
import { cleanupSettings } from "./cleanup.ts";
import { healthSettings } from "./health.ts";
import { labelSettings } from "./labels.ts";
import { layerSettings, presetName } from "./layers.ts";
import { notificationSettings, webhookAddress } from "./notifications.ts";
import { usageSettings } from "./usage.ts";

const USUAL_TAGS = ["pii*", "phi", "pci", "personal data", "sensitive", "confidential", "secret"];

const sensitivitySettings = z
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

const meilisearchSettings = z
  .strictObject({
    url: z.url({ protocol: /^https?$/, error: "must be an address that starts with http:// or https://" }),
    key: z.string().min(1).optional(),
    index: z
      .string()
      .regex(/^[\w-]{1,100}$/, "may hold only letters, digits, - and _")
      .default("helios")
      .describe("Give each catalog its own. `NAME-next` is used during a rebuild."),
    allowUnencrypted,
  })
  .refine((given) => !given.key || !exposesSecrets(given), UNENCRYPTED_URL);

const searchSettings = z
  .strictObject({
    semantic: z
      .boolean()
      .default(true)
      .describe("Search by meaning. With `false`, no model is fetched or run."),
    modelFolder: z.string().min(1).optional().describe("Read the model from here, and never download it."),
    meilisearch: meilisearchSettings
      .optional()
      .describe(
        "A server's `url`, and a `key` that may search and manage documents, settings, tasks and indexes.",
      ),
  })
  .prefault({});

const onboardingSettings = z
  .strictObject({
    teams: z
      .array(teamName)
      .default([])
      .describe("Who may have rows copied, besides stewards and a source's owners."),
    webhook: z
      .strictObject({
        url: webhookAddress,
        token: z
          .string()
          .regex(/^[!-~]+$/, "must be printable ASCII without spaces")
          .optional(),
        allowUnencrypted,
      })
      .refine((given) => !exposesSecrets(given), UNENCRYPTED_URL)
      .optional()
      .describe("The `url` of your ingestion tool, and any bearer `token`."),
    arrivalHours: z
      .number()
      .nonnegative()
      .default(24)
      .describe("How long a new destination may take to appear."),
  })
  .prefault({});

const lineageSettings = z
  .strictObject({
    jobEdgeDays: z
      .int()
      .min(1)
      .max(HISTORY_DAYS)
      .default(100)
      .describe("Hides an edge that no job has shown for this long. The default keeps a quarterly job."),
  })
  .prefault({});

const costSettings = z
  .strictObject({
    dailyLimitGiB: z.number().positive().optional().describe("Billing more in a day raises an alert."),
    largeTableGiB: z.number().positive().default(10).describe("Smaller tables get no advice."),
  })
  .prefault({});

const conventionSettings = z
  .strictObject({
    preset: presetName.optional().describe("No rule fires without one."),
    rules: z
      .partialRecord(z.enum(RULE_NAMES), z.enum(["error", "warning", "off"]))
      .default({})
      .describe("From a rule's name to `error`, `warning` or `off`."),
    maxFolderDepth: z.int().min(1).default(3).describe("For `folder-depth`."),
    maxWorkChain: z.int().min(1).default(3).describe("For `work-chain`."),
    maxWorkQueries: z.int().min(0).default(20).describe("For `work-queried-by-hand`, in 30 days."),
    largeSourceGiB: z.number().positive().default(100).describe("For `source-partitioned`."),
  })
  .prefault({});

/** Only these schemes, so that a configured link can never run script. */
const linkAddress = z.url({
  protocol: /^(https?|mailto|slack|msteams)$/,
  error: "must be an address that starts with https://, http://, mailto:, slack: or msteams:",
});

const link = z.strictObject({
  title: z.string().min(1),
  url: linkAddress,
  description: z.string().optional(),
});

const platformSettings = z.strictObject({
  name: z.string().min(1).default("Helios").describe("Shown in the header."),
  tagline: z
    .string()
    .default("Find, understand and trust your company's data.")
    .describe("Shown on the landing page."),
  logo: z.string().optional().describe("An image file."),
  links: z
    .array(link)
    .default([])
    .describe("Cards on the landing page, each with a `title`, a `url` and any `description`."),
  requestAccess: linkAddress
    .optional()
    .describe("The address behind **Request access**. `{name}` becomes the asset's name."),
  ask: link
    .optional()
    .describe("A `title`, `url` and any `description`, offered where the catalog has no answer."),
});

/** The parts of the configuration that the catalog's own functions read. */
export const catalogSettings = z.strictObject({
  platform: platformSettings.prefault({}),
  demo: z.boolean().default(false).describe("Marks every page as showing made-up data."),
  teams: teamSettings.describe(
    "Each team has a `name`, without `@`, commas or semicolons, and any `title` and `description`.",
  ),
  domains: domainSettings.describe("Parts of the business, each with a `name` and any `description`."),
  access: accessSettings.prefault({}),
  notifications: notificationSettings.prefault({}),
  labels: labelSettings,
  layers: z
    .array(layerSettings)
    .optional()
    .describe(
      "The warehouse's stages, in the order that data flows. Each has a `name` and any `description`. An asset is in the last whose `datasets`, `tables` or dbt `folders` match it. Patterns take `*` and `?`, in any case.",
    ),
  conventions: conventionSettings,
  cost: costSettings,
  cleanup: cleanupSettings,
  health: healthSettings,
  lineage: lineageSettings,
  onboarding: onboardingSettings,
  sensitivity: sensitivitySettings,
  usage: usageSettings,
  search: searchSettings,
});

export type CatalogSettings = z.output<typeof catalogSettings>;
