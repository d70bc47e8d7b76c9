import {
  addDefinition,
  addVersion,
  callAgain,
  definitionFilter,
  definitionInput,
  describeDefinition,
  draftDefinition,
  draftVersion,
  eventSchemaInput,
  listDefinitions,
  listUpstream,
  listVersions,
  previewDefinition,
  previewEventSchema,
  previewVersion,
  retireDefinition,
  retirementInput,
  versionInput,
} from "#catalog/onboarding";
import { filterParam } from "#catalog/util/validation.ts";
import { MEGABYTE } from "../server/limits.ts";
import { endpoint, idParam, paging } from "./endpoint.ts";

const params = { id: idParam };
const TEN_THOUSAND_COLUMNS = { maxBytes: 4 * MEGABYTE, role: "viewer" } as const;

export const onboardingEndpoints = [
  endpoint("get", "/upstream", {
    summary: "List the upstream tables, collections and events that can be onboarded",
    query: paging.extend({ filter: filterParam }),
    handle: ({ catalog, query }) => listUpstream(catalog, query),
  }),
  endpoint("get", "/upstream/{name}/draft", {
    summary: "An upstream asset's fields, and a suggested definition for it",
    handle: ({ catalog, params }) => draftDefinition(catalog, params.name),
  }),
  endpoint("get", "/definitions", {
    summary: "List onboarding definitions, newest first",
    query: definitionFilter.extend(paging.shape),
    handle: ({ catalog, query }) => listDefinitions(catalog, query),
  }),
  endpoint("post", "/definitions", {
    summary: "Submit a definition, which draws its lineage and calls the ingestion tool",
    ...TEN_THOUSAND_COLUMNS,
    body: definitionInput,
    names: ({ body }) => ({ owners: [body.owner] }),
    status: 201,
    handle: ({ catalog, body }) => addDefinition(catalog, body),
  }),
  endpoint("post", "/definitions/preview", {
    summary: "Check a definition and see its dbt model, storing nothing",
    ...TEN_THOUSAND_COLUMNS,
    body: definitionInput,
    names: ({ body }) => ({ owners: [body.owner] }),
    handle: ({ catalog, body }) => previewDefinition(catalog, body),
  }),
  endpoint("get", "/definitions/{id}", {
    summary: "A definition with its dbt model, its source's changes and its gaps",
    params,
    handle: ({ catalog, params }) => describeDefinition(catalog, params.id),
  }),
  endpoint("get", "/definitions/{id}/draft", {
    summary: "A definition's current version beside its source's fields, to start a new version from",
    params,
    handle: ({ catalog, params }) => draftVersion(catalog, params.id),
  }),
  endpoint("get", "/definitions/{id}/versions", {
    summary: "List a definition's versions, newest first",
    params,
    query: paging,
    handle: ({ catalog, params, query }) => listVersions(catalog, params.id, query),
  }),
  endpoint("post", "/definitions/{id}/versions", {
    summary: "Submit a new version. One that is not backward compatible is refused",
    params,
    ...TEN_THOUSAND_COLUMNS,
    body: versionInput,
    names: ({ body }) => ({ owners: [body.owner] }),
    status: 201,
    handle: ({ catalog, params, body }) => addVersion(catalog, params.id, body),
  }),
  endpoint("post", "/definitions/{id}/versions/preview", {
    summary: "Whether a new version is backward compatible, and what it affects",
    params,
    ...TEN_THOUSAND_COLUMNS,
    body: versionInput,
    names: ({ body }) => ({ owners: [body.owner] }),
    handle: ({ catalog, params, body }) => previewVersion(catalog, params.id, body),
  }),
  endpoint("post", "/definitions/{id}/event-schema/preview", {
    summary: "Whether an event's next schema would break a definition, before it is registered",
    params,
    body: eventSchemaInput,
    handle: ({ catalog, readers, params, body }) => previewEventSchema(catalog, readers, params.id, body),
  }),
  endpoint("post", "/definitions/{id}/retirement", {
    summary: "Retire a definition, which calls the ingestion tool and opens a cleanup review",
    params,
    body: retirementInput,
    storesProse: true,
    handle: ({ catalog, params, body }) => retireDefinition(catalog, params.id, body),
  }),
  endpoint("post", "/definitions/{id}/calls", {
    summary: "Tell the ingestion tool again how a definition stands",
    params,
    status: 202,
    handle: ({ catalog, params }) => callAgain(catalog, params.id),
  }),
];
