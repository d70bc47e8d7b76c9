import type { Caller } from "../../access/caller.ts";
import type { Catalog } from "../../catalog.ts";
import { matchAssets } from "../../inventory/resolve.ts";
import { HeliosError } from "../../model/errors.ts";
import { analyse, isNumber } from "../text/words.ts";
import { type Clause, isFilter, parseQuery } from "./syntax.ts";
import { wordingOf } from "./wording.ts";

const MOST_FILTERS = 50;
const MOST_PHRASES = 10;

const plainText = (text: string): Clause => ({ value: text, source: text, quoted: false, negated: false });

/** What a query's clauses are meant as, which is not always what they look like. */
export function clausesOf(catalog: Catalog, caller: Caller, query: string): Clause[] {
  // A filter whose value is yet to be typed filters nothing.
  const clauses = readAsQuestion(parseQuery(query)).filter(({ field, value }) => !field || value !== "");
  const costly = clauses.filter(({ field, quoted, negated, value }) =>
    field
      ? field === "column" && value.endsWith("*")
      : quoted || (negated && analyse(value).words.length > 1),
  );
  if (clauses.filter(isFilter).length > MOST_FILTERS || costly.length > MOST_PHRASES) {
    const limits = `${MOST_FILTERS} filters, and ${MOST_PHRASES} phrases or column patterns`;
    throw new HeliosError("invalid", `A query can have at most ${limits}.`);
  }
  // `project:dataset.table` is a name, even where the project is called "project".
  const [only] = clauses;
  const isName = clauses.length === 1 && only?.field && matchAssets(catalog, caller, query).length > 0;
  return isName ? [plainText(query)] : clauses;
}

/**
 * A long question quotes values that are in the rows, holds negative numbers, and says "the rule is: …".
 * None of these is meant as search syntax.
 */
function readAsQuestion(clauses: Clause[]): Clause[] {
  if (!wordingOf(clauses.filter(({ quoted }) => !quoted)).isLong) return clauses;
  const isProse = ({ field, quoted, negated, value, source }: Clause) =>
    field ? source.includes(`${field}: `) : negated ? isNumber(value) : quoted;
  return clauses.map((clause) => (isProse(clause) ? plainText(clause.source) : clause));
}
