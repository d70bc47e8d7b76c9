import { decideFindings, decisionInput } from "#catalog/curation/propagation/decide.ts";
import { findingsQuery, listFindings } from "#catalog/curation/propagation/findings.ts";
import { endpoint } from "./endpoint.ts";

export const sensitivityEndpoints = [
  endpoint({
    method: "get",
    path: "/sensitivity/findings",
    summary: "List unprotected copies of protected columns, or columns that look like personal data",
    query: findingsQuery,
    handle: ({ catalog, caller, query }) => listFindings(catalog, caller, query),
  }),
  endpoint({
    method: "post",
    path: "/sensitivity/decisions",
    summary: "Accept, dismiss or reopen findings, by name or all that match a filter",
    body: decisionInput,
    handle: ({ catalog, caller, body }) => decideFindings(catalog, caller, body),
  }),
];
