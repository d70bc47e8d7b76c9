// What stewards have said of a query's words.

import type { VisibleCatalog } from "#catalog/access";
import { keysNamedBy, nameKey } from "#catalog/model/terms.ts";
import { currentVersion, termsWithKeys } from "#catalog/store";
import { type Run, runsIn } from "../text/short-forms.ts";
import { isStopWord } from "../text/words.ts";
import type { QueryText } from "./query-text.ts";

/** The other names of the term that some words name. */
export interface Synonyms {
  run: Run;
  names: string[];
}

export function glossaryOn(catalog: VisibleCatalog, { text, all, typedAs }: QueryText) {
  const singles = all.flatMap((word, first) => (isStopWord(word) ? [] : { first, end: first + 1 }));
  const runs = [...singles, ...runsIn(all)].map((run) => ({ run, key: nameKey(typedAs(run)) }));
  const asked = keysNamedBy(text);
  const found = termsWithKeys(catalog, [...asked, ...runs.map(({ key }) => key)]);
  const termsOf = (key: string | undefined) =>
    found.flatMap((name) => (name.key === key ? currentVersion(catalog, name.termId).content : []));
  const key = asked.find((each) => found.some((name) => name.key === each));
  return {
    /** The assets of the terms that the query names or asks about, in the stewards' order. Some may be hidden. */
    linked: [...new Set(termsOf(key).flatMap(({ links }) => links.map(({ assetId }) => assetId)))],
    /** The query is a term's name and no more, unlike `order_data` for "Order". */
    isTerm: key === nameKey(text),
    synonyms: runs.flatMap(({ run, key }): Synonyms[] =>
      termsOf(key).map(({ name, synonyms }) => ({
        run,
        names: [name, ...synonyms].filter((other) => nameKey(other) !== key),
      })),
    ),
  };
}
