import { z } from "zod";
import { resolveAsset, type VisibleCatalog } from "#catalog/access";
import { readProfile, requireFitReplacement } from "#catalog/inventory";
import type { Asset } from "#catalog/model/asset.ts";
import { requireRole } from "#catalog/model/caller.ts";
import { DECISIONS, DEFER_DAYS, KEEP_DAYS } from "#catalog/model/decisions.ts";
import { dayInput } from "#catalog/model/fields/standard.ts";
import { isRemovable, PROTECTIONS } from "#catalog/model/verdict.ts";
import { type Catalog, commitEdits, latestNow, wholeOf } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { countOf } from "#catalog/util/format.ts";
import { DAY, startOfDay } from "#catalog/util/time.ts";
import {
  addToLog,
  type Case,
  caseOf,
  isAnnouncedDrop,
  isUnderWay,
  nextBatch,
  openCase,
  saveCase,
} from "../cases.ts";
import { currentVerdictOf, type Exemptions, readExemptions, storedVerdict } from "../current-verdict.ts";
import { reopenNeededCases } from "../removal/follow-up.ts";
import { peopleToAsk } from "../stakeholders.ts";
import { announceDueCases, type CaseChange, changeCases } from "./announce.ts";
import { cancelledByKeeping, planUndo } from "./options.ts";
import { requireOnAgenda } from "./sessions.ts";

const accounts = z.array(z.string().toLowerCase().max(320)).max(1_000);

export const decisionInput = z.strictObject({
  decision: z.enum(DECISIONS),
  assets: z
    .array(
      z.strictObject({
        name: z.string(),
        revision: z.int().describe("The case's revision that you saw; 0 if it had none"),
      }),
    )
    .min(1)
    .max(1_000),
  reason: z.string().trim().max(1_000).default(""),
  until: dayInput.optional().describe("The review date of a keep, or the end of a deferral"),
  replacement: z.string().trim().max(2_000).optional(),
  acknowledged: accounts.default([]),
  sessionId: z.int().optional(),
  callsOff: z
    .int()
    .nonnegative()
    .optional()
    .describe("With a keep, the `keepCallsOff.count` that you saw. It is refused if it would call off more."),
});

type DecisionInput = z.output<typeof decisionInput>;

/** Decides all the assets or none. A session's drops and questions are announced when it is finished. */
export function decide(visible: VisibleCatalog, input: DecisionInput): Promise<{ batch: number }> {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "steward", "decide what to keep and drop");
  return commitEdits(catalog, () => recordDecision(visible, input));
}

/** Call inside a transaction, with permission checked. */
export function recordDecision(visible: VisibleCatalog, input: DecisionInput): { batch: number } {
  const catalog = wholeOf(visible);
  const { decision, sessionId, callsOff } = input;
  const batch = nextBatch(catalog);
  const exemptions = readExemptions(catalog);
  const assets = new Map<number, Asset>();
  for (const { name, revision } of input.assets) {
    const asset = resolveAsset(visible, name);
    requireUndisturbed(catalog, asset, revision);
    assets.set(asset.id, asset);
  }
  if (sessionId !== undefined) requireOnAgenda(catalog, sessionId, [...assets.values()]);
  if (decision === "keep" && callsOff !== undefined) {
    const { count } = cancelledByKeeping(visible, [...assets.keys()]);
    if (count > callsOff)
      throw new HeliosError(
        "stale",
        `Keeping this would now call off ${countOf(count, "other decision")}. Look at it again: nothing was changed.`,
      );
  }

  const changes = [...assets.values()].map((asset): CaseChange => {
    const next = decidedCase(visible, asset, input, exemptions);
    const action = isAnnouncedDrop(next) ? "amend" : decision;
    return { next, entry: { action, actor: visible.caller.id, note: next.reason, batch, sessionId } };
  });
  changeCases(catalog, changes);
  if (decision === "keep") reopenNeededCases(catalog, batch);
  if (sessionId === undefined) announceDueCases(catalog, visible.caller.id);
  return { batch };
}

function requireUndisturbed(catalog: Catalog, asset: Asset, revision: number): void {
  const current = caseOf(catalog, asset.id);
  if (current.state === "removed")
    throw new HeliosError("conflict", `${asset.name} has been removed already.`);
  if (current.revision === revision) return;
  const what =
    current.state === "open" ? "its review changed" : `${current.decidedBy} chose "${current.state}"`;
  throw new HeliosError(
    "stale",
    `While you were looking at ${asset.name}, ${what}. Nothing was overwritten.`,
  );
}

