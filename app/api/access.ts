import { z } from "zod";
import {
  createToken,
  isServiceAccount,
  listAccessChanges,
  listTokens,
  newToken,
  revokeToken,
  warnAuthor,
} from "#catalog/access";
import {
  accountDecision,
  addTeamMember,
  confirmAccount,
  liftRestriction,
  listPeople,
  listRestrictions,
  listTeamsInFull,
  mapServiceAccount,
  newRestriction,
  personChange,
  removeTeamMember,
  restrictDatasets,
  restrictionTeams,
  setRestrictionTeams,
  updatePerson,
} from "#catalog/administration";
import { resolveTeams } from "#catalog/inventory";
import { descriptionInput } from "#catalog/model/fields/standard.ts";
import { ALL_PROSE_FIELDS } from "#catalog/model/prose.ts";
import { sliceOf } from "#catalog/util/paging.ts";
import { filterParam } from "#catalog/util/validation.ts";
import { endpoint, paging } from "./endpoint.ts";

const listQuery = paging.extend({ filter: filterParam });

const draftInput = z.strictObject({
  ...Object.fromEntries(ALL_PROSE_FIELDS.map((field) => [field, descriptionInput.optional()])),
  about: z.string().max(2_000).optional().describe("The name of the asset on which they will stand"),
});

export const accessEndpoints = [
  endpoint("get", "/me", {
    summary: "The caller's name, role and teams",
    handle: ({ caller }) => caller,
  }),
  endpoint("get", "/admin/people", {
    summary: "People with their roles and teams",
    query: listQuery,
    handle: ({ catalog, query }) => listPeople(catalog, query),
  }),
  endpoint("get", "/admin/teams", {
    summary: "Teams with their members and service accounts",
    query: listQuery,
    handle: ({ catalog, query }) => listTeamsInFull(catalog, query),
  }),
  endpoint("post", "/admin/teams", {
    summary: "Add a person to a team, or map a service account to it. A new name starts a team",
    role: "admin",
    body: z.strictObject({ email: z.string().trim().toLowerCase(), team: z.string() }),
    names: ({ catalog, body }) => ({
      teams: [body.team],
      people: isServiceAccount(catalog, body.email) ? [] : [body.email],
    }),
    handle: ({ catalog, body }) =>
      (isServiceAccount(catalog, body.email) ? mapServiceAccount : addTeamMember)(catalog, body),
  }),
  endpoint("patch", "/admin/people/{email}", {
    summary: "Give a person a role, or deactivate them",
    body: personChange,
    names: ({ params }) => ({ people: [params.email] }),
    handle: ({ catalog, params, body }) => updatePerson(catalog, params.email, body),
  }),
  endpoint("post", "/admin/people/{email}/account", {
    summary: "Say whether an unconfirmed account is the same person or a new one",
    body: accountDecision,
    handle: ({ catalog, params, body }) => confirmAccount(catalog, params.email, body),
  }),
  endpoint("put", "/admin/teams/{team}/members/{email}", {
    summary: "Add a person to a team",
    names: ({ params }) => ({ teams: [params.team], people: [params.email] }),
    handle: ({ catalog, params }) => addTeamMember(catalog, params),
  }),
  endpoint("delete", "/admin/teams/{team}/members/{email}", {
    summary: "Remove a person from a team",
    handle: ({ catalog, params }) => removeTeamMember(catalog, params),
  }),
  endpoint("put", "/service-accounts/{email}", {
    summary: "Map a service account to its team, or to none",
    body: z.strictObject({ team: z.string().nullable() }),
    names: ({ body }) => ({ teams: [body.team] }),
    handle: ({ catalog, params, body }) => mapServiceAccount(catalog, { ...params, ...body }),
  }),
  endpoint("get", "/admin/tokens", {
    summary: "The API tokens, without their secrets",
    query: paging,
    handle: ({ catalog, query }) => sliceOf(listTokens(catalog), query),
  }),
  endpoint("post", "/admin/tokens", {
    summary: "Create an API token, which only this answer shows",
    body: newToken,
    names: ({ body }) => ({ teams: body.teams, people: [body.actsAs] }),
    status: 201,
    handle: ({ catalog, body }) =>
      createToken(catalog, { ...body, teams: resolveTeams(catalog, body.teams) }),
  }),
  endpoint("delete", "/admin/tokens/{name}", {
    summary: "Revoke an API token",
    handle: ({ catalog, params }) => revokeToken(catalog, params.name),
  }),
  endpoint("post", "/drafts/check", {
    summary: "Whether words that are not saved yet name restricted data that the caller may see",
    role: "viewer",
    body: draftInput,
    handle: ({ catalog, body: { about, ...words } }) => ({
      warning: warnAuthor(catalog, words, { about, isDraft: true }) ?? null,
    }),
  }),
  endpoint("get", "/admin/restrictions", {
    summary: "Which datasets are restricted to which teams",
    query: paging,
    handle: ({ catalog, query }) => sliceOf(listRestrictions(catalog), query),
  }),
  endpoint("post", "/admin/restrictions", {
    summary: "Restrict the datasets that match a pattern, or add teams to their restriction",
    body: newRestriction,
    names: ({ body }) => ({ teams: body.teams }),
    status: 201,
    handle: ({ catalog, body }) => restrictDatasets(catalog, body),
  }),
  endpoint("patch", "/admin/restrictions/{pattern}", {
    summary: "Replace the teams of a restriction that was made in the portal",
    body: restrictionTeams,
    names: ({ body }) => ({ teams: body.teams }),
    handle: ({ catalog, params, body }) => setRestrictionTeams(catalog, params.pattern, body),
  }),
  endpoint("delete", "/admin/restrictions/{pattern}", {
    summary: "Lift a restriction that was made in the portal",
    handle: ({ catalog, params }) => liftRestriction(catalog, params.pattern),
  }),
  endpoint("get", "/admin/changes", {
    summary: "Who changed roles, teams, tokens and restrictions, newest first",
    query: paging,
    handle: ({ catalog, query }) => listAccessChanges(catalog, query),
  }),
];
