import { accessEndpoints } from "./access.ts";
import { assetEndpoints } from "./assets.ts";
import { cleanupEndpoints } from "./cleanup.ts";
import { conventionEndpoints } from "./conventions.ts";
import { costEndpoints } from "./cost.ts";
import { crawlEndpoints } from "./crawls.ts";
import { curationEndpoints } from "./curation.ts";
import { declaredEndpoints } from "./declared.ts";
import { domainEndpoints } from "./domains.ts";
import type { Endpoint } from "./endpoint.ts";
import { glossaryEndpoints } from "./glossary.ts";
import { healthEndpoints } from "./health.ts";
import { lineageEndpoints } from "./lineage.ts";
import { notificationEndpoints } from "./notifications.ts";
import { onboardingEndpoints } from "./onboarding.ts";
import { openLineageEndpoints } from "./openlineage.ts";
import { platformEndpoints } from "./platform.ts";
import { searchEndpoints } from "./search.ts";
import { sensitivityEndpoints } from "./sensitivity.ts";
import { sourceEndpoints } from "./sources.ts";
import { spreadsheetEndpoints } from "./spreadsheets.ts";
import { stewardshipEndpoints } from "./stewardship.ts";
import { usageEndpoints } from "./usage.ts";
import { writeBackEndpoints } from "./write-back.ts";

/** By the tags of the OpenAPI description, from which generated clients name their classes. */
export const endpointsByTag: Record<string, Endpoint[]> = {
  Search: searchEndpoints,
  Assets: assetEndpoints,
  Lineage: lineageEndpoints,
  Usage: usageEndpoints,
  Cleanup: cleanupEndpoints,
  Conventions: conventionEndpoints,
  Cost: costEndpoints,
  Health: healthEndpoints,
  Events: openLineageEndpoints,
  Sources: sourceEndpoints,
  Onboarding: onboardingEndpoints,
  Crawls: crawlEndpoints,
  Declarations: declaredEndpoints,
  Access: accessEndpoints,
  Notifications: notificationEndpoints,
  Curation: [...curationEndpoints, ...spreadsheetEndpoints],
  Stewardship: stewardshipEndpoints,
  Domains: domainEndpoints,
  Glossary: glossaryEndpoints,
  Sensitivity: sensitivityEndpoints,
  WriteBack: writeBackEndpoints,
  Platform: platformEndpoints,
};

export const endpoints = Object.values(endpointsByTag).flat();
