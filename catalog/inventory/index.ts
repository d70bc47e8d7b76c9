// Assets as people find them: profiles, owners and lists.

export {
  browseDatasets,
  contentsQuery,
  datasetFilter,
  LISTED,
  listAssets,
  listDatasetContents,
  listDatasets,
  readOverview,
} from "./browse.ts";
export { loggedDashboardsOf, markDashboardsChanged } from "./dashboards.ts";
export { deprecationFor, requireFitReplacement } from "./deprecation.ts";
export { directoryOf } from "./directory.ts";
export {
  type DomainSummary,
  listDomains,
  matchesVisibleDataset,
  readDomain,
  resolveDomain,
  type SuggestedDomain,
  suggestDomains,
} from "./domain-list.ts";
export { definitionNamed, domainNamed } from "./domains.ts";
export { readWarehouseAccess, visibleFacts } from "./facts.ts";
export { readHistory } from "./history.ts";
export { ofDatasets } from "./of-datasets.ts";
export { labelOwnerFinder, NOBODY, ownerNamed } from "./owners.ts";
export { canEdit, isOwner, requireEditor } from "./permissions.ts";
export { readColumns, readProfile, readProfiles, recentUsage } from "./profiles.ts";
export { type Relationship, type Relationships, readRelationships } from "./relationships.ts";
export {
  describeUnknown,
  resolveHolder,
  resolveOwner,
  resolveTeams,
  suggestOwners,
  unknownOwners,
} from "./typed-owners.ts";
