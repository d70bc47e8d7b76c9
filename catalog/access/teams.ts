import { and, eq, isNotNull, or } from "drizzle-orm";
import { isGoogleServiceAccount } from "#catalog/model/names.ts";
import { teamName } from "#catalog/model/settings/access.ts";
import { type Catalog, stateOf } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { matchesAny } from "#catalog/util/patterns.ts";
import { inList, keyedBy, preparedFor } from "#db/queries.ts";
import { groupClaims, people, serviceAccounts, teamMembers } from "#db/schema/access.ts";
import { currentRules } from "./visibility.ts";

// Plain reads: who is in which team is no secret among those who may open the portal.

interface Team {
  /** In lower case, and without an `@`. */
  name: string;
  title: string;
  description: string | null;
  email: string | null;
  /** A link to where the team can be asked. */
  chat: string | null;
}

export interface Member {
  email: string;
  origin: "configuration" | "portal" | "group";
}

/** Entra sends a group's id, which is useless as a team's name. */
const GUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

const statements = preparedFor((db) => ({
  groupsOf: db.select().from(groupClaims).where(keyedBy(groupClaims, "email")),
  addedTo: db.select().from(teamMembers).where(keyedBy(teamMembers, "email")),
  addedMembers: db.select().from(teamMembers).where(keyedBy(teamMembers, "team")),
  account: db.select().from(serviceAccounts).where(keyedBy(serviceAccounts, "email")),
}));

const configured = stateOf("configured teams", ({ settings }) => {
  const { teams, access, onboarding } = settings;
  const teamsBy = (key: "members" | "groups" | "serviceAccounts") =>
    groupBy(teams.flatMap((team) => team[key].map((value) => [value, team.name] as const)));
  return {
    byName: new Map(teams.map((team) => [team.name, team])),
    byMember: teamsBy("members"),
    byGroup: teamsBy("groups"),
    byAccount: teamsBy("serviceAccounts"),
    isTeamGroup: matchesAny(access.teamGroups, { ignoreCase: true }),
    /** Those that have a role, or say who their members are. */
    closed: new Set([
      ...access.admins,
      ...access.stewards,
      ...onboarding.teams,
      ...teams.filter(({ members, groups }) => members.length + groups.length > 0).map(({ name }) => name),
    ]),
  };
});

/**
 * Employees can often create groups themselves, so a group's name alone must not grant a role or pass a restriction.
 */
function isTeamOfItsOwn(catalog: Catalog, group: string): boolean {
  const { closed, byGroup, isTeamGroup } = configured(catalog);
  if (!isTeamGroup(group) || closed.has(group) || byGroup.has(group)) return false;
  // Entra's groups arrive as ids, which would make teams that nobody could recognise.
  const isReadable = teamName.safeParse(group).success && !GUID.test(group);
  return isReadable && !currentRules(catalog).some(({ teams }) => teams.includes(group));
}

/** The names of a person's teams, sorted. */
export function teamsOf(catalog: Catalog, email: string): string[] {
  const { byMember, byGroup } = configured(catalog);
  const { groupsOf, addedTo } = statements(catalog.db);
  const claimed = groupsOf
    .all({ email })
    .flatMap(({ groupName: group }) => byGroup.get(group) ?? (isTeamOfItsOwn(catalog, group) ? group : []));
  const added = addedTo.all({ email }).map(({ team }) => team);
  return [...new Set([...(byMember.get(email) ?? []), ...claimed, ...added])].sort();
}

/** Sorted by address, without people who are deactivated. Groups give only those who have signed in. */
export function membersOf(catalog: Catalog, name: string): Member[] {
  const { db } = catalog;
  const team = configured(catalog).byName.get(name);
  const groups = isTeamOfItsOwn(catalog, name) ? [name] : (team?.groups ?? []);
  const origins = new Map<string, Member["origin"]>();
  for (const { email } of statements(db).addedMembers.all({ team: name })) origins.set(email, "portal");
  for (const { email } of db.select().from(groupClaims).where(inList(groupClaims.groupName, groups)).all())
    origins.set(email, "group");
  for (const email of team?.members ?? []) origins.set(email, "configuration");

  const isShutOut = or(eq(people.deactivated, true), isNotNull(people.claimant));
  const isDeactivated = and(inList(people.email, origins.keys()), isShutOut);
  for (const { email } of db.select().from(people).where(isDeactivated).all()) origins.delete(email);
  return [...origins.keys()].sort().map((email) => ({ email, origin: origins.get(email) ?? "portal" }));
}

/** Any name gives a team, because labels and dbt may name one that the directory does not know. */
export function describeTeam(catalog: Catalog, name: string): Team {
  const team = configured(catalog).byName.get(name);
  return {
    name,
    title: team?.title ?? name,
    description: team?.description ?? null,
    email: team?.email ?? null,
    chat: team?.chat ?? null,
  };
}

/** Only a team that the directory knows. The name may be typed in any case. */
export function findTeam(catalog: Catalog, typed: string): Team | undefined {
  const name = typed.trim().toLowerCase();
  const isKnown =
    configured(catalog).byName.has(name) ||
    membersOf(catalog, name).length + serviceAccountsOf(catalog, name).length > 0;
  return isKnown ? describeTeam(catalog, name) : undefined;
}

export function listTeams(catalog: Catalog): Team[] {
  const { db } = catalog;
  const groups = db.selectDistinct({ name: groupClaims.groupName }).from(groupClaims).all();
  const names = [
    ...catalog.settings.teams,
    ...groups.filter(({ name }) => isTeamOfItsOwn(catalog, name)),
    ...db.selectDistinct({ name: teamMembers.team }).from(teamMembers).all(),
    ...db.selectDistinct({ name: serviceAccounts.team }).from(serviceAccounts).all(),
  ].map(({ name }) => name);
  return [...new Set(names)].sort().map((name) => describeTeam(catalog, name));
}

/** The configuration decides before the portal. */
export function teamOfServiceAccount(catalog: Catalog, email: string): string | undefined {
  return configured(catalog).byAccount.get(email)?.[0] ?? statements(catalog.db).account.get({ email })?.team;
}

export function isServiceAccount(catalog: Catalog, email: string): boolean {
  return isGoogleServiceAccount(email) || teamOfServiceAccount(catalog, email) !== undefined;
}

export function serviceAccountsOf(catalog: Catalog, name: string): Member[] {
  const { byName, byAccount } = configured(catalog);
  const mapped = catalog.db.select().from(serviceAccounts).where(eq(serviceAccounts.team, name)).all();
  return [
    ...(byName.get(name)?.serviceAccounts ?? []).map((email): Member => ({ email, origin: "configuration" })),
    ...mapped
      .filter(({ email }) => !byAccount.has(email))
      .map(({ email }): Member => ({ email, origin: "portal" })),
  ];
}
