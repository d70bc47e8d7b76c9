import { and, eq, getTableName, ne } from "drizzle-orm";
import { z } from "zod";
import {
  changeAccess,
  describePerson,
  type Identity,
  isInConfiguration,
  type Person,
  recordSignIn,
  storedPerson,
  type VisibleCatalog,
} from "#catalog/access";
import { ROLES, requireRole } from "#catalog/model/caller.ts";
import { emailAddress } from "#catalog/model/settings/access.ts";
import { everyoneWithRole, notify } from "#catalog/notifications";
import { refreshStewardship } from "#catalog/stewardship";
import { type Catalog, wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { DAY } from "#catalog/util/time.ts";
import { parseInput } from "#catalog/util/validation.ts";
import { upsert } from "#db/queries.ts";
import { type Account, apiTokens, groupClaims, people, sessions, teamMembers } from "#db/schema/access.ts";
import { suggestions } from "#db/schema/curation.ts";
import { follows, inbox, outbox } from "#db/schema/notifications.ts";
import { definitions } from "#db/schema/onboarding.ts";
import { holdings } from "#db/schema/stewardship.ts";
import { write } from "#db/write.ts";

// The configuration, labels and job logs name people by address, so an address is their id throughout.
// It belongs to one account at the provider, and only an administrator passes it to another.

export type Admission = "admitted" | "deactivated" | "unconfirmed";

type SignInAttempt = Identity & { account: Account };

/** After this long without a sign-in, an address whose account is unknown may well have changed hands. */
const DORMANT_MS = 180 * DAY;

/** Decides whether someone whom the provider vouches for gets in. A sign-in within `freshMs` is not noted again. */
export async function admit(catalog: Catalog, arrival: SignInAttempt, freshMs = 0): Promise<Admission> {
  const { email, account } = arrival;
  const seen = storedPerson(catalog, email);
  const isAsBefore = isSame(seen?.claimant ?? seen?.account, account);
  if (!isAsBefore)
    await write(catalog.db, () =>
      mayHoldAddress(catalog, arrival) ? bind(catalog, email, account) : noteClaim(catalog, arrival),
    );

  const stored = storedPerson(catalog, email);
  const isAnothers = stored?.claimant && stored.account;
  if (stored?.deactivated && !isAnothers) return "deactivated";
  if (stored?.claimant) return "unconfirmed";
  if (catalog.now() - (stored?.signedInAt ?? 0) >= freshMs || !isAsBefore)
    await recordSignIn(catalog, arrival);
  return "admitted";
}

const isSame = (one: Account | null | undefined, other: Account) =>
  one?.subject === other.subject && one.authority === other.authority;

function noteClaim(catalog: Catalog, { email, name, account }: SignInAttempt): void {
  catalog.db
    .update(people)
    .set({ claimant: { ...account, name } })
    .where(eq(people.email, email))
    .run();
  endSessions(catalog, email);
  notify(catalog, {
    key: `claim:${email}:${account.subject}`,
    to: everyoneWithRole(catalog, "admin"),
    personal: true,
    title: `An account that Helios does not know tried to sign in as ${email}`,
    text: "It is kept out until you say whether this is the same person or a new one.",
    link: `/admin?filter=${encodeURIComponent(email)}`,
  });
}

function mayHoldAddress(catalog: Catalog, { email, account }: SignInAttempt): boolean {
  const stored = storedPerson(catalog, email);
  if (!stored || stored.account?.subject === account.subject) return true;
  if (stored.account?.authority === account.authority || stored.claimant || stored.deactivated) return false;
  // There is no subject to compare: they have never signed in, or only under 0.1.0 or another provider.
  const { role, teams } = describePerson(catalog, email);
  const isDormant = stored.signedInAt !== null && catalog.now() - stored.signedInAt > DORMANT_MS;
  return !isDormant || (role === "viewer" && teams.length === 0 && !ownsAnything(catalog, email));
}

function bind(catalog: Catalog, email: string, { authority, subject }: Account): void {
  const { db } = catalog;
  const set = { email, account: { authority, subject }, claimant: null };
  upsert(db, people, ["email"], set);
  const isFormerAddress = and(eq(people.account, set.account), ne(people.email, email));
  for (const former of db.select().from(people).where(isFormerAddress).all()) {
    carryOver(catalog, former, email);
    // Labels and the configuration may still name the old address, so another account must not take it over.
    db.update(people)
      .set({ account: { authority, subject: "" } })
      .where(eq(people.email, former.email))
      .run();
  }
}

/** Moves a person's data to their new address, after the provider has changed it. */
function carryOver(catalog: Catalog, former: typeof people.$inferSelect, email: string): void {
  const { db } = catalog;
  const { role: given = "viewer", deactivated = false } = storedPerson(catalog, email) ?? {};
  const role = ROLES.indexOf(former.role) > ROLES.indexOf(given) ? former.role : given;
  db.update(people)
    .set({ role, deactivated: deactivated || former.deactivated })
    .where(eq(people.email, email))
    .run();
  db.update(apiTokens).set({ actsAs: email }).where(eq(apiTokens.actsAs, former.email)).run();
  for (const { table, name } of PERSONAL_TABLES)
    db.$prepare(`update or ignore ${getTableName(table)} set ${name} = ? where ${name} = ?`).run(
      email,
      former.email,
    );
  empty(catalog, former.email);
}

/** The tables that hold one person's own data. */
const PERSONAL_TABLES = [teamMembers.email, follows.follower, inbox.recipient];

function empty(catalog: Catalog, email: string): void {
  const { db } = catalog;
  for (const column of [...PERSONAL_TABLES, apiTokens.actsAs, groupClaims.email])
    db.delete(column.table).where(eq(column, email)).run();
  db.update(people).set({ role: "viewer" }).where(eq(people.email, email)).run();
  endSessions(catalog, email);
}

function endSessions({ db }: Catalog, email: string): void {
  db.delete(sessions).where(eq(sessions.holder, email)).run();
}

function ownsAnything({ db }: Catalog, email: string): boolean {
  return db.select().from(holdings).where(eq(holdings.holder, email)).limit(1).get() !== undefined;
}

export const accountDecision = z.strictObject({ holder: z.enum(["same-person", "new-person"]) });

/**
 * Gives an address to the account that is waiting for it. If that is a new person, they get nothing of the previous
 * holder's.
 */
export async function confirmAccount(
  visible: VisibleCatalog,
  address: string,
  { holder }: z.output<typeof accountDecision>,
): Promise<Person> {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "admin", "confirm accounts");
  const { email } = parseInput(z.object({ email: emailAddress }), { email: address });
  const isNew = holder === "new-person";
  if (isNew) await refreshStewardship(catalog);
  const summary = isNew ? `Gave the address ${email} to a new person` : `Confirmed the account of ${email}`;
  await changeAccess(visible, summary, () => {
    const claimant = storedPerson(catalog, email)?.claimant;
    if (!claimant) throw new HeliosError("conflict", `No account waits for the address ${email}.`);
    if (isNew) vacate(catalog, email);
    bind(catalog, email, claimant);
  });
  return describePerson(catalog, email);
}

function vacate(catalog: Catalog, email: string): void {
  const { db } = catalog;
  const steps = [
    isInConfiguration(catalog, email) && "take the address out of access and teams in the configuration",
    ownsAnything(catalog, email) && "hand over what its last holder owns",
  ].filter(Boolean);
  if (steps.length > 0)
    throw new HeliosError(
      "conflict",
      `A new person would inherit from ${email}. First ${steps.join(", and ")}.`,
    );

  empty(catalog, email);
  db.delete(outbox)
    .where(and(eq(outbox.recipient, email), ne(outbox.status, "sent")))
    .run();
  // Their authors may withdraw or change these.
  const former = `former:${email}`;
  db.update(suggestions).set({ author: former }).where(eq(suggestions.author, email)).run();
  db.update(definitions).set({ createdBy: former }).where(eq(definitions.createdBy, email)).run();
  db.update(people)
    .set({ name: null, deactivated: false, signedInAt: null })
    .where(eq(people.email, email))
    .run();
}
