import { eq } from "drizzle-orm";
import type { z } from "zod";
import type { VisibleCatalog } from "#catalog/access";
import { openSession, storedVerdict } from "#catalog/cleanup";
import { everyoneWithRole, notify } from "#catalog/notifications";
import { commitEdits, deprecationOf, recordEdit, storedValue, wake, wholeOf } from "#catalog/store";
import { dayOf } from "#catalog/util/time.ts";
import { edits } from "#db/schema/curation.ts";
import { definitions } from "#db/schema/onboarding.ts";
import type { retirementInput } from "./input.ts";
import { arrived, storeDefinitionLineage, withdrawDestination } from "./lineage.ts";
import { resolveForChange } from "./permissions.ts";
import type { Definition } from "./store.ts";
import { queueCall } from "./webhook/calls.ts";

export const EDIT_REASON = "Onboarding";

/** Stops the flow, warns the destination's readers, and puts what has arrived before a cleanup review. */
export async function retireDefinition(
  visible: VisibleCatalog,
  id: number,
  { reason }: z.output<typeof retirementInput>,
) {
  const catalog = wholeOf(visible);
  const retirement = await commitEdits(catalog, () => {
    const definition = resolveForChange(visible, id);
    const reviewId = sendToReview(visible, definition, reason);
    const retirement = { by: visible.caller.id, at: catalog.now(), reason, reviewId };
    catalog.db.update(definitions).set({ retirement }).where(eq(definitions.id, id)).run();
    storeDefinitionLineage(catalog, { ...definition, retirement });
    withdrawDestination(catalog, definition);
    queueCall(catalog, definition, "retired");

    const target = deprecationOf(definition.destinationId);
    if (!storedValue(catalog, target)?.value) {
      const value = { note: `It is no longer loaded. ${reason}`, replacementId: null, date: null };
      recordEdit(catalog, { ...target, value }, { author: visible.caller.id, reason: EDIT_REASON });
    }
    return retirement;
  });
  wake(catalog, "alerts");
  return retirement;
}

/** Being retired makes no table a candidate: the review still goes by the evidence of use. */
function sendToReview(visible: VisibleCatalog, { id, content }: Definition, reason: string) {
  const catalog = wholeOf(visible);
  const tables = [content.destination, content.rawTable].flatMap((ref) => arrived(catalog, ref) ?? []);
  const [first] = tables;
  if (!first) return null;
  const agenda = tables.map(({ id }) => ({
    assetId: id,
    cost: storedVerdict(catalog, id)?.cost ?? 0,
    groupNumber: 0,
  }));
  // Any steward may read a review's title, so it names no table.
  const review = openSession(
    visible,
    { title: `Definition ${id}, retired on ${dayOf(catalog.now())}` },
    agenda,
  );
  notify(catalog, {
    key: `definition-retired:${id}`,
    title: `${first.name} is no longer loaded, and waits for a cleanup review`,
    note: reason,
    link: `/cleanup/reviews/${review.id}`,
    assetIds: tables.map((table) => table.id),
    to: everyoneWithRole(catalog, "steward"),
    except: visible.caller.id,
  });
  return review.id;
}

/** For a destination that is filled again. A deprecation that someone else wrote stays. */
export function liftRetirement(visible: VisibleCatalog, destinationId: number): void {
  const catalog = wholeOf(visible);
  const target = deprecationOf(destinationId);
  const editId = storedValue(catalog, target)?.editId ?? 0;
  if (catalog.db.select().from(edits).where(eq(edits.id, editId)).get()?.reason !== EDIT_REASON) return;
  recordEdit(catalog, { ...target, value: null }, { author: visible.caller.id, reason: EDIT_REASON });
}
