import { z } from "zod";
import { ownersInput } from "#catalog/curation/changes.ts";
import { directoryOf } from "#catalog/curation/directory.ts";
import { handOver } from "#catalog/curation/hand-over.ts";
import {
  readMyData,
  readOwner,
  readStewardship,
  stewardshipQuery,
} from "#catalog/curation/stewardship/screens.ts";
import { acceptSuggestedOwners, picksInput } from "#catalog/curation/suggested-owners.ts";
import { withOwnerNames } from "#catalog/inventory/describe.ts";
import { filterParam, pageParam } from "#catalog/model/validation.ts";
import { endpoint, limitParam } from "./endpoint.ts";

export const stewardshipEndpoints = [
  endpoint({
    method: "get",
    path: "/stewardship",
    summary: "Coverage, its trend, and what to document next",
    query: stewardshipQuery,
    async handle({ catalog, caller, query }) {
      const { queue, datasets, ...rest } = await readStewardship(catalog, caller, query);
      const rows = datasets?.items.map((row) => ({ ...row, dataset: withOwnerNames(row.dataset) }));
      return {
        ...rest,
        queue: queue && { ...queue, items: queue.items.map(withOwnerNames) },
        datasets: datasets && { ...datasets, items: rows },
      };
    },
  }),
  endpoint({
    method: "get",
    path: "/my-data",
    summary: "What you and your teams own, and what needs you",
    async handle({ catalog, caller }) {
      const { changed, undescribed, owned, ...rest } = await readMyData(catalog, caller);
      return {
        ...rest,
        changed: changed.map(withOwnerNames),
        undescribed: undescribed.map(withOwnerNames),
        owned: owned.map(withOwnerNames),
      };
    },
  }),
  endpoint({
    method: "get",
    path: "/owners",
    summary: "Find people and teams by name",
    query: z.object({ q: filterParam, limit: limitParam(20, 200) }),
    handle: ({ catalog, query }) => ({ items: directoryOf(catalog).suggest(query.q, query.limit) }),
  }),
  endpoint({
    method: "get",
    path: "/owners/{owner}",
    summary: "A person or team, and what they own",
    query: z.object({ page: pageParam }),
    async handle({ catalog, caller, params, query }) {
      const { assets, ...owner } = await readOwner(catalog, caller, params.owner, query.page);
      return { ...owner, assets: { ...assets, items: assets.items.map(withOwnerNames) } };
    },
  }),
  endpoint({
    method: "post",
    path: "/owners/{owner}/hand-over",
    summary: "Give everything that a person or team owns to others",
    body: z.strictObject({ to: ownersInput }),
    handle: ({ catalog, caller, params, body }) => handOver(catalog, caller, params.owner, body.to),
  }),
  endpoint({
    method: "post",
    path: "/suggested-owners",
    summary: "Accept the owners that Helios suggests for unowned assets",
    body: z.strictObject({ assets: picksInput }),
    handle: ({ catalog, caller, body }) => acceptSuggestedOwners(catalog, caller, body.assets),
  }),
];
