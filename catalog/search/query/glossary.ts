// What stewards have said of a query's words.

import type { VisibleCatalog } from "#catalog/access";
import { phrasesIn, spellingKey } from "#catalog/model/terms.ts";
import { termFinder } from "#catalog/store";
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
  const runs = [...singles, ...runsIn(all)].map((run) => ({ run, phrase: typedAs(run) }));
  const phrases = phrasesIn(text);
  const termsOf = termFinder(catalog, [...phrases, ...runs.map(({ phrase }) => phrase)]);
  const asked = phrases.find((phrase) => termsOf(phrase).length > 0);
  const links = asked === undefined ? [] : termsOf(asked).flatMap(({ content }) => content.links);
  return {
    /** The assets of the terms that the query names or asks about, in the stewards' order. Some may be hidden. */
    linked: [...new Set(links.map(({ assetId }) => assetId))],
    /** The query is a term's name and no more, unlike `order_data` for "Order". */
    isTerm: asked !== undefined && asked === phrases[0],
    synonyms: runs.flatMap(({ run, phrase }): Synonyms[] =>
      termsOf(phrase).map(({ content: { name, synonyms } }) => ({
        run,
        names: [name, ...synonyms].filter((other) => spellingKey(other) !== spellingKey(phrase)),
      })),
    ),
  };
}
