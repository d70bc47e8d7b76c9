import { and, eq, gt, lte } from "drizzle-orm";
import type { Catalog } from "#catalog/store";
import { param, preparedFor } from "#db/queries.ts";
import { sessions } from "#db/schema/access.ts";
import { write } from "#db/write.ts";
import { hashOf, newSecret } from "./secrets.ts";

const statements = preparedFor((db) => ({
  current: db
    .select({ holder: sessions.holder, expiresAt: sessions.expiresAt })
    .from(sessions)
    .where(and(eq(sessions.hash, param("hash")), gt(sessions.expiresAt, param("now")))),
}));

/**
 * Browser sessions. `authority` is what authenticated their holders, such as the sign-in provider. It is part of each
 * hash, so changing it ends every session.
 */
export function sessionsUnder(catalog: Catalog, authority: string) {
  const { db } = catalog;
  const keyOf = (secret: string) => hashOf(`${secret} ${authority}`);
  return {
    /** Returns the secret for the browser to keep. */
    async start(holder: string, lifeMs: number): Promise<string> {
      const secret = newSecret();
      await write(db, () => {
        db.delete(sessions).where(lte(sessions.expiresAt, catalog.now())).run();
        db.insert(sessions)
          .values({ hash: keyOf(secret), holder, expiresAt: catalog.now() + lifeMs })
          .run();
      });
      return secret;
    },
    find: (secret: string) => statements(db).current.get({ hash: keyOf(secret), now: catalog.now() }),
    async end(secret: string): Promise<void> {
      await write(db, () =>
        db
          .delete(sessions)
          .where(eq(sessions.hash, keyOf(secret)))
          .run(),
      );
    },
  };
}
