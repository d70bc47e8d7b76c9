import { addDomain, domainChanges, editDomain, removeDomain } from "#catalog/curation";
import { listDomains, readDomain, suggestDomains } from "#catalog/inventory";
import { domainDefinition } from "#catalog/model/domains.ts";
import { sliceOf } from "#catalog/util/paging.ts";
import { endpoint, paging } from "./endpoint.ts";

export const domainEndpoints = [
  endpoint("get", "/domains", {
    summary: "List the domains by name",
    query: paging,
    handle: ({ catalog, query }) => sliceOf(listDomains(catalog), query),
  }),
  endpoint("get", "/suggested-domains", {
    summary: "The main groups, by name, of the datasets that are in no domain",
    handle: ({ catalog }) => ({ items: suggestDomains(catalog) }),
  }),
  endpoint("post", "/domains", {
    summary: "Add a domain",
    body: domainDefinition,
    names: ({ body }) => ({ owners: [body.owner] }),
    storesProse: true,
    status: 201,
    handle: ({ catalog, body }) => addDomain(catalog, body),
  }),
  endpoint("get", "/domains/{domain}", {
    summary: "Describe a domain",
    handle: ({ catalog, params }) => readDomain(catalog, params.domain),
  }),
  endpoint("patch", "/domains/{domain}", {
    summary: "Edit or rename a domain. Absent fields stay",
    body: domainChanges,
    names: ({ body }) => ({ owners: [body.owner] }),
    storesProse: true,
    handle: ({ catalog, params, body }) => editDomain(catalog, params.domain, body),
  }),
  endpoint("delete", "/domains/{domain}", {
    summary: "Remove a domain. Its datasets stay in the catalog",
    handle: ({ catalog, params }) => removeDomain(catalog, params.domain),
  }),
];
