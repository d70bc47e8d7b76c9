// The part of the configuration that belongs to the data folder, so that every process follows the same.

import { type CatalogSettings, catalogSettings } from "#catalog/model/settings/catalog.ts";
import { chooseLayers, type Layer } from "#catalog/model/settings/layers.ts";
import type { Channel } from "#catalog/model/settings/notifications.ts";
import type { Database } from "#db/open.ts";
import { upsert } from "#db/queries.ts";
import { catalogRules } from "#db/schema/crawls.ts";

/** One of the file's sources, without what it takes to connect to it. */
export interface ListedSource {
  name: string;
  type: string;
  schedule?: string;
  upstream: boolean;
  /** A digest of the settings that say what it reads. */
  fingerprint: string;
}

export interface Rules {
  file: (typeof catalogRules.$inferSelect)["file"];
  settings: SharedSettings;
  sources: ListedSource[];
}

/** Who is told of what is a rule. The addresses and passwords that reach them are secrets, and stay out. */
export function sharedPartOf({ platform, search, notifications, onboarding, ...rest }: CatalogSettings) {
  const { email, channels } = notifications;
  const { webhook, ...plainOnboarding } = onboarding;
  const shared = {
    // A configuration has more than the catalog's settings: its server, and its sources with their secrets.
    ...(Object.fromEntries(
      Object.entries(rest).filter(([key]) => key in catalogSettings.shape),
    ) as typeof rest),
    onboarding: plainOnboarding,
    search: { semantic: search.semantic, modelFolder: search.modelFolder },
    notifications: {
      email: email && { from: email.from, domains: email.domains },
      channels: channels.map(({ name, type, teams }): Omit<Channel, "url"> => ({ name, type, teams })),
      hasWebhook: webhook !== undefined,
    },
  };
  // As it reads back from the database, so that the two can be compared.
  return JSON.parse(JSON.stringify(shared)) as typeof shared;
}

export type SharedSettings = ReturnType<typeof sharedPartOf>;

/** Absent until a configuration was first applied, as in a data folder that 0.1.0 left. */
export function storedRules(db: Database): Rules | undefined {
  const { file, settings, sources } = catalogRules;
  return db.select({ file, settings, sources }).from(catalogRules).get() as Rules | undefined;
}

export function revisionOfRules(db: Database): number | undefined {
  return db.$prepare("select revision from catalog_rules").pluck().get() as number | undefined;
}

/** Call inside a transaction. */
export function saveRules(db: Database, rules: Rules): void {
  const set = { ...rules, revision: (revisionOfRules(db) ?? 0) + 1 };
  upsert(db, catalogRules, ["id"], { id: 1, ...set });
}

export type SettingsInForce = CatalogSettings & { layers: Layer[] };

/** The stored rules, with this process's own branding, search engine and secrets. */
export function settingsInForce(db: Database, own: CatalogSettings): SettingsInForce {
  const shared = storedRules(db)?.settings;
  const settings = shared ? withOwn(shared, own) : own;
  return { ...settings, layers: chooseLayers(settings.layers, settings.conventions.preset) };
}

/** A route whose address this process lacks is blank. That is enough to queue for it, and only a portal sends. */
function withOwn({ notifications, ...shared }: SharedSettings, own: CatalogSettings): CatalogSettings {
  // Parsed again, so that a setting which a later release adds has its default.
  const rules = catalogSettings.parse(shared);
  const { email, channels, hasWebhook } = notifications;
  const urlOf = (name: string) => own.notifications.channels.find((it) => it.name === name)?.url ?? "";
  return {
    ...rules,
    platform: own.platform,
    search: own.search,
    notifications: {
      email: email && { host: "", security: "starttls", ...own.notifications.email, ...email },
      channels: channels.map((channel) => ({ ...channel, url: urlOf(channel.name) })),
    },
    onboarding: {
      ...rules.onboarding,
      webhook: hasWebhook ? (own.onboarding.webhook ?? { url: "" }) : undefined,
    },
  };
}
