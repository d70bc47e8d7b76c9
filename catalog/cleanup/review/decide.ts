import { and, eq, inArray } from "drizzle-orm";
import { z } from "zod";
import { agendaItems, cleanupLog } from "#db/schema/cleanup.ts";
import { type Caller, requireRole } from "../../access/caller.ts";
import type { Catalog } from "../../catalog.ts";
import { dayInput } from "../../curation/changes.ts";
import { commitEdits } from "../../curation/follow-up.ts";
import { assetById } from "../../inventory/assets.ts";
import { readProfile } from "../../inventory/profiles.ts";
import { resolveAsset } from "../../inventory/resolve.ts";
import type { Asset } from "../../model/asset.ts";
import { HeliosError } from "../../model/errors.ts";
import { DAY, startOfDay } from "../../model/time.ts";
import {
  addToLog,
  type Case,
  caseOf,
  moveCase,
  type NewEntry,
  nextBatch,
  openCase,
  saveCase,
} from "../cases.ts";
import { whomToAsk } from "../concerned.ts";
import { reopenWhatIsNeeded } from "../removal/follow-up.ts";
import { type Exemptions, readExemptions, standingOf, storedVerdict } from "../standing.ts";
import { isRemovable, PROTECTIONS } from "../verdicts/verdict.ts";
import { announce, liftDeprecation } from "./announce.ts";
import { DECISIONS, DEFER_DAYS, KEEP_DAYS } from "./decisions.ts";
import { requireOpenSession } from "./sessions.ts";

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
});

type DecisionInput = z.output<typeof decisionInput>;

/** Decides all the assets or none. Within a session, people are told only when it is finished. */
export function decide(catalog: Catalog, caller: Caller, input: DecisionInput): Promise<{ batch: number }> {
  requireRole(caller, "steward", "decide what to keep and drop");
  return commitEdits(catalog, () => recordDecision(catalog, caller, input));
}

/** Call inside a transaction, with permission checked. */
export function recordDecision(catalog: Catalog, caller: Caller, input: DecisionInput): { batch: number } {
  const { decision, sessionId } = input;
  if (sessionId !== undefined) requireOpenSession(catalog, sessionId);
  const batch = nextBatch(catalog);
  const exemptions = readExemptions(catalog);

  const assets = input.assets.map(({ name, revision }) => {
    const asset = resolveAsset(catalog, caller, name);
    requireUndisturbed(catalog, asset, revision);
    const next = decidedCase(catalog, caller, asset, input, exemptions);
    changeCase(catalog, next, { action: decision, actor: caller.id, note: next.reason, batch, sessionId });
    return asset.id;
  });
  if (sessionId === undefined) announce(catalog, assets, caller.id);
  if (decision === "keep") reopenWhatIsNeeded(catalog);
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
  catalog: Catalog,
  caller: Caller,
  asset: Asset,
  input: DecisionInput,
  exemptions: Exemptions,
): Case {
  const { decision, reason } = input;
  const now = catalog.now();
  const decided = { ...openCase(asset.id), state: decision, reason, decidedBy: caller.id, decidedAt: now };
  const until = (usualDays: number) => {
    const time = input.until ? startOfDay(input.until) : now + usualDays * DAY;
    if (time <= now) throw new HeliosError("invalid", "The review date must be in the future.");
    return time;
  };
  if (asset.kind === "dataset")
    throw new HeliosError("invalid", `${asset.name} is a dataset. Decide on its tables.`);
  if (asset.kind === "dashboard")
    throw new HeliosError("invalid", `${asset.name} is a dashboard. Decide on the tables behind it.`);
  if (decision === "keep") {
    if (!reason) throw new HeliosError("invalid", "Say why it should be kept.");
    return { ...decided, until: until(KEEP_DAYS) };
  }

  const standing = standingOf(catalog, asset.id, exemptions);
  // A new decision may replace a keep, but not anything else that protects or needs the asset.
  const isOnlyKept = standing.protection === "keep" && isRemovable(standing.verdict);
  if (!standing.candidate && !isOnlyKept) {
    const why =
      standing.protection && isRemovable(standing.verdict)
        ? PROTECTIONS[standing.protection]
        : standing.reason;
    throw new HeliosError("conflict", `${asset.name} is not a candidate. ${why}`);
  }
  if (decision === "defer") return { ...decided, until: until(DEFER_DAYS) };
  if (decision === "ask") {
    const asked = whomToAsk(catalog, readProfile(catalog, asset.id));
    if (asked.length === 0)
      throw new HeliosError(
        "conflict",
        `There is nobody to ask about ${asset.name}. Give it an owner first.`,
      );
    return { ...decided, reason: reason || standing.reason, asked };
  }

  const replacementId = input.replacement ? resolveAsset(catalog, caller, input.replacement).id : null;
  if (replacementId === asset.id) throw new HeliosError("invalid", "An asset cannot replace itself.");
  return {
    ...decided,
    reason: reason || standing.reason,
    replacementId,
    acknowledged: input.acknowledged,
    estimatedSaving: standing.monthlyCost,
    storageCost: storedVerdict(catalog, asset.id)?.storageCost ?? 0,
  };
}

