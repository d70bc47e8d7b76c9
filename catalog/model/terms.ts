// How typed words are matched to a term's name or synonym.

/** The minus of "A-" and "day -1", and the negation in "!=", which would otherwise pass for punctuation. */
const withSigns = (text: string) =>
  text.replace(/(?<=\p{L})-(?!\S)|(?<!\S)-(?=\p{N})/gu, "−").replaceAll("!=", "¬=");

const WORD = /(?:[\p{L}\p{M}\p{N}%]|(?<=\p{N})[.:/-](?=\p{N}))+/gu;
const SIGN = /[\p{Sc}\p{Sm}\p{So}#]/gu;
const TOKEN = new RegExp(`${WORD.source}|${SIGN.source}`, "gu");

function tokensOf(text: string, token = TOKEN): string[] {
  const plain = withSigns(text)
    .normalize("NFKD")
    .replace(/(?<=\p{Script=Latin})\p{M}+/gu, "")
    .toLowerCase();
  return plain.replace(/['’]s\b/g, "").match(token) ?? [];
}

/** Crude, but a name and a query go through it alike. */
const singular = (word: string) => word.replace(/(?<=..)ies$/, "y").replace(/(?<=..[^s])s$/, "");

/** The stored key by which names are looked up. Different names may share one, as "C" and "C++" do. */
export const nameKey = (name: string): string =>
  tokensOf(name, /[\p{L}\p{M}\p{N}%]+/gu)
    .map(singular)
    .join("");

/** Without its s, each of these means something else. */
const NO_PLURAL = /^(news|goods|customs|means|premises|futures|securities|savings|earnings|.+ics)$/;

/** The same for "Monthly active users", "monthly_active_user" and "monthlyActiveUsers"; and for "M.A.U." and "MAUs". */
export const spellingKey = (name: string, token = TOKEN): string =>
  tokensOf(name, token)
    .map((word) => (NO_PLURAL.test(word) ? word : singular(word)))
    .join("");

/** Those that are spelt as the phrase is or, failing that, only add signs to it: "revenue" finds "Revenue ($)". */
export function namedBy<T>(phrase: string, candidates: T[], namesOf: (candidate: T) => string[]): T[] {
  const key = spellingKey(phrase);
  const matching = (token: RegExp) =>
    candidates.filter((it) => namesOf(it).some((name) => spellingKey(name, token) === key));
  const exact = matching(TOKEN);
  return exact.length > 0 ? exact : matching(WORD);
}

const ASKING_WORDS = new Set(
  `a about an and are by calculate calculated can column compute computed dashboard data define defined
   definition did do does explain find for get how i is it look many me mean meaning means measure measured
   metric much number of official our own owner owns please see show stand stands stored table tell term the
   to up was we were what whats where which who have has you`.split(/\s+/),
);

const LONGEST_QUESTION = 24;

/**
 * The terms that a query may be naming, longest first: all of it, then without question words at either end. "what does
 * cost of goods mean" gives "cost of goods", but "MAU by country" does not give "MAU".
 */
export function phrasesIn(query: string): string[] {
  const words = tokensOf(query);
  if (words.length > LONGEST_QUESTION) return [];
  const isSubject = (word: string) => !ASKING_WORDS.has(word);
  // In "what is an owner?" every word is a question word, so the last one is taken as the subject.
  const subjects = words.some(isSubject)
    ? words.map(isSubject)
    : words.map((_, at) => at === words.length - 1);
  const [first, last] = [subjects.indexOf(true), subjects.lastIndexOf(true)];
  const phrases: string[] = [];
  for (let start = 0; start <= first; start++) {
    for (let end = words.length; end > last; end--) phrases.push(words.slice(start, end).join(" "));
  }
  return phrases.sort((a, b) => b.length - a.length);
}

/** A term's fields as a reader sees them. */
interface TermValues extends Omit<TermContent, "owner" | "links"> {
  owner: { name: string } | null;
  links: { name: string }[];
}

/** Each field of a term as a label and plain text. */
export const FIELD_TEXT: Record<TermField, { label: string; of(term: TermValues): string }> = {
  name: { label: "Name", of: ({ name }) => name },
  definition: { label: "Definition", of: ({ definition }) => definition },
  synonyms: { label: "Synonyms", of: ({ synonyms }) => synonyms.join(", ") },
  owner: { label: "Owner", of: ({ owner }) => owner?.name ?? "" },
  links: { label: "Official data", of: ({ links }) => links.map(({ name }) => name).join("\n") },
  dashboard: {
    label: "Dashboard",
    of: ({ dashboard }) => (dashboard ? `${dashboard.title} (${dashboard.url})` : ""),
  },
  removed: { label: "Status", of: ({ removed }) => (removed ? "Removed" : "In the glossary") },
};

export interface FieldChange {
  field: TermField;
  before: string;
  after: string;
}

export function changesBetween(before: TermValues, after: TermValues): FieldChange[] {
  return Object.entries(FIELD_TEXT)
    .map(([field, { of }]) => ({ field: field as TermField, before: of(before), after: of(after) }))
    .filter((change) => change.before !== change.after);
}

/** By id, so that it follows a rename and can be hidden. */
export interface StoredLink {
  assetId: number;
  column: string | null;
}

export interface TermContent {
  name: string;
  definition: string;
  synonyms: string[];
  owner: string | null;
  links: StoredLink[];
  dashboard: { title: string; url: string } | null;
  removed: boolean;
}

export type TermField = keyof TermContent;

export const TERM_FIELDS: TermField[] = [
  "name",
  "definition",
  "synonyms",
  "owner",
  "links",
  "dashboard",
  "removed",
];
