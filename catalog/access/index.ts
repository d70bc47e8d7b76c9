// Who is asking, and what they may see.

export { changeAccess, listAccessChanges } from "./changes.ts";
export { shownFailure } from "./failures.ts";
export { shownText, sqlGuard, textGuard, warnAuthor } from "./mentions.ts";
export { datasetMatcher, datasetsAfter, datasetsMeantBy } from "./patterns.ts";
export {
  callerFor,
  configuredRole,
  describePerson,
  findPeople,
  type Identity,
  isInConfiguration,
  type Person,
  peopleWithRole,
  recordSignIn,
  storedPerson,
} from "./people.ts";
export { matchAssets, resolveAsset } from "./resolve.ts";
export { hashOf, isSameSecret, newSecret } from "./secrets.ts";
export { sessionsUnder } from "./sessions.ts";
export {
  describeTeam,
  findTeam,
  isServiceAccount,
  listTeams,
  type Member,
  membersOf,
  serviceAccountsOf,
  teamOfServiceAccount,
  teamsOf,
} from "./teams.ts";
export { callerOfToken, createToken, listTokens, newToken, revokeToken, TOKEN_PREFIX } from "./tokens.ts";
export {
  asSeenBy,
  audienceOf,
  currentRules,
  hiddenByName,
  hiddenDatasets,
  isRestrictedFromAny,
  isVisible,
  type Rule,
  restrictionsOn,
  type VisibleCatalog,
} from "./visibility.ts";
