import { setImmediate as nextTurn } from "node:timers/promises";
import { z } from "zod";
import { hiddenDatasets, matchAssets, type VisibleCatalog } from "#catalog/access";
import { idsOf } from "#catalog/model/asset.ts";
import {
  type Clause,
  isFilter,
  LONGEST_QUERY,
  parseSearchQuery,
  SORTS,
  withFilter,
} from "#catalog/model/search-syntax.ts";
import { latestChange } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { counted, type Paging, rangeOf } from "#catalog/util/paging.ts";
import { wellFormed } from "#catalog/util/text.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { DEEPEST_RESULT } from "./engine.ts";
import type { Hit } from "./hits.ts";
import { modelOf } from "./meaning/model.ts";
import { meaningsOf } from "./meaning/related-words.ts";
import { likenessTo } from "./meaning/similar-assets.ts";
import { connectionOf } from "./meilisearch/connection.ts";
import { glossaryOn } from "./query/glossary.ts";
import { queryTextOf } from "./query/query-text.ts";
import {
  type Engine,
  emptyResponse,
  findRows,
  present,
  type SearchRequest,
  type SearchResponse,
} from "./response.ts";
import { analyse, isNumber } from "./text/words.ts";

const MAX_FILTERS = 50;
const MAX_PHRASES = 10;

const plainText = (text: string): Clause => ({ value: text, source: text, quoted: false, negated: false });

/** Reinterprets clauses that look like search syntax but are not meant as it. */
function clausesOf(catalog: VisibleCatalog, query: string): Clause[] {
  // A filter whose value is yet to be typed filters nothing.
  const clauses = readAsQuestion(parseSearchQuery(query)).filter(
    ({ field, value }) => !field || value !== "",
  );
  const costly = clauses.filter(({ field, quoted, negated, value }) =>
    field
      ? (field === "column" || field === "label") && value.endsWith("*")
      : quoted || (negated && analyse(value).words.length > 1),
  );
  if (clauses.filter(isFilter).length > MAX_FILTERS || costly.length > MAX_PHRASES) {
    const limits = `${MAX_FILTERS} filters, and ${MAX_PHRASES} phrases, column patterns or label patterns`;
    throw new HeliosError("invalid", `A query can have at most ${limits}.`);
  }
  // `project:dataset.table` is a name, even where the project is called "project".
  const [only] = clauses;
  const isName = clauses.length === 1 && only?.field && matchAssets(catalog, query).length > 0;
  return isName ? [plainText(query)] : clauses;
}

/**
 * A long question quotes values that are in the rows, holds negative numbers, and says "the rule is: …".
 * None of these is meant as search syntax.
 */
function readAsQuestion(clauses: Clause[]): Clause[] {
  if (!queryTextOf(clauses.filter(({ quoted }) => !quoted)).isLong) return clauses;
  const isProse = ({ field, quoted, negated, value, source }: Clause) =>
    field ? source.includes(`${field}: `) : negated ? isNumber(value) : quoted;
  return clauses.map((clause) => (isProse(clause) ? plainText(clause.source) : clause));
}

const DATASETS_OFFERED = 4;

export const searchInput = z.object({
  q: z.string().max(LONGEST_QUERY).default(""),
  sort: z.enum(SORTS).default("relevance"),
  limit: z.coerce.number().int().min(1).max(1_000).default(20),
});

type SearchInput = Partial<z.output<typeof searchInput>> & Paging;

export interface SearchResult extends SearchResponse {
  next: string | null;
  /** The filters and exclusions that were applied, as they were typed. */
  filters: string[];
  engine: Engine;
  isIndexReady: boolean;
  /** Why search is doing less than it is set up to. */
  notices: string[];
}

const INDEX_NOTICE = "The search index is being built. Results appear as soon as it is ready.";

/** All that can be known of a search before the index is opened. */
export async function requestOf(catalog: VisibleCatalog, input: SearchInput): Promise<SearchRequest> {
  // Pasted text may be cut through a character, which is no reason to refuse a search.
  const { q, sort, limit } = parseInput(searchInput, wellFormed(input));
  const clauses = clausesOf(catalog, q);
  const wording = queryTextOf(clauses);
  const meanings = await meaningsOf(catalog, wording);
  const likeness = likenessTo(catalog, wording);
  // So that the model has its text before this thread gets busy.
  if (likeness) await nextTurn();
  const isSentence = wording.isLong && wording.text.includes(" ");
  const matched = wording.text && !isSentence ? matchAssets(catalog, wording.text) : [];
  // Functions are named after what they work out, and whoever types that mostly wants the data.
  const named = idsOf(matched.filter(({ kind }) => kind !== "routine" || wording.text.includes(".")));
  return {
    ...{ catalog, clauses, wording, likeness, meanings, named, sort, hidden: hiddenDatasets(catalog) },
    ...glossaryOn(catalog, wording),
    ...rangeOf({ limit, cursor: input.cursor }),
  };
}

export async function search(catalog: VisibleCatalog, input: SearchInput): Promise<SearchResult> {
  const question = await requestOf(catalog, input);
  const { clauses, limit } = question;
  const paging = { limit, cursor: input.cursor };
  const meilisearch = connectionOf(catalog);
  const answer = await findRows(question, meilisearch, (reader, retrieval, found, engine) => ({
    ...present(reader, question, retrieval, found),
    engine,
  }));
  const notices = [
    answer || latestChange(catalog) === 0 ? undefined : INDEX_NOTICE,
    meilisearch?.notice,
    modelOf(catalog)?.notice,
  ];
  return {
    ...(answer ?? emptyResponse()),
    next: counted(Math.min(answer?.total ?? 0, DEEPEST_RESULT), paging).next,
    filters: [...new Set(clauses.filter(isFilter).map(({ source }) => source))],
    engine: answer?.engine ?? "embedded",
    isIndexReady: answer !== undefined,
    notices: notices.filter((notice) => notice !== undefined),
  };
}

/** The datasets whose own names match, to offer beside a search's tables. */
export async function searchDatasets(
  catalog: VisibleCatalog,
  q: string,
  tables: SearchResult,
): Promise<Hit[]> {
  const hasDatasets = tables.facets.kind.some(({ value }) => value === "dataset");
  const query = withFilter(q, "kind", "dataset");
  if (!hasDatasets || tables.filters.length > 0 || query.length > LONGEST_QUERY) return [];
  const { results } = await search(catalog, { q: query, limit: DATASETS_OFFERED });
  return results.filter(({ why }) => why.isNamed || why.name.marks.length > 0);
}
