// The people and jobs that a removal concerns.

import { isServiceAccount, sqlGuard, teamOfServiceAccount, type VisibleCatalog } from "#catalog/access";
import type { Asset, AssetProfile } from "#catalog/model/asset.ts";
import type { Recipient } from "#catalog/notifications";
import { assetByName, type Catalog, crawledFacts } from "#catalog/store";
import { lastJobOf, type readerPresenter } from "#catalog/usage";
import { DAY } from "#catalog/util/time.ts";
import { dayNumber, type History, historyOf } from "./log-history.ts";

function recipientsAmong(catalog: Catalog, accounts: string[]): Recipient[] {
  const found = accounts.flatMap((account): Recipient[] => {
    const team = teamOfServiceAccount(catalog, account);
    if (team) return [{ name: team, type: "team" }];
    return account.includes("@") && !isServiceAccount(catalog, account)
      ? [{ name: account, type: "person" }]
      : [];
  });
  return [...new Map(found.map((recipient) => [recipient.name, recipient])).values()];
}

/** Everyone who wrote or read it in the last 25 months: writers first, then readers, the most recent first. */
export function pastUsers(catalog: Catalog, { writes, reads }: History): Recipient[] {
  return recipientsAmong(
    catalog,
    [...writes, ...reads].map(({ account }) => account),
  );
}

const STAND_INS = 3;

/** The owners or, where there are none, those who last worked with it. */
export function peopleToAsk(catalog: Catalog, { id, owners }: AssetProfile, history?: History): Recipient[] {
  if (owners.length > 0) return owners.map(({ name, type }) => ({ name, type }));
  return pastUsers(catalog, history ?? historyOf(catalog, id)).slice(0, STAND_INS);
}

export const QUIET_DAYS = 3;
const RUNS_WEIGHED = 6;

/**
 * The jobs that still write it, in words. One has stopped once it has been quiet for twice its longest
 * recent pause, and for three days at least.
 */
export function activeWriters(
  catalog: Catalog,
  { writes }: History,
  shown: ReturnType<typeof readerPresenter> = (writer) => writer,
): string[] {
  const active = writes.filter(({ days, lastDay, kind }) => {
    const recent = days.slice(-RUNS_WEIGHED);
    const pauses = recent.slice(1).map((day, index) => day - (recent[index] ?? day));
    // People keep no schedule, so two runs by hand predict no third.
    const patience =
      kind === "person" ? QUIET_DAYS : Math.max(QUIET_DAYS, ...pauses.map((pause) => 2 * pause));
    // Materialized views refresh themselves for as long as they exist.
    return kind !== "refresh" && dayNumber(catalog.now()) - lastDay <= patience;
  });
  return [...new Set(active.map((writer) => describeWriter(shown(writer))))];
}

function describeWriter({ account, tool, origin }: ReturnType<ReturnType<typeof readerPresenter>>): string {
  const job = [tool, origin].filter(Boolean).join(" ");
  const who = account ?? "a person's job";
  return job ? `${job} (${who})` : who || "an unnamed account";
}

/**
 * Streaming, and jobs in unobserved projects, leave nothing in the log. Only the table's modification time shows them.
 */
export function changedLately(catalog: Catalog, asset: Asset): boolean {
  if (asset.kind === "materialized-view") return false;
  return (
    crawledFacts(catalog, asset.id).streaming === true ||
    catalog.now() - (asset.modifiedAt ?? 0) < QUIET_DAYS * DAY
  );
}

/**
 * Those who could be reading unseen: accounts with a grant on the dataset that never appear in the log, and datasets
 * outside the catalog whose views are authorized to read it.
 */
export function unseenGrantees(catalog: Catalog, asset: Asset): string[] {
  const { grants = [] } = crawledFacts(catalog, asset.datasetId);
  const outsiders = grants.flatMap(({ type, principal }) => {
    if (type !== "view" && type !== "dataset") return [];
    const dataset = type === "view" ? principal.slice(0, principal.lastIndexOf(".")) : principal;
    return assetByName(catalog, asset.namespace, dataset) ? [] : dataset;
  });
  const accounts = grants.flatMap(({ type, principal }) => {
    if (type === "user") return principal;
    return (type === "member" && /^(?:user|serviceAccount):(.+)$/.exec(principal)?.[1]) || [];
  });
  return [...new Set([...accounts, ...outsiders].map((account) => account.toLowerCase()))]
    .filter((account) => lastJobOf(catalog, account) === undefined)
    .sort();
}

/** The unseen grantees that the caller may know of. A dataset among them may be restricted. */
export function visibleAccounts(catalog: VisibleCatalog, accounts: string[]): string[] {
  const namesHidden = sqlGuard(catalog);
  return accounts.filter((account) => account.includes("@") || !namesHidden(account));
}
