import { resolveAsset } from "#catalog/access";
import {
  alertQuery,
  listAlerts,
  listPipelines,
  readHealth,
  readQuality,
  troubleOfAsset,
} from "#catalog/health";
import { filterParam } from "#catalog/util/validation.ts";
import { endpoint, paging } from "./endpoint.ts";

export const healthEndpoints = [
  endpoint("get", "/health", {
    summary: "Green, amber or red for each signal of the platform's health, with 30 days' trend",
    handle: ({ catalog }) => readHealth(catalog),
  }),
  endpoint("get", "/alerts", {
    summary: "List open or resolved alerts, with their owners and affected dashboards",
    query: alertQuery.extend(paging.shape),
    handle: ({ catalog, query }) => listAlerts(catalog, query),
  }),
  endpoint("get", "/pipelines", {
    summary: "List pipeline jobs with their latest runs, failing ones first",
    query: paging.extend({ filter: filterParam }),
    handle: ({ catalog, query }) => listPipelines(catalog, query),
  }),
  endpoint("get", "/assets/{name}/quality", {
    summary: "An asset's alerts, freshness, test history and the runs that write it",
    handle: ({ catalog, params }) => readQuality(catalog, params.name),
  }),
  endpoint("get", "/assets/{name}/trouble", {
    summary: "The open alerts on an asset and on what it is built from",
    handle: ({ catalog, params }) => troubleOfAsset(catalog, resolveAsset(catalog, params.name).id),
  }),
];
