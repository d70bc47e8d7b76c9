import type { VisibleCatalog } from "#catalog/access";
import { backingsOf } from "#catalog/alternatives";
import { worstAlertFinder } from "#catalog/health";
import { search } from "#catalog/search";
import { answersTo } from "./glossary-answers.ts";

/** A search's results, each with its worst open alert, and the glossary's answers. */
export async function presentSearch(catalog: VisibleCatalog, input: Parameters<typeof search>[1]) {
  const found = await search(catalog, input);
  const worstAlertOn = worstAlertFinder(catalog);
  return {
    ...found,
    results: found.results.map((hit) => ({
      ...hit,
      alert: worstAlertOn?.([hit.id, ...backingsOf(catalog, hit.id)]) ?? null,
    })),
    answers: answersTo(catalog, input.q ?? ""),
  };
}

export type PresentedSearch = Awaited<ReturnType<typeof presentSearch>>;
export type PresentedHit = PresentedSearch["results"][number];
