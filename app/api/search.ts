import { z } from "zod";
import { answersTo } from "#catalog/presenters";
import {
  DEEPEST_RESULT,
  dismissUnansweredSearch,
  listUnansweredSearches,
  noteSearch,
  search,
  searchInput,
} from "#catalog/search";
import { cursorParam, endpoint, pageOfUncounted, paging } from "./endpoint.ts";

const SMALL_PAGE = 25;

export const searchEndpoints = [
  endpoint({
    method: "get",
    path: "/search",
    summary: "Search by words, names, meaning and filters, with facet counts and why each result matched",
    query: searchInput.omit({ page: true }).extend({ cursor: cursorParam }),
    async handle({ catalog, query, response }) {
      const { q, sort, limit, cursor: offset = 0 } = query;
      // Compressing a page of results takes longer than sending it.
      if (limit <= SMALL_PAGE) response.append("Cache-Control", "no-transform");
      const found = await search(catalog, { q, sort, range: { offset, limit } });
      noteSearch(catalog, q, found);
      const { pageCount, ...result } = found;
      const next = offset + limit < Math.min(found.total, DEEPEST_RESULT) ? String(offset + limit) : null;
      return { ...result, next, answers: answersTo(catalog, q) };
    },
  }),
  endpoint({
    method: "get",
    path: "/search/unanswered",
    summary: "List the searches that found nothing, without who typed them",
    query: paging,
    handle: ({ catalog, query }) => pageOfUncounted(query, (range) => listUnansweredSearches(catalog, range)),
  }),
  endpoint({
    method: "delete",
    path: "/search/unanswered",
    summary: "Take a search off that list",
    query: z.object({ q: z.string() }),
    handle: ({ catalog, query }) => dismissUnansweredSearch(catalog, query.q),
  }),
];
