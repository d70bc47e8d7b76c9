import type { Sort } from "#catalog/model/search-syntax.ts";
import type { FacetFilter } from "./query/facets.ts";
import type { QueryPlan } from "./query/plan.ts";
import type { Scores } from "./scoring.ts";

/** How far one can page. */
export const DEEPEST_RESULT = 10_000;

/** What either engine is asked. */
export interface EngineQuery {
  plan: QueryPlan;
  filter: FacetFilter;
  /** The sets of words that make a result, as bit masks. Without them, any word does. */
  sufficient: number[] | undefined;
  sort: Sort;
  /** The members of a logical table share one row. */
  folds: boolean;
  wanted: number;
}

/** With the scores of at least all that the engine finds. */
export interface Retrieval extends EngineQuery {
  scores: Scores;
}

export interface Retrieved {
  /** Where rows are folded, all that match and belong to a logical table. The rest of this leaves them out. */
  members: number[];
  /** The number of assets that match in each facet group, whether or not it passes the filter. */
  byGroup: Int32Array;
  /** Results that pass the filter, best first. Asking for more must not change the order of the first. */
  candidates: number[];
}
