import { and, count, desc, eq, isNull, lt, lte, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { z } from "zod";
import { hiddenDatasets, type VisibleCatalog } from "#catalog/access";
import { requireRole } from "#catalog/model/caller.ts";
import { wholeOf } from "#catalog/store";
import { mapItems, type Paging, USUAL_LIMIT, uncounted } from "#catalog/util/paging.ts";
import { inList, inListParam, listOf, param, preparedFor } from "#db/queries.ts";
import { inbox } from "#db/schema/notifications.ts";
import { write } from "#db/write.ts";
import type { StoredMessage } from "./message.ts";
import { redactorFor } from "./reach.ts";

const tellsOfNone = (datasetIds: SQLWrapper, isHidden: SQL) =>
  sql`not exists (select 1 from json_each(${datasetIds}) as told where ${isHidden})`;

/** A restriction that came after a message hides it too. */
export function messageVisibleTo(catalog: VisibleCatalog, datasetIds: SQLWrapper): SQL | undefined {
  const hidden = hiddenDatasets(catalog);
  return hidden.size === 0 ? undefined : tellsOfNone(datasetIds, inList(sql`told.value`, hidden));
}

const statements = preparedFor((db) => ({
  unread: db
    .select({ all: count() })
    .from(inbox)
    .where(
      and(
        eq(inbox.recipient, param("recipient")),
        isNull(inbox.readAt),
        tellsOfNone(inbox.datasetIds, inListParam(sql`told.value`, "hidden")),
      ),
    ),
}));

export function countUnread(catalog: VisibleCatalog): number {
  if (catalog.caller.role === "guest") return 0;
  const hidden = listOf(hiddenDatasets(catalog));
  return statements(catalog.db).unread.get({ recipient: catalog.caller.id, hidden })?.all ?? 0;
}

/** Newest first. */
export function readInbox(catalog: VisibleCatalog, { limit = USUAL_LIMIT, cursor }: Paging) {
  requireRole(catalog.caller, "viewer", "read your inbox");
  const censor = redactorFor(catalog);
  const rows = catalog.db
    .select()
    .from(inbox)
    .where(
      and(
        eq(inbox.recipient, catalog.caller.id),
        cursor ? lt(inbox.id, cursor) : undefined,
        messageVisibleTo(catalog, inbox.datasetIds),
      ),
    )
    .orderBy(desc(inbox.id))
    .limit(limit + 1)
    .all();
  return mapItems(
    uncounted(rows, { limit }, ({ id }) => id),
    ({ id, at, readAt, message }) => ({
      id,
      at,
      read: readAt !== null,
      ...censor(message as StoredMessage),
    }),
  );
}

export type InboxEntry = ReturnType<typeof readInbox>["items"][number];

const messageId = z.coerce.number().int().min(1);

export const readChoice = z.union([z.strictObject({ id: messageId }), z.strictObject({ upTo: messageId })], {
  error: "must give either id or upTo",
});

/** One message, or all up to the newest that the caller has seen, so that none arriving meanwhile is missed. */
export async function markRead(visible: VisibleCatalog, which: z.output<typeof readChoice>) {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "viewer", "read your inbox");
  const { db } = catalog;
  const isChosen = "id" in which ? eq(inbox.id, which.id) : lte(inbox.id, which.upTo);
  const isUnread = and(eq(inbox.recipient, visible.caller.id), isNull(inbox.readAt), isChosen);
  await write(db, () => db.update(inbox).set({ readAt: catalog.now() }).where(isUnread).run());
  return { unread: countUnread(visible) };
}
