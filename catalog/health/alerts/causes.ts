// Which alerts follow from another, as stale tables do from the load that fails above them.

import { eq, isNull } from "drizzle-orm";
import { asSeenBy } from "#catalog/access";
import { LineageGraph } from "#catalog/lineage";
import { ADMINISTRATOR } from "#catalog/model/caller.ts";
import type { Signal } from "#catalog/model/signals.ts";
import type { Catalog } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { forEachPaced } from "#catalog/util/pacing.ts";
import { DAY } from "#catalog/util/time.ts";
import { alerts } from "#db/schema/health.ts";
import { writeInBatches } from "#db/write.ts";
import { MAX_WALKED, type StoredAlert } from "./describe.ts";

/** What can lead to each kind of alert. A failing test has causes of its own, so it follows from nothing. */
const CAUSES: Partial<Record<Signal, Signal[]>> = {
  freshness: ["runs", "freshness", "tests", "upstream"],
  runs: ["runs", "upstream"],
  volume: ["volume"],
};

/** A weekly table is late a week after its load first fails. Older trouble must not hide what is new. */
const FOLLOWS_WITHIN = { before: 2 * DAY, after: 8 * DAY };

function mayCause(cause: StoredAlert, effect: StoredAlert): boolean {
  const delay = effect.since - cause.since;
  const isNear = delay >= -FOLLOWS_WITHIN.before && delay <= FOLLOWS_WITHIN.after;
  const isWarning = cause.signal === "tests" && cause.severity === "amber";
  return cause !== effect && isNear && !isWarning && CAUSES[effect.signal]?.includes(cause.signal) === true;
}

/** Gives each open alert the furthest one upstream that explains it, if any does. */
export async function findCauses(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const open = db.select().from(alerts).where(isNull(alerts.resolvedAt)).orderBy(alerts.id).all();
  const byNode = groupBy(open.map((alert) => [alert.node, alert]));
  const graph = new LineageGraph(asSeenBy(catalog, ADMINISTRATOR));
  const nearest = new Map<StoredAlert, StoredAlert>();
  const rootOf = (alert: StoredAlert): StoredAlert => {
    let root = alert;
    for (let cause = nearest.get(root); cause; cause = nearest.get(root)) root = cause;
    return root;
  };
  await forEachPaced(open, (effect) => {
    if (effect.node === null || !CAUSES[effect.signal]) return;
    const { reached } = graph.walk([effect.node], "up", { limit: MAX_WALKED });
    const above = reached.flatMap(({ vertex }) => byNode.get(vertex) ?? []);
    // In a cycle of tables, one stays the cause.
    const cause = above.find((other) => mayCause(other, effect) && rootOf(other) !== effect);
    if (cause) nearest.set(effect, cause);
  });

  const causeIdOf = (alert: StoredAlert) => (nearest.has(alert) ? rootOf(alert).id : null);
  const changed = open.filter((alert) => alert.causeId !== causeIdOf(alert));
  await writeInBatches(db, changed, (alert) =>
    db
      .update(alerts)
      .set({ causeId: causeIdOf(alert) })
      .where(eq(alerts.id, alert.id))
      .run(),
  );
}
