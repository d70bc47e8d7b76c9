import { z } from "zod";
import { accessSettings, teamSettings } from "./access/settings.ts";
import { cleanupSettings } from "./cleanup/settings.ts";
import { sensitivitySettings } from "./curation/propagation/settings.ts";
import { conventionSettings } from "./health/conventions/settings.ts";
import { costSettings } from "./health/cost/settings.ts";
import { healthSettings } from "./health/settings.ts";
import { layerSettings } from "./inventory/layer-presets.ts";
import { lineageSettings } from "./lineage/settings.ts";
import { notificationSettings } from "./notifications/settings.ts";
import { onboardingSettings } from "./onboarding/settings.ts";
import { searchSettings } from "./search/settings.ts";
import { usageSettings } from "./usage/settings.ts";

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
  access: accessSettings.prefault({}),
  notifications: notificationSettings.prefault({}),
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
