import type { SerializeFrom } from "@remix-run/node";
import { type ClientLoaderFunctionArgs, Link, useLoaderData } from "@remix-run/react";
import { useEffect } from "react";
import { Banner, Card, FormError, Page, Pagination, usePolling } from "#app/ui/index.ts";
import { NO_ANSWER, SIGNED_OUT } from "#app/use-api.ts";
import { hasRole } from "#catalog/model/caller.ts";
import { presentSearch } from "#catalog/presenters";
import { DEEPEST_RESULT, noteSearch, searchDatasets, searchInput } from "#catalog/search";
import { AnswerCards } from "../features/glossary/answer-card.tsx";
import { withRenderedDefinition } from "../features/glossary/present.server.ts";
import { FacetPanel } from "../features/search/facet-panel.tsx";
import { NoResults, SearchTips } from "../features/search/help.tsx";
import { LiveSearchForm } from "../features/search/live-search-form.tsx";
import {
  FilterChips,
  Interpretation,
  MatchingDatasets,
  SortLinks,
} from "../features/search/result-header.tsx";
import { ResultRow } from "../features/search/result-row.tsx";
import { pageTitle } from "../features/shell/shell-data.ts";
import { pageLoader } from "../route.server.ts";

export const loader = pageLoader(async ({ catalog, caller, query, paging }) => {
  const { q, sort } = query(searchInput);
  const part = paging(20);
  const { answers, ...result } = await presentSearch(catalog, { q, sort, ...part });
  noteSearch(catalog, q, result);
  part.onCounted?.(Math.min(result.total, DEEPEST_RESULT));
  return {
    q,
    sort,
    result,
    reachable: Math.min(result.total, DEEPEST_RESULT),
    answers: part.cursor === 0 ? answers.map(withRenderedDefinition) : [],
    datasets: part.cursor === 0 ? await searchDatasets(catalog, q, result) : [],
    isSteward: hasRole(caller, "steward"),
  };
});

let shown: SerializeFrom<typeof loader> | undefined;

/** A search that gets no answer leaves the page as it is, with the words in its box. */
export async function clientLoader({ serverLoader }: ClientLoaderFunctionArgs) {
  try {
    return { ...(await serverLoader<typeof loader>()), error: undefined };
  } catch (error) {
    const isSignedOut = error instanceof Response && error.status === 401;
    if (!shown || !(isSignedOut || error instanceof TypeError)) throw error;
    return { ...shown, error: isSignedOut ? SIGNED_OUT : NO_ANSWER };
  }
}

export const meta = pageTitle<typeof loader>(({ data }) => (data?.q ? `${data.q} · Search` : "Search"));

export default function Search() {
  const data = useLoaderData<typeof clientLoader>();
  useEffect(() => {
    shown = data;
    return () => {
      shown = undefined;
    };
  }, [data]);
  const { q, sort, result, reachable, answers, datasets, isSteward } = data;
  const { total, results, facets, filters, notices } = result;
  const hasFacets = Object.values(facets).some((values) => values.length > 0);
  usePolling(!result.isIndexReady);

  return (
    <Page>
      <h1 className="sr-only">Search</h1>
      <div className="grid items-start gap-5 lg:grid-cols-[14rem_minmax(0,1fr)]">
        <div className="min-w-0 max-w-4xl space-y-3 lg:order-last">
          <LiveSearchForm query={q} />
          <FormError error={data.error} />
          <FilterChips query={q} filters={filters} />
          {hasFacets && (
            <details key={q} className="rounded-lg border bg-surface px-2 lg:hidden">
              <summary className="p-2 font-medium text-[13px]">Filters</summary>
              <FacetPanel query={q} facets={facets} />
            </details>
          )}
          {notices.map((notice) => (
            <Banner key={notice} tone="warn" title={notice} />
          ))}
          <AnswerCards answers={answers} />
          <MatchingDatasets datasets={datasets} />
          <Card flush>
            {total > 0 ? (
              <>
                <SortLinks total={total} sort={sort} />
                <Interpretation {...result} />
                <ol aria-label="Results" className="divide-y">
                  {results.map((hit) => (
                    <ResultRow key={hit.id} hit={hit} />
                  ))}
                </ol>
                <Pagination total={reachable} />
              </>
            ) : (
              <div role="status">
                <NoResults query={result.isIndexReady ? q : ""} hasFilters={filters.length > 0} />
              </div>
            )}
          </Card>
          <div className="flex flex-wrap items-start justify-between gap-3">
            <SearchTips open={total === 0} />
            {isSteward && (
              <Link to="/search/unanswered" className="link text-[13px]">
                Searches that found nothing
              </Link>
            )}
          </div>
        </div>
        <aside aria-label="Filters" className="min-w-0 pt-3 max-lg:hidden">
          <FacetPanel query={q} facets={facets} />
        </aside>
      </div>
    </Page>
  );
}
