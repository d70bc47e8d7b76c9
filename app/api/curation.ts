import { z } from "zod";
import {
  announcementInput,
  decideSuggestion,
  editAsset,
  listAnnouncements,
  listEdits,
  listOwnSuggestions,
  listSuggestions,
  postAnnouncement,
  setWithdrawn,
  suggestEdit,
  suggestionDecisionInput,
  suggestionInput,
  suggestionsToReview,
  suggestTags,
  undoEdit,
} from "#catalog/curation";
import { changesInput } from "#catalog/model/changes.ts";
import { filterParam, flagParam } from "#catalog/util/validation.ts";
import { type AssetInFull, answerWithAsset, revisionsIn } from "./asset-answer.ts";
import { endpoint, idParam, limitParam, paging } from "./endpoint.ts";

export const curationEndpoints = [
  endpoint("patch", "/assets/{name}", {
    summary: "Edit an asset or its columns. Absent fields stay, and null withdraws an edit. Honours If-Match",
    query: z.object({
      seen: z.coerce
        .number()
        .int()
        .optional()
        .describe("Refuse if these fields have changed since this revision"),
      brief: flagParam.describe("Answer with the new revision alone"),
    }),
    body: changesInput,
    names: ({ body }) => ({ owners: [...(body.owners ?? []), ...(body.addOwners ?? [])] }),
    storesProse: true,
    versioned: true,
    async handle(call): Promise<AssetInFull | { revision: number }> {
      const { catalog, params, query, body, request } = call;
      const conditions = { seen: query.seen, onlyAt: revisionsIn(request.get("If-Match")) };
      const edited = await editAsset(catalog, params.name, body, conditions);
      return query.brief ? edited : answerWithAsset(call);
    },
  }),
  endpoint("get", "/assets/{name}/edits", {
    summary: "Who changed what, newest first",
    query: paging,
    handle: ({ catalog, params, query }) => listEdits(catalog, params.name, query),
  }),
  endpoint("post", "/edits/{id}/undo", {
    summary: "Undo an edit whose value still stands",
    params: { id: idParam },
    handle: ({ catalog, params }) => undoEdit(catalog, params.id),
  }),
  endpoint("get", "/assets/{name}/suggestions", {
    summary: "An asset's open suggestions: all for those who can decide, and otherwise your own",
    query: paging,
    handle: ({ catalog, params, query }) => listSuggestions(catalog, params.name, query),
  }),
  endpoint("post", "/assets/{name}/suggestions", {
    summary: "Suggest a description, owners or tags",
    body: suggestionInput,
    names: ({ body }) => ({ owners: body.owners }),
    storesProse: true,
    status: 201,
    handle: ({ catalog, params, body }) => suggestEdit(catalog, params.name, body),
  }),
  endpoint("get", "/suggestions", {
    summary: "List the open suggestions that the caller can decide, newest first",
    query: paging.extend({ everyones: flagParam.describe("For stewards: also those for what others own") }),
    handle: ({ catalog, query }) => suggestionsToReview(catalog, query),
  }),
  endpoint("get", "/me/suggestions", {
    summary: "List the caller's own suggestions and what became of them",
    query: paging,
    handle: ({ catalog, query }) => listOwnSuggestions(catalog, query),
  }),
  endpoint("post", "/suggestions/{id}", {
    summary: "Accept, decline or withdraw a suggestion",
    params: { id: idParam },
    body: suggestionDecisionInput,
    storesProse: true,
    handle: ({ catalog, params, body }) => decideSuggestion(catalog, params.id, body),
  }),
  endpoint("get", "/tags", {
    summary: "Tags in use, the commonest first",
    query: z.object({ q: filterParam, limit: limitParam(20, 200) }),
    handle: ({ catalog, query }) => ({ items: suggestTags(catalog, query.q, query.limit) }),
  }),
  endpoint("get", "/announcements", {
    summary: "The announcements on the landing page",
    query: paging.extend({
      past: flagParam.describe("For stewards: also those that expired or were withdrawn"),
    }),
    handle: ({ catalog, query }) => listAnnouncements(catalog, query),
  }),
  endpoint("post", "/announcements", {
    summary: "Make an announcement",
    body: announcementInput,
    storesProse: true,
    status: 201,
    handle: ({ catalog, body }) => postAnnouncement(catalog, body),
  }),
  endpoint("patch", "/announcements/{id}", {
    summary: "Withdraw an announcement, or put it back",
    params: { id: idParam },
    body: z.strictObject({ withdrawn: z.boolean() }),
    handle: ({ catalog, params, body }) => setWithdrawn(catalog, params.id, body.withdrawn),
  }),
];
