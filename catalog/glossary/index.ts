// Business terms, and the data that they point at.

export { addTerm, BLANK_TERM, editableTerm, editTerm, undoTermEdit, withChanges } from "./edit.ts";
export { MAX_LINKS, newTerm, termChanges } from "./input.ts";
export { shownLinks } from "./links.ts";
export { canEditTerm, listTermEdits, listTerms, readTerm, type Term, termsQuery } from "./terms.ts";
