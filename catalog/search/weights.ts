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

/** What a reading of a word counts for, where the word as typed counts for 1. */
export const READING_WEIGHTS = {
  synonym: 0.9,
  correction: 0.8,
  form: 0.8,
  /** An acronym that the catalog has, but never beside these words. */
  likelyAcronym: 0.7,
  /** The catalog has both forms, and does not use them together. */
  unlikelyForm: 0.3,
  completion: 0.7,
  fragment: 0.3,
  meaning: 0.8,
  /** How similar a related word must be to make a result. */
  likeness: 0.55,
  likenessInNames: 0.4,
  number: 0.4,
  arithmetic: 0.3,
  intent: 0.1,
  repetition: 0.5,
};

/** These only choose the shortlist, so little depends on them. */
export const SHORTLIST_WEIGHTS = { place: 0.3, pair: 0.3, wholeColumn: 0.4, missingWord: 0.1 };

/** `npm run bench -- search-relevance` fits these to the shared questions, and prints them. */
export const FITTED_WEIGHTS = {
  /** How strongly it holds the query's words. */
  words: 13.7,
  /** How many of them are in its name, its dataset's, a title, a tag or a term. */
  inName: 5.2,
  /** How strongly its dataset's tables hold them between them. */
  inDataset: 4.6,
  /** Words that are neighbours in the query and in the asset. */
  pairs: 7.5,
  /** The share of its name that the query holds. */
  nameCovered: 2.2,
  /** The name starts with the query, as it does while it is being typed. */
  nameBegun: 1.8,
  /** A long name is that of a special case. */
  nameLength: -3.3,
  /** The query is the name of one of its columns. */
  wholeColumn: 0.9,
  /** Of the tables with that column, the one that others are built on is its home. */
  columnBuiltOn: 2.8,
  /** The cosine between its vector and the query's. */
  meaning: 14.9,
};

/** What a company knows of its own tables. The shared questions were labelled without it, so these are set by hand. */
export const STANDING_WEIGHTS = {
  /** These three are logarithms of counts. */
  readers: 0.5,
  columnReaders: 1,
  builtOn: 0.1,
  certified: 3,
  layer: 1,
  /** A snapshot, a routine, or a table that is declared but not built. */
  sideline: -2,
  scratch: -4,
  deprecated: -5,
};

export const SIGNAL_WEIGHTS = { ...FITTED_WEIGHTS, ...STANDING_WEIGHTS };

export type Signals = typeof SIGNAL_WEIGHTS;

export function worthOf(signals: Partial<Signals>, weights = SIGNAL_WEIGHTS): number {
  let sum = 0;
  for (const name of Object.keys(signals) as (keyof Signals)[]) sum += weights[name] * (signals[name] ?? 0);
  return sum;
}
