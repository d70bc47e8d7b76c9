/**
 * How much each part of an asset says about it (BM25F). A word counts for `weight` in a field of `usualLength`
 * words, and `dilution` is how fully a longer field waters it down. The lengths are fixed rather than averaged
 * over the catalog, so that indexing one asset never changes another.
 */
export const SEARCH_FIELDS = {
  name: { weight: 3, usualLength: 4, dilution: 0.5 },
  dataset: { weight: 3, usualLength: 2, dilution: 0.5 },
  shardYears: { weight: 6, usualLength: 1, dilution: 0 },
  /** Titles, glossary terms and tags: what people have chosen to call it. */
  aliases: { weight: 4, usualLength: 4, dilution: 0.25 },
  description: { weight: 0.7, usualLength: 30, dilution: 0.5 },
  owners: { weight: 2, usualLength: 4, dilution: 0.25 },
  /** Labels, the project, and what is said of the dataset. */
  context: { weight: 0.3, usualLength: 20, dilution: 0.5 },
  columns: { weight: 1, usualLength: 300, dilution: 1 },
  columnDescriptions: { weight: 0.15, usualLength: 1200, dilution: 1 },
};

export type SearchField = keyof typeof SEARCH_FIELDS;

/** BM25's k1. */
export const SATURATION = 2;

/** Applied when searching. The relevance benchmark varies them to cross-validate. */
export const WEIGHTS = {
  /** The part of a word's worth that only a name can give, however often the columns repeat it. */
  naming: 0.3,
  /** A question is more about columns. */
  namingInQuestion: 0.1,
  /** What an asset loses for each word of a short query that it lacks. */
  missingWord: 0.15,
  /** Two neighbouring words of the query that are neighbours in the asset too. */
  pair: 0.6,
  /** The query is a column's whole name. Of a single word that says little, and counts for a fifth. */
  wholeColumn: 0.5,
  /** The query holds all of the words in the asset's name. */
  nameCoverage: 0.15,
  /** The name starts with the query, as it does while it is being typed. */
  nameBegun: 0.3,
  /** What an asset loses for each better one in its dataset whose name differs only in numbers. */
  nearCopy: 0.1,
  correction: 0.8,
  meaning: 0.8,
  /** How similar a related word must be to make a result. */
  likeness: 0.55,
  likenessInNames: 0.4,
  completion: 0.7,
  fragment: 0.3,
  number: 0.4,
  arithmetic: 0.3,
  repetition: 0.5,
};
