// The calls that a fuzzer may be given. Those that add, test or preview a source connect to whatever host they are
// sent, so this lists what is allowed, and a new call that changes anything stays out until it is named here.

const READ_TAGS =
  `Search Assets Lineage Usage Cleanup Conventions Cost Health Crawls Declarations Access Notifications
  Curation Stewardship Domains Glossary Sensitivity WriteBack Platform Onboarding`.split(/\s+/);

/** Nothing that these are sent becomes an address that Helios contacts. */
const OTHER_CALLS = `getSourceTypes getSourceExport
  deleteSearchUnanswered postLineage postLineageBatch postGreatExpectations
  postCleanupDecisions deleteCleanupDecision postCleanupReviews postCleanupReviewFinish
  postAssetCleanupAnswer postAssetCleanupAcknowledge putAssetHold deleteAssetHold
  putConventionWaiver deleteConventionWaiver
  patchAdminPerson putAdminTeamMember deleteAdminTeamMember putServiceAccount
  postAdminTokens deleteAdminToken postAdminRestrictions deleteAdminRestriction
  putAssetFollow deleteAssetFollow postInboxRead postDeliveriesRetry
  patchAsset postEditUndo postAssetSuggestions postSuggestion postAnnouncements patchAnnouncement
  postCurationImport postOwnerHandOver postSuggestedOwners
  postDomains patchDomain deleteDomain
  postTerms patchTerm postTermEditUndo postSensitivityDecisions postWriteBack
  postDefinitions postDefinitionsPreview postDefinitionVersions postDefinitionVersionsPreview
  postDefinitionEventSchemaPreview postDefinitionRetirement postDefinitionCalls`.split(/\s+/);

const isFuzzable = ([method, { operationId, tags }]) =>
  OTHER_CALLS.includes(operationId) || (method === "get" && READ_TAGS.includes(tags[0]));

/** An OpenAPI description without the other calls, so that a fuzzer cannot know of them. */
export function fuzzablePartOf(description) {
  const paths = Object.entries(description.paths)
    .map(([path, calls]) => [path, Object.entries(calls).filter(isFuzzable)])
    .filter(([, calls]) => calls.length > 0)
    .map(([path, calls]) => [path, Object.fromEntries(calls)]);
  return { ...description, paths: Object.fromEntries(paths) };
}
