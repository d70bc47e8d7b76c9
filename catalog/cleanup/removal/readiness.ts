import { hiddenDatasets, type VisibleCatalog } from "#catalog/access";
import { readProfile } from "#catalog/inventory";
import type { Asset } from "#catalog/model/asset.ts";
import { isView } from "#catalog/model/facts.ts";
import { assetById, type Catalog, crawledFacts, earliestNow, wholeOf } from "#catalog/store";
import { readerPresenter } from "#catalog/usage";
import { groupBy } from "#catalog/util/group-by.ts";
import { dayOf } from "#catalog/util/time.ts";
import { inList } from "#db/queries.ts";
import { candidateLinks } from "#db/schema/cleanup.ts";
import { addToLog, type Case, caseOf, casesIn } from "../cases.ts";
import { currentVerdictOf, type Exemptions, readExemptions } from "../current-verdict.ts";
import { withHistories } from "../log-history.ts";
import {
  activeWriters,
  changedLately,
  QUIET_DAYS,
  unseenGrantees,
  visibleAccounts,
} from "../stakeholders.ts";
import { logChecker } from "./unseen-readers.ts";

export interface PendingRemoval {
  asset: Asset;
  decision: Case;
  /** What it still waits for. Empty when it can be removed now. */
  blockers: string[];
  /** Why it may have readers that no log shows. They are among the blockers unless they were accepted. */
  blindSpots: string[];
  /** How far the logs that clear it were read. */
  seenUntil: number;
  unacknowledged: string[];
  /** Assets that would break, and so must go first. */
  dependants: number[];
}

interface ReadinessOptions {
  /** How far the logs must reach. By default, to within the last days. */
  logsReach?: number;
  acceptsUnseenReaders?: boolean;
}

/** Every decided drop that the caller may see, each after its dependants. */
export function pendingRemovals(visible: VisibleCatalog, terms: ReadinessOptions = {}): PendingRemoval[] {
  // The whole catalog, since a hidden table blocks a drop like any other.
  const catalog = wholeOf(visible);
  const checkLogs = logChecker(catalog, terms.logsReach);
  const exemptions = readExemptions(catalog);
  const hidden = hiddenDatasets(visible);
  const pending = new Map<number, PendingRemoval>();
  const ids = casesIn(catalog, "drop").map(({ assetId }) => assetId);
  const dependants = dependantsOf(catalog, ids);
  for (const [id, history] of withHistories(catalog, ids)) {
    const decision = caseOf(catalog, id);
    const asset = assetById(catalog, id) as Asset;
    const silent = unseenGrantees(catalog, asset).filter(
      (account) => !decision.acknowledged.includes(account),
    );
    const unacknowledged = visibleAccounts(visible, silent);
    const writers = activeWriters(catalog, history, readerPresenter(visible, readProfile(catalog, id)));
    const blockers = ownBlockers(catalog, asset, decision, exemptions, writers);
    const { faults, blindSpots, seenUntil } = checkLogs(asset);
    blockers.push(...faults, ...(terms.acceptsUnseenReaders ? [] : blindSpots));
    if (unacknowledged.length > 0)
      blockers.push(
        `A steward must acknowledge ${unacknowledged.join(", ")}: granted access, but never seen in the log.`,
      );
    if (silent.length > unacknowledged.length)
      blockers.push("An administrator must acknowledge a restricted dataset, whose views may read it.");
    pending.set(asset.id, {
      asset,
      decision,
      blockers,
      blindSpots,
      seenUntil,
      unacknowledged,
      dependants: dependants.get(id) ?? [],
    });
  }

  // An asset that must stay also keeps its parents, and so on upstream.
  const parentsOf = groupBy(
    [...pending.values()].flatMap((removal) => removal.dependants.map((id) => [id, removal] as const)),
  );
  const staying = new Set([...parentsOf.keys()].filter((id) => pending.get(id)?.blockers.length !== 0));
  for (const id of staying) {
    const dependant = assetById(catalog, id) as Asset;
    for (const parent of parentsOf.get(id) ?? []) {
      parent.blockers.push(
        `${hidden.has(dependant.datasetId) ? "A restricted asset" : dependant.name} depends on it and must go first.`,
      );
      staying.add(parent.asset.id);
    }
  }
  return dependantsFirst(pending, parentsOf).filter(({ asset }) => !hidden.has(asset.datasetId));
}

/** Records the blind spots that an operator accepted. Call inside a transaction, before the drop. */
export function logAcceptedBlindSpots(visible: VisibleCatalog, { asset, blindSpots }: PendingRemoval) {
  const catalog = wholeOf(visible);
  if (blindSpots.length === 0) return;
  addToLog(catalog, asset.id, {
    action: "acknowledge",
    actor: visible.caller.id,
    note: blindSpots.join(" "),
  });
}

function ownBlockers(
  catalog: Catalog,
  asset: Asset,
  { announcedAt, until }: Case,
  exemptions: Exemptions,
  writers: string[],
): string[] {
  const { candidate, reason } = currentVerdictOf(catalog, asset.id, exemptions);
  const hasNoSnapshots =
    crawledFacts(catalog, asset.id).external?.managed || crawledFacts(catalog, asset.datasetId).linkedFrom;
  return [
    announcedAt === null && "Its review is not finished, so nobody has been told yet.",
    until !== null &&
      until > Math.max(earliestNow(catalog), announcedAt ?? 0) &&
      `It is in quarantine until ${until > catalog.now() ? "" : "the job log reaches "}${dayOf(until)}.`,
    !candidate && `It is not a candidate at present. ${reason}`,
    writers.length > 0 && `It is still written. Switch off ${writers.join(" and ")}.`,
    writers.length === 0 &&
      changedLately(catalog, asset) &&
      `It changed within the last ${QUIET_DAYS} days, or rows are streaming in.`,
    hasNoSnapshots && "It cannot be backed up: managed Iceberg tables and linked datasets have no snapshots.",
  ].flatMap((blocker) => blocker || []);
}

/** A table that was built from it needs it only for as long as that build still runs. */
function dependantsOf(catalog: Catalog, ids: number[]): Map<number, number[]> {
  const links = catalog.db.select().from(candidateLinks).where(inList(candidateLinks.parentId, ids)).all();
  const wouldBreak = new Set<number>();
  for (const [id, history] of withHistories(catalog, [...new Set(links.map(({ childId }) => childId))])) {
    const isLive = isView(assetById(catalog, id)?.kind ?? "") || activeWriters(catalog, history).length > 0;
    if (isLive && caseOf(catalog, id).state !== "removed") wouldBreak.add(id);
  }
  return groupBy(
    links
      .filter(({ childId }) => wouldBreak.has(childId))
      .map(({ parentId, childId }) => [parentId, childId]),
  );
}

function dependantsFirst(
  pending: Map<number, PendingRemoval>,
  parentsOf: Map<number, PendingRemoval[]>,
): PendingRemoval[] {
  const waiting = new Map(
    [...pending].map(([id, { dependants }]) => [id, dependants.filter((other) => pending.has(other)).length]),
  );
  const ordered = new Set([...pending.values()].filter(({ asset }) => waiting.get(asset.id) === 0));
  for (const { asset } of ordered) {
    for (const parent of parentsOf.get(asset.id) ?? []) {
      const left = (waiting.get(parent.asset.id) ?? 0) - 1;
      waiting.set(parent.asset.id, left);
      if (left === 0) ordered.add(parent);
    }
  }
  // What is left forms a cycle, which has no order.
  return [...new Set([...ordered, ...pending.values()])];
}
