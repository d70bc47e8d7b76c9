// Keeps what columns inherit in step with crawls and edits. Every step is a short transaction.

import { setImmediate as nextTurn } from "node:timers/promises";
import { gt } from "drizzle-orm";
import {
  assetById,
  type Catalog,
  derivedEdgesOf,
  feedConsumer,
  latestEdit,
  progressOf,
  usesOf,
} from "#catalog/store";
import { param, preparedFor } from "#db/queries.ts";
import { edits } from "#db/schema/curation.ts";
import { stepTimer, write, writeInSteps } from "#db/write.ts";
import { Evaluator } from "./evaluate.ts";
import { type PropagationQueue, queueOf } from "./queue.ts";
import { markInheritorsChanged } from "./restricted-origins.ts";
import { savePropagationResult } from "./store.ts";

const QUEUED_PER_STEP = 1_000;
/** A worker's requests wait for the step under way. */
const STEP_MS = { urgent: 15, backlog: 30 };

/** Merely queueing more children than this would hold up an answer. */
const HUB_USES = 200;

const feed = feedConsumer("propagation", {
  size: QUEUED_PER_STEP,
  take(catalog, assetIds) {
    const queue = queueOf(catalog, "backlog");
    for (const id of assetIds) queue.add(id);
  },
});
const lastEditFollowed = progressOf("propagation of edits", 0);
const settingsFollowed = progressOf<unknown>("propagation: settings", undefined);

const statements = preparedFor((db) => ({
  editsAfter: db
    .select({ id: edits.id, assetId: edits.assetId, column: edits.columnPath })
    .from(edits)
    .where(gt(edits.id, param("id")))
    .orderBy(edits.id)
    .limit(QUEUED_PER_STEP),
  childAfter: db.$prepare<[number, number]>(`
    select 1 from lineage_nodes cross join derivation_parents using (name_id) where node = ? limit 1 offset ?`),
}));

const isHub = ({ db }: Catalog, id: number) => statements(db).childAfter.get(id, HUB_USES) !== undefined;

/** Whether edits of columns have yet to reach all that is downstream. */
export const isPropagating = (catalog: Catalog): boolean =>
  queueOf(catalog, "urgent").first() !== undefined || lastEditFollowed.read(catalog) < latestEdit(catalog);

/**
 * Carries the latest edits of columns downstream, ahead of whatever a running crawl has queued. With `most`, it works
 * out no more assets than that, and none while earlier edits are waiting. It stops at a hub.
 */
export async function propagateEdits(
  catalog: Catalog,
  { most = Number.POSITIVE_INFINITY } = {},
): Promise<void> {
  const queue = queueOf(catalog, "urgent");
  const isLimited = Number.isFinite(most);
  const unfollowed = latestEdit(catalog) - lastEditFollowed.read(catalog);
  if (isLimited && (queue.first() !== undefined || unfollowed > QUEUED_PER_STEP)) return;
  const takeEdits = () => {
    const fresh = statements(catalog.db).editsAfter.all({ id: lastEditFollowed.read(catalog) });
    for (const { assetId, column } of fresh) if (column) queue.add(assetId);
    const last = fresh.at(-1);
    if (last) lastEditFollowed.save(catalog, last.id);
    return fresh.length === QUEUED_PER_STEP;
  };
  if (unfollowed > 0) await (isLimited ? write : writeInSteps)(catalog.db, takeEdits);
  await drain(catalog, queue, STEP_MS.urgent, { most });
}

/** Follows everything that changed. It runs after lineage is up to date, and before the search index is. */
export async function updatePropagation(catalog: Catalog, signal?: AbortSignal): Promise<void> {
  await write(catalog.db, () => {
    const { sensitivity } = catalog.settings;
    if (JSON.stringify(settingsFollowed.read(catalog)) === JSON.stringify(sensitivity)) return;
    feed.rewind(catalog);
    settingsFollowed.save(catalog, sensitivity);
  });
  await feed.catchUp(catalog, signal);
  await drain(catalog, queueOf(catalog, "backlog"), STEP_MS.backlog, { signal });
  // A process that died may have left some.
  await drain(catalog, queueOf(catalog, "urgent"), STEP_MS.backlog, { signal });
  await markInheritorsChanged(catalog);
}

/** Takes waiting parents before their children, so that without cycles a crawl works out each asset once. */
async function drain(
  catalog: Catalog,
  queue: PropagationQueue,
  stepMs: number,
  { signal, most = Number.POSITIVE_INFINITY }: { signal?: AbortSignal; most?: number },
): Promise<void> {
  let left = most;
  const stack: number[] = [];
  const awaitingParents = new Set<number>();

  function visit(id: number, evaluator: Evaluator): void {
    if (Number.isFinite(left) && isHub(catalog, id)) {
      left = 0;
      return;
    }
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
    left--;
    const asset = assetById(catalog, id);
    if (!asset || !savePropagationResult(catalog, asset, evaluator.evaluate(asset, uses))) return;
    for (const { to } of derivedEdgesOf(catalog, [id], "down")) if (to > 0) queue.add(to);
  }

  const step = () => {
    const hasTime = stepTimer(catalog.db, stepMs);
    const evaluator = new Evaluator(catalog);
    feed.withoutEcho(catalog, () => {
      do {
        const id = stack.pop() ?? queue.first();
        if (id === undefined) break;
        if (queue.has(id)) visit(id, evaluator);
      } while (left > 0 && hasTime());
    });
    return left > 0 && queue.first() !== undefined;
  };
  if (queue.first() === undefined) return;
  // An answer waits for the few, so other work must make way for them.
  if (Number.isFinite(most)) while (await write(catalog.db, step)) await nextTurn();
  else await writeInSteps(catalog.db, step, signal);
}
