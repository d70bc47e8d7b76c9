import type { TableSpec } from "../table-spec.ts";
import { CORE_ACTIVITY } from "./core-activity.ts";
import { CORE_SALES } from "./core-sales.ts";
import { EUROPE } from "./europe.ts";
import { experimentsBefore } from "./experiments.ts";
import { LEFTOVERS } from "./leftovers.ts";
import { GROWTH_MARTS } from "./marts-growth.ts";
import { MONEY_MARTS } from "./marts-money.ts";
import { SERVICE_MARTS } from "./marts-service.ts";
import { RAW_EVENTS } from "./raw-events.ts";
import { RAW_BILLING, RAW_SHOP } from "./raw-shop.ts";
import { RAW_VENDORS } from "./raw-vendors.ts";
import { stagingViews } from "./staging.ts";

/** Every table that the company has had until today, parents first. */
export function tableSpecs(today: number): TableSpec[] {
  const raw = [...RAW_SHOP, ...RAW_BILLING, ...RAW_EVENTS, ...RAW_VENDORS];
  return [
    ...raw,
    ...stagingViews(raw),
    ...CORE_SALES,
    ...CORE_ACTIVITY,
    ...MONEY_MARTS,
    ...GROWTH_MARTS,
    ...SERVICE_MARTS,
    ...EUROPE,
    ...LEFTOVERS,
    ...experimentsBefore(today),
  ];
}
