// Accounts, roles and restrictions as they are changed.

export { accountDecision, admit, confirmAccount } from "./accounts.ts";
export {
  addTeamMember,
  listPeople,
  listTeamsInFull,
  mapServiceAccount,
  personChange,
  removeTeamMember,
  updatePerson,
} from "./people.ts";
export {
  followRestrictions,
  liftRestriction,
  listMistakenRestrictions,
  listRestrictions,
  newRestriction,
  restrictDatasets,
  restrictionTeams,
  setRestrictionTeams,
} from "./restrictions.ts";
