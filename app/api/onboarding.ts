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
import { endpoint, idParam, paged, pageOf, paging } from "./endpoint.ts";

const params = { id: idParam };
const TEN_THOUSAND_COLUMNS = { maxBytes: 4 * MEGABYTE, role: "viewer" } as const;

export const onboardingEndpoints = [
  endpoint({
    method: "get",
    path: "/upstream",
    summary: "List the upstream tables, collections and events that can be onboarded",
    query: paging.extend({ filter: filterParam }),
    handle: ({ catalog, caller, query }) =>
      pageOf(query, (range) => listUpstream(catalog, caller, { ...query, ...range })),
  }),
  endpoint({
    method: "get",
    path: "/upstream/{name}/draft",
    summary: "An upstream asset's fields, and a suggested definition for it",
    handle: ({ catalog, caller, params }) => draftDefinition(catalog, caller, params.name),
  }),
  endpoint({
    method: "get",
    path: "/definitions",
    summary: "List onboarding definitions, newest first",
    query: paged(definitionFilter),
    handle: ({ catalog, caller, query }) =>
      pageOf(query, (range) => listDefinitions(catalog, caller, { ...query, ...range })),
  }),
  endpoint({
    method: "post",
    path: "/definitions",
    summary: "Submit a definition, which draws its lineage and calls the ingestion tool",
    ...TEN_THOUSAND_COLUMNS,
    body: definitionInput,
    status: 201,
    handle: ({ catalog, caller, body }) => addDefinition(catalog, caller, body),
  }),
  endpoint({
    method: "post",
    path: "/definitions/preview",
    summary: "Check a definition and see its dbt model, storing nothing",
    ...TEN_THOUSAND_COLUMNS,
    body: definitionInput,
    handle: ({ catalog, caller, body }) => previewDefinition(catalog, caller, body),
  }),
  endpoint({
    method: "get",
    path: "/definitions/{id}",
    summary: "A definition with its dbt model, its source's changes and its gaps",
    params,
    handle: ({ catalog, caller, params }) => describeDefinition(catalog, caller, params.id),
  }),
  endpoint({
    method: "get",
    path: "/definitions/{id}/draft",
    summary: "A definition's current version beside its source's fields, to start a new version from",
    params,
    handle: ({ catalog, caller, params }) => draftVersion(catalog, caller, params.id),
  }),
  endpoint({
    method: "get",
    path: "/definitions/{id}/versions",
    summary: "List a definition's versions, newest first",
    params,
    query: paging,
    handle: ({ catalog, caller, params, query }) =>
      pageOf(query, (range) => listVersions(catalog, caller, params.id, range)),
  }),
  endpoint({
    method: "post",
    path: "/definitions/{id}/versions",
    summary: "Submit a new version. One that is not backward compatible is refused",
    params,
    ...TEN_THOUSAND_COLUMNS,
    body: versionInput,
    status: 201,
    handle: ({ catalog, caller, params, body }) => addVersion(catalog, caller, params.id, body),
  }),
  endpoint({
    method: "post",
    path: "/definitions/{id}/versions/preview",
    summary: "Whether a new version is backward compatible, and what it affects",
    params,
    ...TEN_THOUSAND_COLUMNS,
    body: versionInput,
    handle: ({ catalog, caller, params, body }) => previewVersion(catalog, caller, params.id, body),
  }),
  endpoint({
    method: "post",
    path: "/definitions/{id}/event-schema/preview",
    summary: "Whether an event's next schema would break a definition, before it is registered",
    params,
    body: eventSchemaInput,
    handle: ({ catalog, caller, readers, params, body }) =>
      previewEventSchema(catalog, caller, readers, params.id, body),
  }),
  endpoint({
    method: "post",
    path: "/definitions/{id}/retirement",
    summary: "Retire a definition, which calls the ingestion tool and opens a cleanup review",
    params,
    body: retirementInput,
    storesProse: true,
    handle: ({ catalog, caller, params, body }) => retireDefinition(catalog, caller, params.id, body),
  }),
  endpoint({
    method: "post",
    path: "/definitions/{id}/calls",
    summary: "Tell the ingestion tool again how a definition stands",
    params,
    status: 202,
    handle: ({ catalog, caller, params }) => callAgain(catalog, caller, params.id),
  }),
];
