import { and, eq, gte, sql } from "drizzle-orm";
import type { VisibleCatalog } from "#catalog/access";
import { hasRole } from "#catalog/model/caller.ts";
import type { Catalog } from "#catalog/store";
import { computeCost, daysAgo, RECENT_DAYS, ratesIn, readLogCoverage, slotCost } from "#catalog/usage";
import { groupBy } from "#catalog/util/group-by.ts";
import { DAY, dayOf, startOfDay } from "#catalog/util/time.ts";
import { params } from "#db/queries.ts";
import { spend } from "#db/schema/cost.ts";
import { writeInBatches } from "#db/write.ts";

const DAYS_KEPT = 90;
const SPENDERS_SHOWN = 10;

const firstOfLast = (catalog: Catalog, days: number) => dayOf(daysAgo(catalog, days - 1));

/** Audit logs are left out: they repeat the jobs of the other logs, or are jobs that others pay for. */
export async function updateSpend(catalog: Catalog): Promise<void> {
  const { db } = catalog;
  const rows = db
    .$prepare<[string | number], typeof spend.$inferSelect>(`
    select day, account, location, total(bytes_billed) as bytes,
      total(reserved_bytes) as reservedBytes, total(reserved_slot_ms) as reservedSlotMs
    from usage_days
    cross join usage_activity on day_id = usage_days.id
    cross join usage_readers on usage_readers.id = reader_id
    where day >= ? and log <> 'audit' and (bytes_billed > 0 or reserved_slot_ms > 0)
    group by day, account, location`)
    .all(firstOfLast(catalog, DAYS_KEPT));
  const add = db
    .insert(spend)
    .values(params("day", "account", "location", "bytes", "reservedBytes", "reservedSlotMs"))
    .prepare();
  const byDay = groupBy(rows.map((row) => [row.day, row]));
  const stored = db.selectDistinct({ day: spend.day }).from(spend).all();
  await writeInBatches(db, [...new Set([...byDay.keys(), ...stored.map(({ day }) => day)])], (day) => {
    db.delete(spend).where(eq(spend.day, day)).run();
    for (const row of byDay.get(day) ?? []) add.run(row);
  });
}

const work = {
  bytesBilled: sql<number>`total(${spend.bytes})`,
  reservedBytes: sql<number>`total(${spend.reservedBytes})`,
  reservedSlotMs: sql<number>`total(${spend.reservedSlotMs})`,
};

const since = (from: string, account?: string) =>
  and(gte(spend.day, from), account === undefined ? undefined : eq(spend.account, account));

function bytesByDay({ db }: Catalog, from: string, account: string | undefined) {
  const totals = db
    .select({ day: spend.day, bytes: work.bytesBilled })
    .from(spend)
    .where(since(from, account))
    .groupBy(spend.day)
    .all();
  return new Map(totals.map(({ day, bytes }) => [day, bytes]));
}

/** The last 30 days, as everywhere: those whole days, and today. The account that scans the most comes first. */
function recentCosts(catalog: Catalog) {
  const rows = catalog.db
    .select({ account: spend.account, location: spend.location, ...work })
    .from(spend)
    .where(since(dayOf(daysAgo(catalog, RECENT_DAYS))))
    .groupBy(spend.account, spend.location)
    .all();
  const priced = rows.map(({ account, location, ...used }) => {
    const rates = ratesIn(catalog.settings.cleanup, location);
    const costs = { cost: computeCost(used, rates), slotCost: slotCost(used.reservedSlotMs, rates) };
    return [account, { bytes: used.bytesBilled, ...costs }] as const;
  });
  return Array.from(groupBy(priced), ([account, costs]) => ({ account, ...sumOf(costs) })).sort(
    (a, b) => b.bytes - a.bytes,
  );
}

interface Costs {
  bytes: number;
  cost: number;
  /** The part of the cost that is for jobs in a reservation. */
  slotCost: number;
}

function sumOf(all: Costs[]): Costs {
  const sum = (field: keyof Costs) => all.reduce((total, costs) => total + costs[field], 0);
  return { bytes: sum("bytes"), cost: sum("cost"), slotCost: sum("slotCost") };
}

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
  const costs = recentCosts(catalog);
  return {
    currency: catalog.settings.cleanup.prices.currency,
    ...dailySpend(catalog, DAYS_KEPT),
    total: sumOf(costs),
    own: caller.id.includes("@") ? sumOf(costs.filter(({ account }) => account === caller.id)) : null,
    spenders: hasRole(caller, "steward") ? costs.slice(0, SPENDERS_SHOWN) : null,
  };
}