function changeCase(catalog: Catalog, next: Case, entry: NewEntry): void {
  liftDeprecation(catalog, caseOf(catalog, next.assetId), entry.actor);
  moveCase(catalog, next, entry);
  if (!entry.sessionId) return;

  const { reason, decidedBy: by, decidedAt: at, until } = next;
  const decision = DECISIONS.find((it) => it === next.state);
  catalog.db
    .update(agendaItems)
    .set({ outcome: decision ? { decision, reason, by, at, until } : null })
    .where(and(eq(agendaItems.sessionId, entry.sessionId), eq(agendaItems.assetId, next.assetId)))
    .run();
}

/** Takes back one decision, on one asset or on a group, unless any of them has moved on since. */
export function undoDecision(catalog: Catalog, caller: Caller, batch: number): Promise<{ names: string[] }> {
  requireRole(caller, "steward", "undo decisions");
  return commitEdits(catalog, () => {
    const entries = catalog.db
      .select()
      .from(cleanupLog)
      .where(and(eq(cleanupLog.batch, batch), inArray(cleanupLog.action, DECISIONS)))
      .all();
    if (entries.length === 0) throw new HeliosError("not-found", "There is no such decision.");
    const undoBatch = nextBatch(catalog);

    const names = entries.map(({ id, assetId, sessionId, before }) => {
      const asset = resolveAsset(catalog, caller, assetById(catalog, assetId)?.name ?? "");
      if (sessionId) requireOpenSession(catalog, sessionId);
      requireUndisturbed(catalog, asset, id);
      const earlier = before as Case;
      // A drop that comes back was lifted meanwhile, so it is announced and quarantined anew.
      const restored =
        earlier.state === "drop"
          ? { ...earlier, announcedAt: null, until: null, deprecationEdit: null }
          : earlier;
      changeCase(catalog, restored, { action: "undo", actor: caller.id, batch: undoBatch, sessionId });
      if (!sessionId) announce(catalog, [assetId], caller.id);
      return asset.name;
    });
    reopenWhatIsNeeded(catalog);
    return { names };
  });
}

export const acknowledgementInput = z.strictObject({ accounts: accounts.min(1) });

/** Accepts that these accounts, which have access and never show in the log, do not need the asset. */
export function acknowledge(
  catalog: Catalog,
  caller: Caller,
  name: string,
  input: z.output<typeof acknowledgementInput>,
) {
  requireRole(caller, "steward", "acknowledge accounts");
  return commitEdits(catalog, () => {
    const current = caseOf(catalog, resolveAsset(catalog, caller, name).id);
    if (current.state !== "drop") throw new HeliosError("conflict", "Nobody has decided to drop this.");
    saveCase(catalog, {
      ...current,
      acknowledged: [...new Set([...current.acknowledged, ...input.accounts])],
    });
    addToLog(catalog, current.assetId, {
      action: "acknowledge",
      actor: caller.id,
      note: input.accounts.join(", "),
    });
  });
}
