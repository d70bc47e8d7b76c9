import { inList } from "#db/queries.ts";
import { termNames } from "#db/schema/glossary.ts";
import type { Caller } from "../../access/caller.ts";
import type { Catalog } from "../../catalog.ts";
import { keysNamedBy } from "./names.ts";
import { readTerm, type Term } from "./terms.ts";

const MOST_ANSWERS = 3;

/** The terms that a search names or asks about. Several can share a synonym; one so named comes first. */
export function answersTo(catalog: Catalog, caller: Caller, query: string): Term[] {
  const keys = keysNamedBy(query);
  const found = catalog.db
    .select()
    .from(termNames)
    .where(inList(termNames.key, keys))
    .orderBy(termNames.isSynonym, termNames.termId)
    .all();
  const longest = keys.find((key) => found.some((name) => name.key === key));
  return found
    .filter(({ key }) => key === longest)
    .slice(0, MOST_ANSWERS)
    .map(({ termId }) => readTerm(catalog, caller, termId));
}
