import { z } from "zod";
import { listTeams } from "#catalog/access";
import { directoryOf, suggestOwners } from "#catalog/inventory";
import { withOwnerNames } from "#catalog/model/asset.ts";
import { ownersInput } from "#catalog/model/fields/standard.ts";
import {
  describeOwner,
  readMyData,
  resolveFilter,
  stewardshipFilter,
  summariseStewardship,
} from "#catalog/presenters";
import {
  acceptSuggestedOwners,
  coverageByDataset,
  coverageByDomain,
  coverageByOwner,
  handOver,
  listQueue,
  picksInput,
  previewHandOver,
  QUEUES,
  refreshStewardshipQuickly,
} from "#catalog/stewardship";
import { mapItems, sliceOf } from "#catalog/util/paging.ts";
import { filterParam } from "#catalog/util/validation.ts";
import { endpoint, limitParam, paging } from "./endpoint.ts";

export const stewardshipEndpoints = [
  endpoint("get", "/stewardship", {
    summary: "How much is described and owned, its trend, and the length of each queue",
    query: stewardshipFilter,
    handle: async ({ catalog, query }) => summariseStewardship(catalog, await resolveFilter(catalog, query)),
  }),
  endpoint("get", "/stewardship/assets", {
    summary: "List an owner's or dataset's assets, or those that lack something, the most read first",
    query: stewardshipFilter.extend({ queue: z.enum(QUEUES).default("all"), ...paging.shape }),
    async handle({ catalog, query }) {
      const { scope } = await resolveFilter(catalog, query);
      return mapItems(listQueue(catalog, query.queue, scope, query), withOwnerNames);
    },
  }),
  endpoint("get", "/stewardship/datasets", {
    summary: "List the coverage of each dataset, the most in need first",
    query: paging.extend(stewardshipFilter.omit({ dataset: true }).shape),
    async handle({ catalog, query }) {
      const { scope } = await resolveFilter(catalog, query);
      return mapItems(coverageByDataset(catalog, scope, query), (row) => ({
        ...row,
        dataset: withOwnerNames(row.dataset),
      }));
    },
  }),
  endpoint("get", "/stewardship/domains", {
    summary: "List the coverage of each domain, the most in need first",
    query: paging,
    async handle({ catalog, query }) {
      await refreshStewardshipQuickly(catalog);
      return coverageByDomain(catalog, query);
    },
  }),
  endpoint("get", "/stewardship/owners", {
    summary: "List the coverage of each team or person, the most in need first",
    query: paging.extend({ type: z.enum(["team", "person"]).default("team") }),
    async handle({ catalog, query }) {
      await refreshStewardshipQuickly(catalog);
      return coverageByOwner(catalog, query.type, query);
    },
  }),
  endpoint("get", "/my-data", {
    summary: "What you and your teams own, and what needs you",
    async handle({ catalog }) {
      const { changed, undescribed, owned, ...rest } = await readMyData(catalog);
      return {
        ...rest,
        changed: changed.map(withOwnerNames),
        undescribed: undescribed.map(withOwnerNames),
        owned: owned.map(withOwnerNames),
      };
    },
  }),
  endpoint("get", "/teams", {
    summary: "List the teams by name",
    query: paging,
    handle: ({ catalog, query }) =>
      mapItems(sliceOf(listTeams(catalog), query), ({ name }) => directoryOf(catalog).owner(name)),
  }),
  endpoint("get", "/owners", {
    summary: "Find people and teams by name",
    query: z.object({
      q: filterParam,
      type: z.enum(["team", "person"]).optional(),
      limit: limitParam(20, 200),
    }),
    handle: ({ catalog, query }) => ({ items: suggestOwners(catalog, query) }),
  }),
  endpoint("get", "/owners/{owner}", {
    summary: "A person or team, with their datasets and coverage",
    handle: ({ catalog, params }) => describeOwner(catalog, params.owner),
  }),
  endpoint("get", "/owners/{owner}/hand-over", {
    summary: "Preview which assets a hand-over would change",
    handle: ({ catalog, params }) => previewHandOver(catalog, params.owner),
  }),
  endpoint("post", "/owners/{owner}/hand-over", {
    summary: "Give everything that a person or team owns to others",
    body: z.strictObject({
      to: ownersInput,
      expect: z.string().optional().describe("Change nothing unless the preview still has this code"),
    }),
    names: ({ body }) => ({ owners: body.to }),
    handle: ({ catalog, params, body }) => handOver(catalog, params.owner, body.to, body.expect),
  }),
  endpoint("post", "/suggested-owners", {
    summary: "Accept the owners that Helios suggests for unowned assets",
    body: z.strictObject({ assets: picksInput }),
    handle: ({ catalog, body }) => acceptSuggestedOwners(catalog, body.assets),
  }),
];
