// Keeps what columns inherit in step with crawls and edits. Every step is a short transaction.
import { setTimeout as sleep } from "node:timers/promises";
import { gt } from "drizzle-orm";
import {
  assetById,
  type Catalog,
  changesAfter,
  derivedEdgesOf,
  latestChange,
  readCursor,
  saveCursor,
  usesOf,
} from "#catalog/store";
import { param, preparedFor } from "#db/queries.ts";
import { edits } from "#db/schema/curation.ts";
import { write } from "#db/write.ts";
import { Evaluator } from "./evaluate.ts";
import { markInheritorsChanged, readPremise, savePremise } from "./premises.ts";
import { type PropagationQueue, queueOf } from "./queue.ts";
import { savePropagationResult } from "./store.ts";

const FEED_CURSOR = "propagation";
const EDIT_CURSOR = "propagation of edits";
const QUEUED_PER_STEP = 5_000;
/** Edits are followed in the portal's own process, which answers nobody during a step. */
const STEP_MS = { urgent: 15, backlog: 50 };

const statements = preparedFor((db) => ({
  editsAfter: db
    .select({ id: edits.id, assetId: edits.assetId, column: edits.columnPath })
    .from(edits)
    .where(gt(edits.id, param("id")))
    .orderBy(edits.id)
    .limit(QUEUED_PER_STEP)
    .prepare(),
}));

/** Repeats `step`, with pauses for other writers and requests, for as long as it says that there is more. */
async function inSteps({ db }: Catalog, step: () => boolean, signal?: AbortSignal): Promise<void> {
  while (!signal?.aborted && (await write(db, step))) await sleep(2);
}

/** Carries the latest edits of columns downstream, ahead of whatever a running crawl has queued. */
export async function propagateEdits(catalog: Catalog): Promise<void> {
  const queue = queueOf(catalog, "urgent");
  await inSteps(catalog, () => {
    const fresh = statements(catalog.db).editsAfter.all({ id: readCursor(catalog, EDIT_CURSOR) });
    for (const { assetId, column } of fresh) if (column) queue.add(assetId);
    const last = fresh.at(-1);
    if (last) saveCursor(catalog, EDIT_CURSOR, last.id);
    return fresh.length === QUEUED_PER_STEP;
  });
  await drain(catalog, queue, STEP_MS.urgent);
}

/** Follows everything that changed. It runs after lineage is up to date, and before the search index is. */
export async function updatePropagation(catalog: Catalog, signal?: AbortSignal): Promise<void> {
  const queue = queueOf(catalog, "backlog");
  await write(catalog.db, () => {
    const settings = JSON.stringify(catalog.settings.sensitivity);
    if (readPremise(catalog, "settings") === settings) return;
    saveCursor(catalog, FEED_CURSOR, 0);
    savePremise(catalog, "settings", settings);
  });
  const queueChanges = () => {
    const changes = changesAfter(catalog, readCursor(catalog, FEED_CURSOR), QUEUED_PER_STEP);
    for (const { assetId } of changes) queue.add(assetId);
    const last = changes.at(-1);
    if (last) saveCursor(catalog, FEED_CURSOR, last.position);
    return changes.length === QUEUED_PER_STEP;
  };
  await inSteps(catalog, queueChanges, signal);
  await drain(catalog, queue, STEP_MS.backlog, signal);
  // A process that died may have left some.
  await drain(catalog, queueOf(catalog, "urgent"), STEP_MS.backlog, signal);
  await markInheritorsChanged(catalog);
}

/** Takes waiting parents before their children, so that without cycles a crawl works out each asset once. */
async function drain(
  catalog: Catalog,
  queue: PropagationQueue,
  stepMs: number,
  signal?: AbortSignal,
): Promise<void> {
  const stack: number[] = [];
  const awaitingParents = new Set<number>();

  function visit(id: number, evaluator: Evaluator): void {
    const uses = [...usesOf(catalog, [id], "up")];
    const parents = awaitingParents.has(id)
      ? []
      : uses
          .map(({ from }) => from)
          .filter((from) => from !== id && !awaitingParents.has(from) && queue.has(from));
    if (parents.length > 0) {
      awaitingParents.add(id);
      for (const next of [id, ...new Set(parents)]) stack.push(next);
      return;
    }
    awaitingParents.delete(id);
    queue.remove(id);
    const asset = assetById(catalog, id);
    if (!asset || !savePropagationResult(catalog, asset, evaluator.evaluate(asset, uses))) return;
    for (const { to } of derivedEdgesOf(catalog, [id], "down")) if (to > 0) queue.add(to);
  }

  const step = () => {
    const deadline = performance.now() + stepMs;
    const evaluator = new Evaluator(catalog);
    const wasUpToDate = readCursor(catalog, FEED_CURSOR) === latestChange(catalog);
    do {
      const id = stack.pop() ?? queue.first();
      if (id === undefined) break;
      if (queue.has(id)) visit(id, evaluator);
    } while (performance.now() < deadline);
    // What this step announced is no news to itself.
    if (wasUpToDate) saveCursor(catalog, FEED_CURSOR, latestChange(catalog));
    return queue.first() !== undefined;
  };
  if (queue.first() !== undefined) await inSteps(catalog, step, signal);
}
