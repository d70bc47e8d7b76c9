import { and, desc, eq, isNull, lte, or } from "drizzle-orm";
import { type Line, prepareNotice, type Recipient } from "#catalog/notifications";
import type { Catalog } from "#catalog/store";
import { countOf } from "#catalog/util/format.ts";
import { forEachPaced, inGroups } from "#catalog/util/pacing.ts";
import { MINUTE } from "#catalog/util/time.ts";
import { highest, inList } from "#db/queries.ts";
import { alerts } from "#db/schema/health.ts";
import { write } from "#db/write.ts";
import type { StoredAlert } from "./describe.ts";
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

  const itemsFor = itemWriter(catalog);
  const written = new Map<StoredAlert, AlertItem>();
  await forEachPaced(inGroups([...due, ...toldOfSameCause(catalog, due)], 50), (group) => {
    for (const [at, item] of itemsFor(group, written.size < MAX_TRACED).entries())
      written.set(group[at] as StoredAlert, item);
  });
  const items = oncePerCause(due, written);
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

const familyOf = ({ id, causeId }: StoredAlert) => causeId ?? id;

/** The open alerts that people already know of, and that share a cause with a new one. */
function toldOfSameCause({ db }: Catalog, due: StoredAlert[]): StoredAlert[] {
  const ids = due.flatMap(({ causeId, resolvedAt }) => (resolvedAt === null && causeId) || []);
  const isOfFamily = or(inList(alerts.id, ids), inList(alerts.causeId, ids));
  return db
    .select()
    .from(alerts)
    .where(and(isOfFamily, eq(alerts.told, "opened"), isNull(alerts.resolvedAt)))
    .all();
}

/** Someone who hears of a cause, or of one of its effects, hears of no other effect. */
function oncePerCause(due: StoredAlert[], written: Map<StoredAlert, AlertItem>): AlertItem[] {
  const isDue = new Set(due);
  const turnOf = (alert: StoredAlert) => (isDue.has(alert) ? (alert.causeId === null ? 1 : 2) : 0);
  const told = new Set<string>();
  return [...written]
    .sort(([a], [b]) => turnOf(a) - turnOf(b))
    .flatMap(([alert, item]) => {
      const keyOf = ({ name }: Recipient) => `${familyOf(alert)} ${alert.resolvedAt === null} ${name}`;
      const to = item.to?.filter((recipient) => !told.has(keyOf(recipient))) ?? [];
      // Not all who are named for restricted data may hear of it.
      if (item.isOpenToAll) for (const recipient of to) told.add(keyOf(recipient));
      return isDue.has(alert) && to.length > 0 ? { ...item, to } : [];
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