function decidedCase(
  catalog: VisibleCatalog,
  asset: Asset,
  input: DecisionInput,
  exemptions: Exemptions,
): Case {
  const { decision, reason } = input;
  const now = latestNow(catalog);
  const decided = {
    ...openCase(asset.id),
    state: decision,
    reason,
    decidedBy: catalog.caller.id,
    decidedAt: now,
  };
  const until = (usualDays: number) => {
    const time = input.until ? startOfDay(input.until) : now + usualDays * DAY;
    if (time <= now) throw new HeliosError("invalid", "The review date must be in the future.");
    return time;
  };
  if (asset.kind === "dataset")
    throw new HeliosError("invalid", `${asset.name} is a dataset. Decide on its tables.`);
  if (asset.kind === "dashboard")
    throw new HeliosError("invalid", `${asset.name} is a dashboard. Decide on the tables behind it.`);
  if (asset.kind === "routine")
    throw new HeliosError("invalid", `${asset.name} is a routine. Cleanup removes only tables and views.`);
  if (decision === "keep") {
    if (!reason) throw new HeliosError("invalid", "Say why it should be kept.");
    return { ...decided, until: until(KEEP_DAYS) };
  }

  const standing = currentVerdictOf(catalog, asset.id, exemptions);
  // A new decision may replace a keep, but cannot override another protection or a need for the asset.
  const isOnlyKept = standing.protection === "keep" && isRemovable(standing.verdict);
  // A gap in the log delays a drop or a question, but must not block changing or answering it.
  const current = caseOf(catalog, asset.id);
  if (!standing.candidate && !isOnlyKept && !isUnderWay(current)) {
    const why =
      standing.protection && isRemovable(standing.verdict)
        ? PROTECTIONS[standing.protection]
        : standing.reason;
    throw new HeliosError("conflict", `${asset.name} is not a candidate. ${why}`);
  }
  if (decision === "defer") return { ...decided, until: until(DEFER_DAYS) };
  if (decision === "ask") {
    const asked = peopleToAsk(catalog, readProfile(catalog, asset.id));
    if (asked.length === 0)
      throw new HeliosError(
        "conflict",
        `There is nobody to ask about ${asset.name}. Give it an owner first.`,
      );
    return { ...decided, reason: reason || standing.reason, asked };
  }

  const replacementId = input.replacement ? resolveAsset(catalog, input.replacement).id : null;
  // A second drop decision amends the first. Once people have been notified, the first remains the decision.
  const earlier = current.state === "drop" ? current : decided;
  if (replacementId && replacementId !== earlier.replacementId)
    requireFitReplacement(asset, readProfile(catalog, replacementId));
  const details = {
    reason: reason || earlier.reason || standing.reason,
    replacementId: replacementId ?? earlier.replacementId,
    acknowledged: [...new Set([...earlier.acknowledged, ...input.acknowledged])],
  };
  if (isAnnouncedDrop(current)) return { ...current, ...details };
  return {
    ...decided,
    ...details,
    // Those who were asked can take the answer back.
    asked: current.state === "ask" && current.announcedAt !== null ? current.asked : [],
    estimatedSaving: standing.monthlyCost,
    storageCost: storedVerdict(catalog, asset.id)?.storageCost ?? 0,
  };
}

/** Takes back one decision, on one asset or on a group, and brings back the drops and questions that it ended. */
export function undoDecision(visible: VisibleCatalog, batch: number): Promise<{ names: string[] }> {
  const catalog = wholeOf(visible);
  const { caller } = visible;
  requireRole(caller, "steward", "undo decisions");
  return commitEdits(catalog, () => {
    const undo = planUndo(visible, batch);
    if (undo instanceof HeliosError) throw undo;
    const entry = { action: "undo", actor: caller.id, batch: nextBatch(catalog) } as const;
    changeCases(
      catalog,
      undo.entries.map(({ before, sessionId }) => ({ next: before as Case, entry: { ...entry, sessionId } })),
    );
    reopenNeededCases(catalog);
    announceDueCases(catalog, caller.id);
    return { names: undo.names };
  });
}

export const acknowledgementInput = z.strictObject({ accounts: accounts.min(1) });

/** Accepts that these accounts, which have access and never show in the log, do not need the asset. */
export function acknowledge(
  visible: VisibleCatalog,
  name: string,
  input: z.output<typeof acknowledgementInput>,
) {
  const catalog = wholeOf(visible);
  requireRole(visible.caller, "steward", "acknowledge accounts");
  return commitEdits(catalog, () => {
    const current = caseOf(catalog, resolveAsset(visible, name).id);
    if (current.state !== "drop") throw new HeliosError("conflict", "Nobody has decided to drop this.");
    saveCase(catalog, {
      ...current,
      acknowledged: [...new Set([...current.acknowledged, ...input.accounts])],
    });
    addToLog(catalog, current.assetId, {
      action: "acknowledge",
      actor: visible.caller.id,
      note: input.accounts.join(", "),
    });
  });
}
