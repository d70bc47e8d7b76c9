import { eq } from "drizzle-orm";
import { type Caller, type GrantedRole, hasRole } from "#catalog/model/caller.ts";
import { type Catalog, stateOf } from "#catalog/store";
import { mapItems, type Paging, sliceOf, WHOLE } from "#catalog/util/paging.ts";
import { keyedBy, preparedFor, upsert } from "#db/queries.ts";
import { groupClaims, people } from "#db/schema/access.ts";
import { write } from "#db/write.ts";
import { teamsOf } from "./teams.ts";

export interface Person extends Caller {
  role: GrantedRole;
  /** Whether they have signed in, or the configuration or an administrator names them. */
  known: boolean;
  /** By an administrator, or for as long as their account is unconfirmed. */
  deactivated: boolean;
  /** The name of an unknown provider account that has signed in with this address. */
  unconfirmed: { name: string | null } | null;
  signedInAt: number | null;
}

const statements = preparedFor((db) => ({
  person: db.select().from(people).where(keyedBy(people, "email")),
}));

const configuredPeople = stateOf("configured people", ({ settings: { teams, access } }) => {
  const names = [...teams.flatMap(({ members }) => members), ...access.admins, ...access.stewards];
  return new Set(names.filter((name) => name.includes("@")));
});

export const isInConfiguration = (catalog: Catalog, email: string) => configuredPeople(catalog).has(email);

export const storedPerson = ({ db }: Catalog, email: string) => statements(db).person.get({ email });

/** The role that the configuration gives, which the portal can raise but not lower. */
export function configuredRole(
  { settings }: Catalog,
  { id, teams }: Pick<Caller, "id" | "teams">,
): GrantedRole {
  const isAmong = (holders: string[]) => holders.some((name) => name === id || teams.includes(name));
  if (isAmong(settings.access.admins)) return "admin";
  return isAmong(settings.access.stewards) ? "steward" : "viewer";
}

/** Any address gives a person: one whom nobody has named is a viewer with no team. */
export function describePerson(catalog: Catalog, address: string): Person {
  const id = address.trim().toLowerCase();
  const stored = storedPerson(catalog, id);
  const teams = teamsOf(catalog, id);
  const roles = [stored?.role, configuredRole(catalog, { id, teams })];
  return {
    id,
    name: stored?.name ?? id,
    role: (["admin", "steward"] as const).find((role) => roles.includes(role)) ?? "viewer",
    teams,
    known: stored !== undefined || isInConfiguration(catalog, id),
    deactivated: Boolean(stored?.deactivated || stored?.claimant),
    unconfirmed: stored?.claimant ? { name: stored.claimant.name ?? null } : null,
    signedInAt: stored?.signedInAt ?? null,
  };
}

/** What this person may do and see at this moment. Someone deactivated is a guest. */
export function callerFor(catalog: Catalog, email: string): Caller {
  const { id, name, role, teams, deactivated } = describePerson(catalog, email);
  return deactivated ? { id, name, role: "guest", teams: [] } : { id, name, role, teams };
}

/** The known people whose address or name holds `filter`, by address. */
export function findPeople(catalog: Catalog, { filter = "", ...paging }: Paging & { filter?: string } = {}) {
  const stored = catalog.db.select({ email: people.email, name: people.name }).from(people).all();
  const names = new Map(stored.map(({ email, name }) => [email, name ?? ""]));
  const wanted = filter.toLowerCase();
  const found = [...new Set([...names.keys(), ...configuredPeople(catalog)])]
    .filter((email) => email.includes(wanted) || names.get(email)?.toLowerCase().includes(wanted))
    .sort();
  return mapItems(sliceOf(found, paging), (email) => describePerson(catalog, email));
}

/** Those who have this role or a higher one, and are not deactivated. */
export function peopleWithRole(catalog: Catalog, role: GrantedRole): Person[] {
  const { items } = findPeople(catalog, WHOLE);
  return items.filter((person) => hasRole(person, role) && !person.deactivated);
}

/** What the sign-in provider vouches for. */
export interface Identity {
  email: string;
  name?: string;
  groups: string[];
}

/** The groups replace those of the last sign-in, for all of the person's sessions and tokens. */
export function recordSignIn(catalog: Catalog, { email, name, groups }: Identity): Promise<void> {
  const { db } = catalog;
  return write(db, () => {
    const set = { email, name, signedInAt: catalog.now() };
    upsert(db, people, ["email"], set);
    db.delete(groupClaims).where(eq(groupClaims.email, email)).run();
    for (const groupName of new Set(groups.map((group) => group.trim().toLowerCase())))
      db.insert(groupClaims).values({ email, groupName }).run();
  });
}
