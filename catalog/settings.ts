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
  name: z.string().min(1).default("Helios"),
  tagline: z.string().default("Find, understand and trust your company's data."),
  logo: z.string().optional(),
  links: z.array(link).default([]),
  /** `{name}` in the address becomes the asset's name. */
  requestAccess: linkAddress.optional(),
  /** How to reach the data team, offered wherever the catalog has no answer. */
  ask: link.optional(),
});

/** The parts of the configuration that the catalog's own functions read. */
export const catalogSettings = z.strictObject({
  platform: platformSettings.prefault({}),
  /** Marks every page as showing made-up data. */
  demo: z.boolean().default(false),
  teams: teamSettings,
  access: accessSettings.prefault({}),
  notifications: notificationSettings.prefault({}),
  layers: z.array(layerSettings).optional(),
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
