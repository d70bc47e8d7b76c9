import { accessEndpoints } from "./access.ts";
import { assetEndpoints } from "./assets.ts";
import { cleanupEndpoints } from "./cleanup.ts";
import { conventionEndpoints } from "./conventions.ts";
import { costEndpoints } from "./cost.ts";
import { crawlEndpoints } from "./crawls.ts";
import { curationEndpoints } from "./curation.ts";
import { declaredEndpoints } from "./declared.ts";
import type { Endpoint } from "./endpoint.ts";
import { glossaryEndpoints } from "./glossary.ts";
import { healthEndpoints } from "./health.ts";
import { lineageEndpoints } from "./lineage.ts";
import { notificationEndpoints } from "./notifications.ts";
import { openLineageEndpoints } from "./openlineage.ts";
import { searchEndpoints } from "./search.ts";
import { sensitivityEndpoints } from "./sensitivity.ts";
import { sourceEndpoints } from "./sources.ts";
import { usageEndpoints } from "./usage.ts";
import { writeBackEndpoints } from "./write-back.ts";

export const endpoints: Endpoint[] = [
  ...searchEndpoints,
  ...assetEndpoints,
  ...lineageEndpoints,
  ...usageEndpoints,
  ...cleanupEndpoints,
  ...conventionEndpoints,
  ...costEndpoints,
  ...healthEndpoints,
  ...openLineageEndpoints,
  ...crawlEndpoints,
  ...sourceEndpoints,
  ...declaredEndpoints,
  ...accessEndpoints,
  ...notificationEndpoints,
  ...curationEndpoints,
  ...glossaryEndpoints,
  ...sensitivityEndpoints,
  ...writeBackEndpoints,
];
