// Business terms, and the data that they point at.

export { addTerm, editableTerm, editTerm, undoTermEdit } from "./edit.ts";
export { newTerm, termChanges } from "./input.ts";
export { shownLinks } from "./links.ts";
export { listTermEdits, listTerms, readTerm, type Term, termsQuery } from "./terms.ts";
