import { and, desc, eq } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { type Catalog, noteNews, wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { definitionCalls } from "#db/schema/onboarding.ts";
import { write } from "#db/write.ts";
import { resolveAsMaintainer } from "../permissions.ts";
import type { Definition } from "../store.ts";

export type Call = typeof definitionCalls.$inferSelect;

/** Call inside the transaction of the change. */
export function queueCall(catalog: Catalog, { id, version }: Definition, event: Call["event"]): void {
  if (!catalog.settings.onboarding.webhook) return;
  const at = catalog.now();
  catalog.db
    .insert(definitionCalls)
    .values({ definitionId: id, event, version, at, dueAt: at, status: "waiting" })
    .run();
}

export function latestCall({ db }: Catalog, id: number): Call | undefined {
  return db
    .select()
    .from(definitionCalls)
    .where(eq(definitionCalls.definitionId, id))
    .orderBy(desc(definitionCalls.id))
    .get();
}

/** Tells the ingestion tool again how the definition stands, as after a call that failed. */
export function callAgain(visible: VisibleCatalog, id: number): Promise<void> {
  const catalog = wholeOf(visible);
  return write(catalog.db, () => {
    const definition = resolveAsMaintainer(visible, id);
    if (!catalog.settings.onboarding.webhook)
      throw new HeliosError("conflict", "No webhook is configured under onboarding.");
    const ofDefinition = eq(definitionCalls.definitionId, id);
    const { changes } = catalog.db
      .update(definitionCalls)
      .set({ dueAt: catalog.now() })
      .where(and(ofDefinition, eq(definitionCalls.status, "waiting")))
      .run();
    if (changes > 0) return;
    const wasHeard = catalog.db
      .select()
      .from(definitionCalls)
      .where(and(ofDefinition, eq(definitionCalls.status, "sent")))
      .get();
    queueCall(catalog, definition, definition.retirement ? "retired" : wasHeard ? "changed" : "created");
    noteNews(catalog);
  });
}
