import { eq, getTableColumns } from "drizzle-orm";
import { z } from "zod";
import { type Caller, GRANTED_ROLES, requireRole } from "#catalog/model/caller.ts";
import { emailAddress, teamName } from "#catalog/model/settings/access.ts";
import { type Catalog, wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { DAY, HOUR } from "#catalog/util/time.ts";
import { param, preparedFor } from "#db/queries.ts";
import { apiTokens } from "#db/schema/access.ts";
import { ifWritable, write } from "#db/write.ts";
import { changeAccess } from "./changes.ts";
import { callerFor } from "./people.ts";
import { hashOf, newSecret } from "./secrets.ts";
import type { VisibleCatalog } from "./visibility.ts";

export const newToken = z
  .strictObject({
    name: z
      .string()
      .trim()
      .regex(/^\w[\w .-]{0,59}$/, "must be 1 to 60 letters, digits, spaces, dots or dashes"),
    role: z.enum(GRANTED_ROLES).optional(),
    teams: z.array(teamName).max(100).default([]),
    actsAs: emailAddress.optional(),
    expiresInDays: z.coerce.number().int().min(1).max(3_650).optional(),
  })
  .refine(({ actsAs, role, teams }) => !actsAs || (!role && teams.length === 0), {
    path: ["actsAs"],
    error: "takes the person's own role and teams, so leave those out",
  });

const { hash, ...tokenFields } = getTableColumns(apiTokens);

const statements = preparedFor((db) => ({
  byHash: db
    .select(tokenFields)
    .from(apiTokens)
    .where(eq(hash, param("hash"))),
}));

const hasExpired = (catalog: Catalog, { expiresAt }: { expiresAt: number | null }) =>
  expiresAt !== null && expiresAt <= catalog.now();

/** Lets secret scanners find a leaked token. */
export const TOKEN_PREFIX = "helios_";

/** The answer holds the only copy of the token. */
export async function createToken(visible: VisibleCatalog, input: z.output<typeof newToken>) {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "admin", "create tokens");
  const { name, role = "viewer", teams, actsAs, expiresInDays } = input;
  const token = `${TOKEN_PREFIX}${newSecret()}`;
  const createdAt = catalog.now();
  const expiresAt = expiresInDays ? createdAt + expiresInDays * DAY : null;
  await changeAccess(visible, `Created the token "${name}", acting as ${actsAs ?? role}`, () => {
    const { changes } = catalog.db
      .insert(apiTokens)
      .values({
        name,
        hash: hashOf(token),
        actsAs,
        role,
        teams,
        createdBy: visible.caller.id,
        createdAt,
        expiresAt,
      })
      .onConflictDoNothing()
      .run();
    if (changes === 0) throw new HeliosError("conflict", `There is a token named "${name}" already.`);
  });
  return { name, token, expiresAt };
}

export function listTokens(catalog: VisibleCatalog) {
  requireRole(catalog.caller, "admin", "list tokens");
  const tokens = catalog.db.select(tokenFields).from(apiTokens).orderBy(apiTokens.name).all();
  return tokens.map((token) => ({ ...token, expired: hasExpired(catalog, token) }));
}

export async function revokeToken(visible: VisibleCatalog, name: string): Promise<void> {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "admin", "revoke tokens");
  await changeAccess(visible, `Revoked the token "${name}"`, () => {
    const { changes } = catalog.db.delete(apiTokens).where(eq(apiTokens.name, name)).run();
    if (changes === 0) throw new HeliosError("not-found", `No token is named "${name}".`);
  });
}

/** Nobody, for a token that is unknown, revoked or expired, or whose person is deactivated. */
export async function callerOfToken(catalog: Catalog, token: string): Promise<Caller | undefined> {
  const { db } = catalog;
  const now = catalog.now();
  const found = statements(db).byHash.get({ hash: hashOf(token) });
  if (!found || hasExpired(catalog, found)) return undefined;
  const { name, role, teams, actsAs, usedAt } = found;
  const caller = actsAs ? callerFor(catalog, actsAs) : { id: `token:${name}`, name, role, teams };
  if (caller.role === "guest") return undefined;
  // To the hour, so that reading does not mean writing.
  if (now - (usedAt ?? 0) >= HOUR)
    await ifWritable(
      write(db, () => db.update(apiTokens).set({ usedAt: now }).where(eq(apiTokens.name, name)).run()),
    );
  return caller;
}
