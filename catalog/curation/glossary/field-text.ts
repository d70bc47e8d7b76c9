import type { TermField } from "./store.ts";
import type { Term } from "./terms.ts";

type TermValues = Pick<Term, TermField>;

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
