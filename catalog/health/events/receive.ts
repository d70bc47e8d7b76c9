// What pipelines send to the portal.

import type { VisibleCatalog } from "#catalog/access";
import { requireRole } from "#catalog/model/caller.ts";
import type { ReportReaders, TableMapping } from "#catalog/model/lineage-event.ts";
import { fullName } from "#catalog/model/names.ts";
import { type Catalog, storeTestResult, wake, wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { formatInstant } from "#catalog/util/format.ts";
import { DAY } from "#catalog/util/time.ts";
import { write, writeInBatches } from "#db/write.ts";
import { storeLineageEvent } from "./store-event.ts";

export const SENDER_ROLE = "steward";

/** A result dated in the future would count as the latest until that time came. */
function refuseFuture(catalog: Catalog, at: number): void {
  if (at <= catalog.now() + DAY) return;
  throw new HeliosError(
    "invalid",
    `Its time, ${formatInstant(at)}, is in the future. Check the sender's clock.`,
  );
}

function readEvent(catalog: Catalog, readers: ReportReaders, json: unknown) {
  const event = readers.lineageEvent(json);
  refuseFuture(catalog, event.at);
  return event;
}

export async function receiveEvent(visible: VisibleCatalog, readers: ReportReaders, json: unknown) {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, SENDER_ROLE, "send lineage events");
  const event = readEvent(catalog, readers, json);
  await write(catalog.db, () => storeLineageEvent(catalog, event));
  wake(catalog, "alerts");
}

/** Each event is stored or refused on its own. Returns the refusals. */
export async function receiveEvents(visible: VisibleCatalog, readers: ReportReaders, list: unknown[]) {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, SENDER_ROLE, "send lineage events");
  const refused: { index: number; reason: string }[] = [];
  // Inside the batch's transaction this is a savepoint, so a refused event leaves nothing behind.
  const storeOne = catalog.db.$client.transaction((json: unknown) =>
    storeLineageEvent(catalog, readEvent(catalog, readers, json)),
  );
  await writeInBatches(catalog.db, [...list.entries()], ([index, json]) => {
    try {
      storeOne(json);
    } catch (error) {
      if (!(error instanceof HeliosError)) throw error;
      refused.push({ index, reason: error.message });
    }
  });
  wake(catalog, "alerts");
  return refused;
}

export async function receiveValidation(
  visible: VisibleCatalog,
  readers: ReportReaders,
  json: unknown,
  mapping: TableMapping,
) {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, SENDER_ROLE, "send validation results");
  const results = readers.validation(json, mapping);
  const [first] = results;
  if (first) refuseFuture(catalog, first.at);
  await writeInBatches(catalog.db, results, (result) =>
    storeTestResult(catalog, "great-expectations", result),
  );
  wake(catalog, "alerts");
  return {
    table: first ? fullName(first.table) : null,
    results: results.length,
    failed: results.filter(({ outcome }) => outcome === "failed" || outcome === "errored").length,
  };
}
