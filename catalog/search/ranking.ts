// The second of ranking's two stages: a fitted model puts the shortlist in order.

import type { IndexReader } from "./embedded/reader.ts";
import type { QueryPlan } from "./query/plan.ts";
import type { Row } from "./rows.ts";
import { signalsOf } from "./signals.ts";
import { type Signals, worthOf } from "./weights.ts";

export const SHORTLIST_LENGTH = 80;

/** The rows that compete, each with its signals and its place among what was asked for outright. */
export function shortlistOf(reader: IndexReader, plan: QueryPlan, rows: Row[]) {
  const shortlist = rows.slice(0, SHORTLIST_LENGTH);
  const tiers = new Map(plan.asked.flatMap((ids, tier) => ids.map((id) => [id, tier] as const)).reverse());
  const signals = signalsOf(reader, plan, shortlist);
  return shortlist.map((row, at) => ({
    row,
    tier: Math.min(...[row.id, ...row.alternatives].map((id) => tiers.get(id) ?? plan.asked.length)),
    signals: signals[at] as Signals,
  }));
}

export function rank(reader: IndexReader, plan: QueryPlan, rows: Row[]): Row[] {
  if (plan.matchesAll) return rows;
  const ranked = shortlistOf(reader, plan, rows)
    .map(({ row, tier, signals }) => ({ row, tier, worth: worthOf(signals) }))
    .sort((a, b) => a.tier - b.tier || b.worth - a.worth);
  return [...ranked.map(({ row }) => row), ...rows.slice(SHORTLIST_LENGTH)];
}
