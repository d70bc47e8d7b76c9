// How typed words are matched to a term's name or synonym.

function wordsOf(text: string): string[] {
  const plain = text
    .normalize("NFKD")
    .replace(/(?<=\p{Script=Latin})\p{M}+/gu, "")
    .toLowerCase();
  return plain.replace(/['’]s\b/g, "").match(/[\p{L}\p{M}\p{N}%]+/gu) ?? [];
}

/** Crude, but a name and a query go through it alike. */
const singular = (word: string) => word.replace(/(?<=..)ies$/, "y").replace(/(?<=..[^s])s$/, "");

/** The same for "Monthly active users", "monthly_active_user" and "monthlyActiveUsers"; and for "M.A.U." and "MAUs". */
export const nameKey = (name: string): string => wordsOf(name).map(singular).join("");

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
export function keysNamedBy(query: string): string[] {
  const words = wordsOf(query);
  if (words.length > LONGEST_QUESTION) return [];
  const isSubject = (word: string) => !ASKING_WORDS.has(word);
  // In "what is an owner?" every word is a question word, so the last one is taken as the subject.
  const subjects = words.some(isSubject)
    ? words.map(isSubject)
    : words.map((_, at) => at === words.length - 1);
  const [first, last] = [subjects.indexOf(true), subjects.lastIndexOf(true)];
  const keys: string[] = [];
  for (let start = 0; start <= first; start++) {
    for (let end = words.length; end > last; end--) {
      keys.push(words.slice(start, end).map(singular).join(""));
    }
  }
  return keys.sort((a, b) => b.length - a.length);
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
