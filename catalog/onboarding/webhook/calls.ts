import { randomUUID } from "node:crypto";
import { and, desc, eq } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { type Catalog, wake, wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { type Delivery, isCall, outbox } from "#db/schema/notifications.ts";
import { write } from "#db/write.ts";
import { resolveAsMaintainer } from "../permissions.ts";
import type { Definition } from "../store.ts";

/** A call to the ingestion tool, as the outbox holds it. */
export interface WebhookCall extends Pick<Delivery, "at" | "attempts" | "problem"> {
  definitionId: number;
  version: number;
  event: "created" | "changed" | "retired";
  status: "waiting" | "sent" | "failed";
}

export const callIn = ({ message, at, attempts, status, problem }: Delivery) =>
  ({ ...(message as object), at, attempts, status, problem }) as WebhookCall;

const callsOf = (id: number) => and(isCall, eq(outbox.recipient, `${id}`));

/** Call inside the transaction of the change. */
export function queueCall(catalog: Catalog, { id, version }: Definition, event: WebhookCall["event"]): void {
  if (!catalog.settings.onboarding.webhook) return;
  const at = catalog.now();
  const address = { key: `definition call ${randomUUID()}`, route: "webhook", recipient: `${id}` } as const;
  const message = { definitionId: id, version, event };
  catalog.db
    .insert(outbox)
    .values({ ...address, message, datasetIds: [], at, dueAt: at, status: "waiting" })
    .run();
}

export function latestCall({ db }: Catalog, id: number): WebhookCall | undefined {
  const delivery = db.select().from(outbox).where(callsOf(id)).orderBy(desc(outbox.id)).get();
  return delivery && callIn(delivery);
}

/** Tells the ingestion tool again how the definition stands, as after a call that failed. */
export function callAgain(visible: VisibleCatalog, id: number): Promise<void> {
  const catalog = wholeOf(visible);
  return write(catalog.db, () => {
    const definition = resolveAsMaintainer(visible, id);
    if (!catalog.settings.onboarding.webhook)
      throw new HeliosError("conflict", "No webhook is configured under onboarding.");
    const { changes } = catalog.db
      .update(outbox)
      .set({ dueAt: catalog.now() })
      .where(and(callsOf(id), eq(outbox.status, "waiting")))
      .run();
    if (changes > 0) return;
    const wasHeard = catalog.db
      .select()
      .from(outbox)
      .where(and(callsOf(id), eq(outbox.status, "sent")))
      .get();
    queueCall(catalog, definition, definition.retirement ? "retired" : wasHeard ? "changed" : "created");
    wake(catalog, "alerts");
  });
}
