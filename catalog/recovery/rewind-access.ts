import { and, eq, gt, isNull, or } from "drizzle-orm";
import { storedPerson } from "#catalog/access";
import { ROLES } from "#catalog/model/caller.ts";
import type { Catalog } from "#catalog/store";
import { upsert } from "#db/queries.ts";
import { apiTokens, groupClaims, people, restrictions, teamMembers } from "#db/schema/access.ts";
import { type ReplacedState, reportLine } from "./later.ts";

/** Nobody regains access that was revoked since the backup. */
export function keepRevocations(catalog: Catalog, later: ReplacedState): string[] {
  return [
    ...reportLine(revokeTokens(catalog, later), "token", "revoked again"),
    ...reportLine(keepAccounts(catalog, later), "account", "to be confirmed again"),
    ...reportLine(lowerRoles(catalog, later), "role", "lowered or deactivated again"),
    ...reportLine(removeMembers(catalog, later), "team membership", "ended again"),
    ...reportLine(addRestrictions(catalog, later), "newer restriction", "kept"),
  ];
}

/**
 * Used when the replaced database cannot say which tokens were revoked. They stay listed, so that an administrator can
 * create them again.
 */
export function expireTokens(catalog: Catalog): string[] {
  const now = catalog.now();
  const { changes } = catalog.db
    .update(apiTokens)
    .set({ expiresAt: now })
    .where(or(isNull(apiTokens.expiresAt), gt(apiTokens.expiresAt, now)))
    .run();
  return reportLine(changes, "token", "marked as expired, in case of a revocation since");
}

function revokeTokens({ db }: Catalog, later: ReplacedState): number {
  const remaining = new Map(later.tokens.map((token) => [token.hash, token]));
  let revoked = 0;
  for (const { hash } of db.select().from(apiTokens).all()) {
    const token = remaining.get(hash);
    if (token) db.update(apiTokens).set(token).where(eq(apiTokens.hash, hash)).run();
    else revoked += db.delete(apiTokens).where(eq(apiTokens.hash, hash)).run().changes;
  }
  return revoked;
}

/** An address that has changed hands since would bring back what its last holder had. */
function keepAccounts(catalog: Catalog, later: ReplacedState): number {
  let unconfirmed = 0;
  for (const person of later.people) {
    const { email } = person;
    const account = storedPerson(catalog, email)?.account ?? person.account;
    const claimant =
      person.claimant ?? (account?.subject === person.account?.subject ? null : person.account);
    if (!account && !claimant) continue;
    const set = { email, account, claimant };
    upsert(catalog.db, people, ["email"], set);
    if (claimant) unconfirmed++;
  }
  return unconfirmed;
}

function lowerRoles({ db }: Catalog, later: ReplacedState): number {
  const earlier = new Map(
    db
      .select()
      .from(people)
      .all()
      .map((person) => [person.email, person]),
  );
  let lowered = 0;
  for (const person of later.people) {
    const { role: earlierRole = "viewer", deactivated: wasDeactivated = false } =
      earlier.get(person.email) ?? {};
    const role = ROLES.indexOf(person.role) < ROLES.indexOf(earlierRole) ? person.role : earlierRole;
    const deactivated = person.deactivated || wasDeactivated;
    if (role === earlierRole && deactivated === wasDeactivated) continue;
    db.insert(people)
      .values({ ...person, role, deactivated })
      .onConflictDoUpdate({ target: people.email, set: { role, deactivated } })
      .run();
    lowered++;
  }
  return lowered;
}

function removeMembers({ db }: Catalog, later: ReplacedState): number {
  const members = notAmong(db.select().from(teamMembers).all(), later.teamMembers);
  for (const { email, team } of members)
    db.delete(teamMembers)
      .where(and(eq(teamMembers.email, email), eq(teamMembers.team, team)))
      .run();
  const claims = notAmong(db.select().from(groupClaims).all(), later.groupClaims);
  for (const { email, groupName } of claims)
    db.delete(groupClaims)
      .where(and(eq(groupClaims.email, email), eq(groupClaims.groupName, groupName)))
      .run();
  return members.length + claims.length;
}

function addRestrictions({ db }: Catalog, later: ReplacedState): number {
  const withoutIds = (rows: ReplacedState["restrictions"]) =>
    rows.map(({ id, ...restriction }) => restriction);
  const added = notAmong(withoutIds(later.restrictions), withoutIds(db.select().from(restrictions).all()));
  for (const restriction of added) {
    db.delete(restrictions).where(eq(restrictions.pattern, restriction.pattern)).run();
    db.insert(restrictions).values(restriction).run();
  }
  return added.length;
}

function notAmong<Row>(rows: Row[], others: Row[]): Row[] {
  const known = new Set(others.map((row) => JSON.stringify(row)));
  return rows.filter((row) => !known.has(JSON.stringify(row)));
}
