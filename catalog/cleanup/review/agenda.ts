// An agenda stores only which assets it lists. What has become of each is read from its case.

import { eq, sql } from "drizzle-orm";
import { shownText, type VisibleCatalog } from "#catalog/access";
import { ACTION_WORDS, type Decision, isDecision, type Status } from "#catalog/model/decisions.ts";
import { earliestNow } from "#catalog/store";
import { inList } from "#db/queries.ts";
import { agendaItems, cleanupCases } from "#db/schema/cleanup.ts";
import { assets } from "#db/schema/inventory.ts";
import { type Case, type CaseStep, decidingStep, openCase, stepsOf } from "../cases.ts";

interface Made {
  decision: Decision;
  reason: string;
  by: string;
  at: number;
}

interface ItemResult {
  status: Status;
  /** The review's decision, if it still applies. */
  outcome: (Made & { until: number | null }) | null;
  /** The review's decision, once something else has taken its place. */
  overruled: Made | null;
  /** What overruled it, or what was decided elsewhere. */
  note: string | null;
}

export function readAgenda(catalog: VisibleCatalog, sessionId: number) {
  const { db } = catalog;
  const { position, assetId, groupNumber, cost } = agendaItems;
  const items = db
    .select({
      position,
      assetId,
      groupNumber,
      cost,
      name: assets.name,
      dataset: assets.dataset,
      shortName: assets.shortName,
      isGone: sql`${assets.status} = 'missing'`.mapWith(Boolean),
    })
    .from(agendaItems)
    .innerJoin(assets, eq(assets.id, assetId))
    .where(eq(agendaItems.sessionId, sessionId))
    .orderBy(position)
    .all();
  const ids = items.map((item) => item.assetId);
  const stored = db.select().from(cleanupCases).where(inList(cleanupCases.assetId, ids)).all();
  const cases = new Map(stored.map((current) => [current.assetId, current]));
  const steps = stepsOf(catalog, cases.keys());
  const shown = (text: string) => shownText(catalog, text);

  return items.map(({ isGone, ...item }) => {
    const current = cases.get(item.assetId) ?? openCase(item.assetId);
    const isSettled = isInForce(current, earliestNow(catalog));
    const result = resultOfItem(sessionId, current, steps.get(item.assetId) ?? [], isSettled, shown);
    return {
      ...item,
      ...result,
      status: isGone && result.status === "undecided" ? "gone" : result.status,
      // For a drop, the same saving that the Removals page shows.
      cost: result.status === "drop" ? current.estimatedSaving : item.cost,
      revision: current.revision,
      state: cases.get(item.assetId)?.state ?? null,
      /** It waits for no decision, from this review or any other. */
      isSettled: isSettled || isGone || result.outcome !== null,
    };
  });
}

export type AgendaItem = ReturnType<typeof readAgenda>[number];

function isInForce({ state, until }: Case, now: number): boolean {
  return state === "keep" || state === "defer"
    ? (until ?? 0) > now
    : state !== "open" && state !== "returned";
}

function resultOfItem(
  sessionId: number,
  current: Case,
  steps: CaseStep[],
  isSettled: boolean,
  shown: (text: string) => string,
): ItemResult {
  const result: ItemResult = { status: "undecided", outcome: null, overruled: null, note: null };
  const deciding = decidingStep(steps);
  if (!deciding) return result;
  const own = steps.findLast((step) => step.sessionId === sessionId && isDecision(step.action));
  if (!own) return isSettled ? { ...result, status: "elsewhere", note: inWords(deciding) } : result;

  const decision = own.action as Decision;
  const made = { decision, reason: shown(own.note), by: own.actor, at: own.at };
  if (own === deciding) {
    const until = decision === "drop" ? null : current.until;
    return { ...result, status: decision, outcome: { ...made, reason: shown(current.reason), until } };
  }
  const goesAnyway =
    current.state === "drop" || steps.some(({ id, action }) => id > own.id && action === "remove");
  const status = decision === "drop" && !goesAnyway ? "called-off" : "changed";
  return { ...result, status, overruled: made, note: `${inWords(own)} Then ${inWords(deciding)}` };

  function inWords(step: CaseStep): string {
    const place = step.sessionId && step.sessionId !== sessionId ? ` in review ${step.sessionId}` : "";
    const why = step.note && `: ${shown(step.note).replace(/\.$/, "")}`;
    return `${step.actor} ${ACTION_WORDS[step.action]}${place}${why}.`;
  }
}
