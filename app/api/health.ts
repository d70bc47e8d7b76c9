import { resolveAsset } from "#catalog/access";
import {
  alertQuery,
  listAlerts,
  listPipelines,
  pipelineQuery,
  readHealth,
  readQuality,
  troubleOfAsset,
} from "#catalog/health";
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
    summary: "List the pipelines that report runs or that the job log names, failing ones first",
    query: pipelineQuery.extend(paging.shape),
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
