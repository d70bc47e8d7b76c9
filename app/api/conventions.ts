import {
  conventionFindingsQuery,
  listConventionFindings,
  waiveFinding,
  waiverInput,
} from "#catalog/conventions";
import { endpoint, paging } from "./endpoint.ts";

export const conventionEndpoints = [
  endpoint("get", "/conventions", {
    summary: "Where the warehouse or its code breaks the chosen conventions",
    query: conventionFindingsQuery.extend(paging.shape),
    handle: ({ catalog, query }) => listConventionFindings(catalog, query),
  }),
  endpoint("put", "/conventions/{key}/waiver", {
    summary: "Waive a finding, with a reason",
    body: waiverInput,
    storesProse: true,
    handle: ({ catalog, params, body }) => waiveFinding(catalog, params.key, body.reason),
  }),
  endpoint("delete", "/conventions/{key}/waiver", {
    summary: "Withdraw a waiver",
    handle: ({ catalog, params }) => waiveFinding(catalog, params.key, null),
  }),
];
