// People's edits, suggestions, imports and announcements.

export { announcementInput, listAnnouncements, postAnnouncement, setWithdrawn } from "./announcements.ts";
export { exportCuration, exportQuery } from "./bulk/export.ts";
export { exportGlossary } from "./bulk/glossary.ts";
export {
  curationImportQuery,
  type ImportReport,
  importCuration,
  importGlossary,
  importQuery,
} from "./bulk/import.ts";
export { LARGEST_IMPORT_MB } from "./bulk/read-sheet.ts";
export {
  announceDeprecations,
  hasUnannouncedDeprecations,
  queueDeprecationNotice,
  remindOfDeprecations,
} from "./deprecation-notices.ts";
export { addDomain, domainChanges, editDomain, removeDomain } from "./domains.ts";
export { applyEdits, deprecateAsset, editAsset } from "./edit.ts";
export { editOf, editsOf } from "./edits-of.ts";
export { listEdits, undoEdit } from "./history.ts";
export {
  listOwnSuggestions,
  listSuggestions,
  type ShownSuggestion,
  suggestionsToReview,
} from "./suggestions/list.ts";
export {
  decideSuggestion,
  suggestEdit,
  suggestionDecisionInput,
  suggestionInput,
} from "./suggestions/suggest.ts";
export { suggestTags } from "./tags.ts";
