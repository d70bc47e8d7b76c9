import { z } from "zod";
import { answersTo } from "#catalog/curation/glossary/answers.ts";
import { search, searchInput } from "#catalog/search/search.ts";
import { dismissUnansweredSearch, listUnansweredSearches, noteSearch } from "#catalog/search/unanswered.ts";
import { endpoint } from "./endpoint.ts";

const SMALL_PAGE = 25;

export const searchEndpoints = [
  endpoint({
    method: "get",
    path: "/search",
    summary: "Search by words, names, meaning and filters, with facet counts and why each result matched",
    query: searchInput,
    async handle({ catalog, caller, query, response }) {
      // Compressing a page of results takes longer than sending it.
      if (query.limit <= SMALL_PAGE) response.append("Cache-Control", "no-transform");
      const result = await search(catalog, caller, query);
      noteSearch(catalog, caller, query.q, result);
      return { ...result, answers: answersTo(catalog, caller, query.q) };
    },
  }),
  endpoint({
    method: "get",
    path: "/search/unanswered",
    summary: "List the searches that found nothing, without who typed them",
    handle: async ({ catalog, caller }) => ({ items: await listUnansweredSearches(catalog, caller) }),
  }),
  endpoint({
    method: "delete",
    path: "/search/unanswered",
    summary: "Take a search off that list",
    query: z.object({ q: z.string() }),
    status: 204,
    handle: ({ catalog, caller, query }) => dismissUnansweredSearch(catalog, caller, query.q),
  }),
];
