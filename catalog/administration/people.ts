import { and, eq } from "drizzle-orm";
import { z } from "zod";
import {
  callerFor,
  changeAccess,
  configuredRole,
  describePerson,
  findPeople,
  listTeams,
  membersOf,
  type Person,
  serviceAccountsOf,
  teamOfServiceAccount,
  teamsOf,
  type VisibleCatalog,
} from "#catalog/access";
import { resolveOwner } from "#catalog/inventory";
import { GRANTED_ROLES, hasRole, requireRole } from "#catalog/model/caller.ts";
import { emailAddress, teamName } from "#catalog/model/settings/access.ts";
import { wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { mapItems, type Paging, sliceOf } from "#catalog/util/paging.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { upsert } from "#db/queries.ts";
import { people, serviceAccounts, sessions, teamMembers } from "#db/schema/access.ts";

export const personChange = z.strictObject({
  role: z.enum(GRANTED_ROLES).optional(),
  deactivated: z.boolean().optional(),
});

const person = z.object({ email: emailAddress });
const membership = person.extend({ team: teamName });

const addressOf = (catalog: VisibleCatalog, typed: string) => resolveOwner(catalog, typed, "person").name;
const teamOf = (catalog: VisibleCatalog, typed: string) => resolveOwner(catalog, typed, "team").name;

const resolveMembership = (catalog: VisibleCatalog, { email, team }: z.input<typeof membership>) =>
  parseInput(membership, { email: addressOf(catalog, email), team: teamOf(catalog, team) });

export function listPeople(catalog: VisibleCatalog, query: Parameters<typeof findPeople>[1]) {
  requireRole(catalog.caller, "admin", "list people and their roles");
  return mapItems(findPeople(catalog, query), (it) => ({ ...it, lowestRole: configuredRole(catalog, it) }));
}

/** Also adds someone who has not signed in yet. Deactivating ends their sessions and stops their tokens. */
export async function updatePerson(
  visible: VisibleCatalog,
  address: string,
  { role, deactivated }: z.output<typeof personChange>,
): Promise<Person> {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "admin", "change roles");
  const { email } = parseInput(person, { email: addressOf(visible, address) });
  const { db } = catalog;
  const changes = [
    role && `Made ${email} ${role}`,
    deactivated !== undefined && `${deactivated ? "Deactivated" : "Activated"} ${email}`,
  ];
  await changeAccess(visible, changes.filter(Boolean).join(". ") || `Added ${email}`, () => {
    const set = { email, role, deactivated };
    upsert(db, people, ["email"], set);
    if (deactivated) db.delete(sessions).where(eq(sessions.holder, email)).run();
    const held = describePerson(catalog, email).role;
    if (role && held !== role)
      throw new HeliosError("conflict", `The configuration makes ${email} ${held}. Change it there.`);
    refuseLockOut(visible, email);
  });
  return describePerson(catalog, email);
}

/** Throwing undoes the transaction. This way the last administrator can never be lost. */
function refuseLockOut(catalog: VisibleCatalog, changed: string): void {
  if (changed !== catalog.caller.id || hasRole(callerFor(wholeOf(catalog), changed), "admin")) return;
  throw new HeliosError("conflict", "That would end your own administration. Ask another administrator.");
}

export function listTeamsInFull(
  catalog: VisibleCatalog,
  { filter = "", ...paging }: Paging & { filter?: string },
) {
  requireRole(catalog.caller, "admin", "manage teams");
  const wanted = filter.toLowerCase();
  const found = listTeams(catalog).filter(({ name, title }) =>
    `${name} ${title.toLowerCase()}`.includes(wanted),
  );
  return mapItems(sliceOf(found, paging), (team) => ({
    ...team,
    members: membersOf(catalog, team.name),
    serviceAccounts: serviceAccountsOf(catalog, team.name),
  }));
}

/** A team that does not exist yet begins with its first member. */
export async function addTeamMember(visible: VisibleCatalog, input: z.input<typeof membership>) {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "admin", "change teams");
  const { team, email } = resolveMembership(visible, input);
  await changeAccess(visible, `Added ${email} to the team ${team}`, () => {
    catalog.db.insert(people).values({ email }).onConflictDoNothing().run();
    catalog.db.insert(teamMembers).values({ team, email }).onConflictDoNothing().run();
  });
}

export async function removeTeamMember(visible: VisibleCatalog, input: z.input<typeof membership>) {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "admin", "change teams");
  const { team, email } = resolveMembership(visible, input);
  await changeAccess(visible, `Removed ${email} from the team ${team}`, () => {
    const isRow = and(eq(teamMembers.team, team), eq(teamMembers.email, email));
    const { changes } = catalog.db.delete(teamMembers).where(isRow).run();
    if (teamsOf(catalog, email).includes(team)) {
      throw new HeliosError(
        "conflict",
        `${email} is in ${team} by the configuration or a group of the sign-in provider. Change it there.`,
      );
    }
    if (changes === 0) throw new HeliosError("not-found", `${email} is not in the team ${team}.`);
    refuseLockOut(visible, email);
  });
}

/** Says whose work a service account does; `null` undoes it. It gives the account no rights. */
export async function mapServiceAccount(
  visible: VisibleCatalog,
  input: { email: string; team: string | null },
): Promise<void> {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "steward", "map service accounts to teams");
  const { email, team } = parseInput(person.extend({ team: teamName.nullable() }), {
    email: input.email,
    team: input.team && teamOf(visible, input.team),
  });
  const { db } = catalog;
  await changeAccess(visible, `Mapped the service account ${email} to ${team ?? "no team"}`, () => {
    db.delete(serviceAccounts).where(eq(serviceAccounts.email, email)).run();
    const fixed = teamOfServiceAccount(catalog, email);
    if (fixed)
      throw new HeliosError("conflict", `The configuration maps ${email} to ${fixed}. Change it there.`);
    if (team) db.insert(serviceAccounts).values({ email, team }).run();
  });
}
