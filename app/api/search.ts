import { z } from "zod";
import { presentSearch } from "#catalog/presenters";
import { dismissUnansweredSearch, listUnansweredSearches, noteSearch, searchInput } from "#catalog/search";
import { cursorParam, endpoint, paging } from "./endpoint.ts";

const SMALL_PAGE = 25;

export const searchEndpoints = [
  endpoint("get", "/search", {
    summary: "Search by words, names, meaning and filters, with facet counts and why each result matched",
    query: searchInput.extend({ cursor: cursorParam }),
    async handle({ catalog, query, response }) {
      const { q, limit } = query;
      // Compressing a page of results takes longer than sending it.
      if (limit <= SMALL_PAGE) response.append("Cache-Control", "no-transform");
      const found = await presentSearch(catalog, query);
      noteSearch(catalog, q, found);
      return found;
    },
  }),
  endpoint("get", "/search/unanswered", {
    summary: "List the searches that found nothing, without who typed them",
    query: paging,
    handle: ({ catalog, query }) => listUnansweredSearches(catalog, query),
  }),
  endpoint("delete", "/search/unanswered", {
    summary: "Take a search off that list",
    query: z.object({ q: z.string() }),
    handle: ({ catalog, query }) => dismissUnansweredSearch(catalog, query.q),
  }),
];
