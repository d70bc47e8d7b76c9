import { useHref } from "@remix-run/react";
import { useEffect, useState } from "react";
import { withParams } from "#app/paths.ts";
import type { SearchResult } from "#catalog/search/search.ts";
import { TYPING_PAUSE_MS } from "./query-field.tsx";

const SUGGESTIONS = 6;

/** The best few results for what has been typed. The last answer stays until the next has come. */
export function useSuggestions(query: string): SearchResult | "failed" | undefined {
  const address = useHref("/api/v1/search");
  const [answer, setAnswer] = useState<SearchResult | "failed">();

  useEffect(() => {
    if (query.trim() === "") return setAnswer(undefined);
    const outdated = new AbortController();
    const timer = setTimeout(async () => {
      const result = await fetch(address + withParams("", { q: query, limit: SUGGESTIONS }), {
        signal: outdated.signal,
      })
        .then((response) => (response.ok ? response.json() : "failed"))
        .catch(() => "failed");
      if (!outdated.signal.aborted) setAnswer(result);
    }, TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      outdated.abort();
    };
  }, [address, query]);

  return answer;
}
