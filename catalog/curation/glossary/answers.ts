import { inListParam, listOf, preparedFor } from "#db/queries.ts";
import { termNames } from "#db/schema/glossary.ts";
import type { Caller } from "../../access/caller.ts";
import type { Catalog } from "../../catalog.ts";
import { type MetricAnswer, metricsNamed } from "../../declared/metrics.ts";
import { keysNamedBy } from "./names.ts";
import { readTerm, type Term } from "./terms.ts";

const MOST_ANSWERS = 3;

const statements = preparedFor((db) => ({
  named: db
    .select()
    .from(termNames)
    .where(inListParam(termNames.key, "keys"))
    .orderBy(termNames.isSynonym, termNames.termId)
    .prepare(),
}));

export type Answer = Term | MetricAnswer;

/** The terms, then the metrics, that a search names or asks about. Of terms that share a synonym, one so named comes first. */
export function answersTo(catalog: Catalog, caller: Caller, query: string): Answer[] {
  const keys = keysNamedBy(query);
  const found = statements(catalog.db).named.all({ keys: listOf(keys) });
  for (const key of keys) {
    const terms = found.filter((name) => name.key === key).slice(0, MOST_ANSWERS);
    const answers = [
      ...terms.map(({ termId }) => readTerm(catalog, caller, termId)),
      ...metricsNamed(catalog, caller, key),
    ];
    if (answers.length > 0) return answers.slice(0, MOST_ANSWERS);
  }
  return [];
}
