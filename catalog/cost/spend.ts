import { and, desc, eq, gte, sql } from "drizzle-orm";
import { remembered, type VisibleCatalog } from "#catalog/access";
import { hasRole } from "#catalog/model/caller.ts";
import type { Catalog } from "#catalog/store";
import {
  computeCost,
  daysAgo,
  RECENT_DAYS,
  ratesIn,
  readLogCoverage,
  slotCost,
  type Work,
} from "#catalog/usage";
import { DAY, dayOf, startOfDay } from "#catalog/util/time.ts";
import { params } from "#db/queries.ts";
import { spend } from "#db/schema/cost.ts";
import { write } from "#db/write.ts";

const DAYS_KEPT = 90;
const SPENDERS_SHOWN = 10;

const firstOfLast = (catalog: Catalog, days: number) => dayOf(daysAgo(catalog, days - 1));

/** Audit logs are left out: they repeat the jobs of the other logs, or are jobs that others pay for. */
export async function updateSpend(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const rows = db
    .$prepare<[string | number], typeof spend.$inferSelect>(`
    select day, account, total(bytes_billed) as bytes,
      total(reserved_bytes) as reservedBytes, total(reserved_slot_ms) as reservedSlotMs
    from usage_days
    cross join usage_activity on day_id = usage_days.id
    cross join usage_readers on usage_readers.id = reader_id
    where day >= ? and log <> 'audit' and (bytes_billed > 0 or reserved_slot_ms > 0)
    group by day, account`)
    .all(firstOfLast(catalog, DAYS_KEPT));
  const add = db
    .insert(spend)
    .values(params("day", "account", "bytes", "reservedBytes", "reservedSlotMs"))
    .prepare();
  await write(db, () => {
    db.delete(spend).run();
    for (const row of rows) add.run(row);
  });
}

const work = {
  bytesBilled: sql<number>`total(${spend.bytes})`,
  reservedBytes: sql<number>`total(${spend.reservedBytes})`,
  reservedSlotMs: sql<number>`total(${spend.reservedSlotMs})`,
};

const since = (from: string, account?: string) =>
  and(gte(spend.day, from), account === undefined ? undefined : eq(spend.account, account));

const bytesByDay = remembered("spend", ({ db }: Catalog, from: string, account: string | undefined) => {
  const totals = db
    .select({ day: spend.day, bytes: work.bytesBilled })
    .from(spend)
    .where(since(from, account))
    .groupBy(spend.day)
    .all();
  return new Map(totals.map(({ day, bytes }) => [day, bytes]));
});

const workSince = remembered("work", ({ db }: Catalog, from: string, account: string | undefined) => {
  return db.select(work).from(spend).where(since(from, account)).get() as Work;
});

const topSpenders = remembered("spenders", (catalog) =>
  catalog.db
    .select({ account: spend.account, ...work })
    .from(spend)
    .where(since(firstOfLast(catalog, RECENT_DAYS)))
    .groupBy(spend.account)
    .orderBy(desc(work.bytesBilled))
    .limit(SPENDERS_SHOWN)
    .all(),
);

/** Bytes billed on each day that the log reaches, oldest first: everyone's, or one account's. */
export function dailySpend(catalog: Catalog, dayCount: number, account?: string) {
  const from = firstOfLast(catalog, Math.min(dayCount, DAYS_KEPT));
  const bytesOn = bytesByDay(catalog, from, account);
  const spans = readLogCoverage(catalog);

  const days = [];
  for (let start = startOfDay(from); start <= catalog.now(); start += DAY) {
    const day = dayOf(start);
    if (spans.some((span) => span.from < start + DAY && span.to > start))
      days.push({ day, bytes: bytesOn.get(day) ?? 0 });
  }
  const { dailyLimitGiB } = catalog.settings.cost;
  return { limitBytes: dailyLimitGiB === undefined ? null : dailyLimitGiB * 2 ** 30, days };
}

/** Everyone sees the total and their own share. Only stewards see other people's. */
export function readSpend(catalog: VisibleCatalog) {
  const { caller } = catalog;
  const rates = ratesIn(catalog.settings.cleanup);
  const recent = (account?: string) => workSince(catalog, firstOfLast(catalog, RECENT_DAYS), account);
  const priced = (used: Work) => ({
    bytes: used.bytesBilled,
    cost: computeCost(used, rates),
    /** The part of the cost that is for jobs in a reservation. */
    slotCost: slotCost(used.reservedSlotMs, rates),
  });
  return {
    currency: catalog.settings.cleanup.prices.currency,
    ...dailySpend(catalog, DAYS_KEPT),
    total: priced(recent()),
    own: caller.id.includes("@") ? priced(recent(caller.id)) : null,
    spenders: hasRole(caller, "steward")
      ? topSpenders(catalog).map(({ account, ...used }) => ({ account, ...priced(used) }))
      : null,
  };
}
