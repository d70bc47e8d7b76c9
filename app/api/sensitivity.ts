import { decideFindings, findingDecisionInput, findingsQuery, listFindings } from "#catalog/sensitivity";
import { endpoint, paging } from "./endpoint.ts";

export const sensitivityEndpoints = [
  endpoint("get", "/sensitivity/findings", {
    summary: "List unprotected copies of protected columns, or columns that look like personal data",
    query: findingsQuery.extend(paging.shape),
    handle: ({ catalog, query }) => listFindings(catalog, query),
  }),
  endpoint("post", "/sensitivity/decisions", {
    summary: "Accept, dismiss or reopen findings, by name or all that match a filter",
    body: findingDecisionInput,
    handle: ({ catalog, body }) => decideFindings(catalog, body),
  }),
];
