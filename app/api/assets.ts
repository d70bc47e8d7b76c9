import { z } from "zod";
import { resolveAsset } from "#catalog/access";
import {
  browseDatasets,
  contentsQuery,
  datasetFilter,
  listAssets,
  listDatasetContents,
  readHistory,
  readOverview,
  readRelationships,
  readWarehouseAccess,
} from "#catalog/inventory";
import { ASSET_STATUSES, withOwnerNames } from "#catalog/model/asset.ts";
import { definitionsOfAsset } from "#catalog/onboarding";
import { columnsQuery, listColumns } from "#catalog/presenters";
import { mapItems, sliceOf } from "#catalog/util/paging.ts";
import { answerWithAsset } from "./asset-answer.ts";
import { endpoint, limitParam, paging } from "./endpoint.ts";

export const assetEndpoints = [
  endpoint("get", "/overview", {
    summary: "The size of the catalog, and each layer's largest datasets",
    handle: ({ catalog }) => readOverview(catalog),
  }),
  endpoint("get", "/assets", {
    summary: "List the tables, views and families that are present, or have another status",
    query: paging.extend({
      limit: limitParam(100, 10_000),
      status: z.enum(ASSET_STATUSES).default("present"),
    }),
    handle: ({ catalog, query }) => listAssets(catalog, query),
  }),
  endpoint("get", "/assets/{name}", {
    summary: "Describe an asset or dataset, with all its columns",
    versioned: true,
    handle: answerWithAsset,
  }),
  endpoint("get", "/assets/{name}/columns", {
    summary: "List an asset's columns. A filter keeps the parents of the nested fields that it matches",
    query: columnsQuery.extend(paging.shape),
    handle({ catalog, params, query }) {
      const { total, items, next } = listColumns(catalog, params.name, query);
      return { total, items, next };
    },
  }),
  endpoint("get", "/assets/{name}/relationships", {
    summary: "An asset's foreign keys, and the first of those that lead to it",
    handle: ({ catalog, params }) => readRelationships(catalog, params.name),
  }),
  endpoint("get", "/assets/{name}/definitions", {
    summary: "List the onboarding definitions of which an asset is the source or the destination",
    query: paging,
    handle: ({ catalog, params, query }) =>
      sliceOf(definitionsOfAsset(catalog, resolveAsset(catalog, params.name).id), query),
  }),
  endpoint("get", "/assets/{name}/access", {
    summary: "Who may read an asset in the warehouse, and which columns are protected",
    handle: ({ catalog, params }) => readWarehouseAccess(catalog, params.name),
  }),
  endpoint("get", "/assets/{name}/history", {
    summary: "List an asset's schema changes, renames and changes of status, newest first",
    query: paging,
    handle: ({ catalog, params, query }) => readHistory(catalog, params.name, query).events,
  }),
  endpoint("get", "/assets/{name}/sizes", {
    summary: "An asset's rows and bytes on each day that they changed",
    handle: ({ catalog, params }) => ({ sizes: readHistory(catalog, params.name).sizes }),
  }),
  endpoint("get", "/datasets", {
    summary: "List datasets, with the projects that hold them",
    query: datasetFilter.extend(paging.shape),
    handle: ({ catalog, query }) => mapItems(browseDatasets(catalog, query), withOwnerNames),
  }),
  endpoint("get", "/datasets/{name}/assets", {
    summary: "List a dataset's assets",
    query: contentsQuery.extend(paging.shape),
    handle: ({ catalog, params, query }) =>
      mapItems(listDatasetContents(catalog, params.name, query), withOwnerNames),
  }),
];
