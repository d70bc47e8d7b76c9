import { and, desc, eq, isNull, lte, or } from "drizzle-orm";
import { type Line, prepareNotice } from "#catalog/notifications";
import type { Catalog } from "#catalog/store";
import { countOf } from "#catalog/util/format.ts";
import { forEachPaced, inGroups } from "#catalog/util/pacing.ts";
import { MINUTE } from "#catalog/util/time.ts";
import { highest, inList } from "#db/queries.ts";
import { alerts } from "#db/schema/health.ts";
import { write } from "#db/write.ts";
import { type AlertItem, itemWriter, RESOLVED } from "./notice-items.ts";
import { reopenCutoff } from "./reconcile.ts";

/** Digests show only their first items, so affected dashboards are looked up only for those. */
const MAX_TRACED = 1_000;

/** Tells people of new and resolved alerts, in one message each, and at most once in `digestMinutes`. */
export async function announceAlerts(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const lastNotifiedAt = () => highest(db, alerts.toldAt) ?? 0;
  const before = lastNotifiedAt();
  if (Math.abs(catalog.now() - before) < catalog.settings.health.digestMinutes * MINUTE) return;
  const isNew = and(eq(alerts.told, "nothing"), isNull(alerts.resolvedAt));
  const isOver = and(eq(alerts.told, "opened"), lte(alerts.resolvedAt, reopenCutoff(catalog)));
  const due = db
    .select()
    .from(alerts)
    .where(or(isNew, isOver))
    .orderBy(alerts.resolvedAt, desc(alerts.severity), alerts.id)
    .all();
  const [first] = due;
  if (!first) return;

  const items: AlertItem[] = [];
  const itemsFor = itemWriter(catalog);
  await forEachPaced(inGroups(due, 50), (group) => items.push(...itemsFor(group, items.length < MAX_TRACED)));
  const stores = [false, true].map((personal) =>
    prepareNotice(catalog, {
      key: `alerts:${first.id}:${first.told}:${personal ? "secret" : "shared"}`,
      title: titleOf,
      link: "/health",
      items: items.filter(({ isSecret }) => isSecret === personal),
      personal,
    }),
  );
  await write(db, () => {
    // The portal and a crawl may both have got this far.
    if (lastNotifiedAt() !== before) return;
    for (const store of stores) store();
    for (const [was, told] of [
      ["opened", "resolved"],
      ["nothing", "opened"],
    ] as const) {
      const ids = due.filter((alert) => alert.told === was).map(({ id }) => id);
      db.update(alerts).set({ told, toldAt: catalog.now() }).where(inList(alerts.id, ids)).run();
    }
  });
}

function titleOf(lines: Line[]): string {
  const resolved = lines.filter(({ title }) => title.startsWith(RESOLVED)).length;
  const opened = lines.length - resolved;
  const parts = [
    opened > 0 && countOf(opened, "new alert"),
    resolved > 0 && `${countOf(resolved, "alert")} resolved`,
  ];
  return parts.filter(Boolean).join(", ");
}
