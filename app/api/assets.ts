import { z } from "zod";
import {
  browseDatasets,
  contentsQuery,
  datasetFilter,
  listAssets,
  listDatasetContents,
} from "#catalog/inventory/browse.ts";
import { withOwnerNames } from "#catalog/inventory/describe.ts";
import { readWarehouseAccess } from "#catalog/inventory/grants.ts";
import { readHistory } from "#catalog/inventory/history.ts";
import { answerWithAsset } from "./asset-answer.ts";
import { cursorParam, endpoint, limitParam } from "./endpoint.ts";

export const assetEndpoints = [
  endpoint({
    method: "get",
    path: "/assets",
    summary: "List the present tables, views and families",
    query: z.object({ limit: limitParam(100, 10_000), cursor: cursorParam }),
    handle: ({ catalog, caller, query }) =>
      listAssets(catalog, caller, { limit: query.limit, after: query.cursor }),
  }),
  endpoint({
    method: "get",
    path: "/assets/{name}",
    summary: "Describe an asset or dataset, with all its columns",
    handle: answerWithAsset,
  }),
  endpoint({
    method: "get",
    path: "/assets/{name}/access",
    summary: "Who may read an asset in the warehouse, and which columns are protected",
    handle: ({ catalog, caller, params }) => readWarehouseAccess(catalog, caller, params.name),
  }),
  endpoint({
    method: "get",
    path: "/assets/{name}/history",
    summary: "An asset's schema changes, renames and daily sizes",
    handle: ({ catalog, caller, params }) => readHistory(catalog, caller, params.name),
  }),
  endpoint({
    method: "get",
    path: "/datasets",
    summary: "List projects and datasets",
    query: datasetFilter,
    handle({ catalog, caller, query }) {
      const page = browseDatasets(catalog, caller, query);
      return { ...page, datasets: page.datasets.map(withOwnerNames) };
    },
  }),
  endpoint({
    method: "get",
    path: "/datasets/{name}/assets",
    summary: "List a dataset's assets",
    query: contentsQuery,
    handle({ catalog, caller, params, query }) {
      const page = listDatasetContents(catalog, caller, params.name, query);
      return { ...page, assets: page.assets.map(withOwnerNames) };
    },
  }),
];
