import { z } from "zod";
import type { Caller } from "../access/caller.ts";
import type { Catalog } from "../catalog.ts";
import { latestChange } from "../inventory/changes.ts";
import { matchAssets } from "../inventory/resolve.ts";
import { type Paged, rangeOf } from "../model/paging.ts";
import { pageParam, parseInput } from "../model/validation.ts";
import { type Answer, askEmbedded, askMeilisearch, noAnswer } from "./answer.ts";
import { SORTS } from "./engine.ts";
import type { Hit } from "./hits.ts";
import { modelOf } from "./meaning/model.ts";
import { meaningsOf } from "./meaning/related-words.ts";
import { connectionOf } from "./meilisearch/connection.ts";
import { clausesOf } from "./query/clauses.ts";
import { isFilter, LONGEST_QUERY, withFilter } from "./query/syntax.ts";
import { wordingOf } from "./query/wording.ts";

const DATASETS_OFFERED = 4;

export const searchInput = z.object({
  q: z.string().max(LONGEST_QUERY).default(""),
  sort: z.enum(SORTS).default("relevance"),
  page: pageParam,
  limit: z.coerce.number().int().min(1).max(1_000).default(20),
});

type SearchInput = Paged<Partial<z.output<typeof searchInput>>>;

export interface SearchResult extends Answer {
  /** The filters and exclusions that were applied, as they were typed. */
  filters: string[];
  engine: "embedded" | "meilisearch";
  isIndexReady: boolean;
  /** Why search is doing less than it is set up to. */
  notices: string[];
}

const INDEX_NOTICE = "The search index is being built. Results appear as soon as it is ready.";

export async function search(catalog: Catalog, caller: Caller, input: SearchInput): Promise<SearchResult> {
  const { q, sort, page, limit } = parseInput(searchInput, input);
  const clauses = clausesOf(catalog, caller, q);
  const wording = wordingOf(clauses);
  const meanings = await meaningsOf(catalog, wording);
  const isSentence = wording.isLong && wording.text.includes(" ");
  const named =
    wording.text && !isSentence ? matchAssets(catalog, caller, wording.text).map(({ id }) => id) : [];
  const range = rangeOf({ page, range: input.range }, limit);
  const question = { catalog, caller, clauses, wording, meanings, named, sort, ...range };

  const meilisearch = connectionOf(catalog);
  const remote = meilisearch && (await askMeilisearch(meilisearch, question));
  const answer = remote ?? askEmbedded(question);
  const notices = [
    answer || latestChange(catalog) === 0 ? undefined : INDEX_NOTICE,
    meilisearch?.notice,
    modelOf(catalog)?.notice,
  ];
  return {
    ...(answer ?? noAnswer()),
    filters: [...new Set(clauses.filter(isFilter).map(({ source }) => source))],
    engine: remote ? "meilisearch" : "embedded",
    isIndexReady: answer !== undefined,
    notices: notices.filter((notice) => notice !== undefined),
  };
}

/** The datasets whose own names match, to offer beside a search's tables. */
export async function searchDatasets(
  catalog: Catalog,
  caller: Caller,
  q: string,
  tables: SearchResult,
): Promise<Hit[]> {
  const hasDatasets = tables.facets.kind.some(({ value }) => value === "dataset");
  const query = withFilter(q, "kind", "dataset");
  if (!hasDatasets || tables.filters.length > 0 || query.length > LONGEST_QUERY) return [];
  const { results } = await search(catalog, caller, { q: query, limit: DATASETS_OFFERED });
  return results.filter(({ why }) => why.isNamed || why.name.marks.length > 0);
}
