import type { cleanupLog } from "#db/schema/cleanup.ts";

export const DECISIONS = ["keep", "drop", "ask", "defer"] as const;
export type Decision = (typeof DECISIONS)[number];

export const isDecision = (action: string): action is Decision => DECISIONS.some((it) => it === action);

/** The statuses of an agenda item. Only the first four are decisions of that review which still apply. */
export const STATUS_LABELS = {
  drop: "Drop",
  keep: "Keep",
  ask: "Ask the owner",
  defer: "Deferred",
  "called-off": "Drop called off",
  changed: "Changed since",
  elsewhere: "Decided elsewhere",
  gone: "Already gone",
  undecided: "Undecided",
} as const;
export type Status = keyof typeof STATUS_LABELS;
export const STATUSES = Object.keys(STATUS_LABELS) as Status[];

/** The items of an agenda that have this status, and what they cost a month. */
export function tally<Item extends { status: Status; cost: number }>(agenda: Item[], status: Status) {
  const items = agenda.filter((item) => item.status === status);
  return { items, cost: items.reduce((sum, { cost }) => sum + cost, 0) };
}

/** Each action of the log in words, to follow the name of whoever took it. */
export const ACTION_WORDS: Record<(typeof cleanupLog.$inferSelect)["action"], string> = {
  keep: "decided to keep it",
  drop: "decided to drop it",
  ask: "asked the owner",
  defer: "deferred it",
  amend: "amended the drop",
  postpone: "postponed the removal",
  undo: "undid a decision",
  announce: "told the people concerned",
  acknowledge: "accepted that readers may be unseen",
  reopen: "reopened the decision",
  remove: "recorded its removal",
  confirm: "confirmed that it is gone",
  return: "found it back in the warehouse",
  restore: "restored it",
  hold: "placed a legal hold",
  release: "released the legal hold",
};

/** How long a keep and a deferral last when no date is given. */
export const KEEP_DAYS = 180;
export const DEFER_DAYS = 30;
