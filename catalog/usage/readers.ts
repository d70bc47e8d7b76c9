// Who reads and writes an asset. Functions that take no caller return people's names unfiltered, so never show their
// results directly.

import { isRestrictedFromAny, isServiceAccount, type VisibleCatalog } from "#catalog/access";
import { canEdit, loggedDashboardsOf, readProfiles } from "#catalog/inventory";
import { overlap } from "#catalog/lineage";
import type { AssetProfile } from "#catalog/model/asset.ts";
import { type ColumnsRead, KINDS_OF_USE, type Reader } from "#catalog/model/job-pattern.ts";
import { dashboardToolOf, toolNamed } from "#catalog/model/tools/registry.ts";
import { assetById, type Catalog, crawledFacts } from "#catalog/store";
import { groupBy } from "#catalog/util/group-by.ts";
import { DAY } from "#catalog/util/time.ts";
import { COLUMNS_BY_PATTERN } from "./column-usage.ts";
import { type AssetWrite, everyWrite } from "./history.ts";
import { OF_ASSETS, withUses } from "./reads-sql.ts";
import { Tally } from "./tally.ts";
import { daysAgo, RECENT_DAYS } from "./totals.ts";

export function mayNameReaders(catalog: VisibleCatalog, asset: Pick<AssetProfile, "owners">): boolean {
  return catalog.settings.usage.showReadersTo === "everyone" || canEdit(catalog.caller, asset);
}

/** What the caller may know of a reader or writer of the asset. `account` is null for a person who is not named. */
export function readerPresenter(catalog: VisibleCatalog, asset: Pick<AssetProfile, "owners">) {
  const mayName = mayNameReaders(catalog, asset);
  // A dbt model or a DAG is often named after a table, which may be one that the caller must not know of.
  const hidesOrigins = isRestrictedFromAny(catalog);
  return ({ account, tool, origin }: Reader) => ({
    account: mayName || !account || isServiceAccount(catalog, account) ? account : null,
    tool,
    origin: hidesOrigins ? "" : origin,
  });
}

interface AccountUse {
  account: string;
  reads: number;
  lastReadAt: number;
}

/** By asset, the accounts that used it in so many days, most reads first. Unread assets are left out. */
export function topReaders(
  catalog: Catalog,
  ids: readonly number[],
  days: number,
): Map<number, AccountUse[]> {
  const rows = catalog.db
    .$prepare<[object], AccountUse & { id: number }>(`${withUses(OF_ASSETS)}
      select asset_id as id, account, sum(runs) as reads, max(last_at) as lastReadAt
      from uses where account <> '' group by asset_id, account order by reads desc, account`)
    .all({ ids: JSON.stringify(ids), since: daysAgo(catalog, days) });
  return groupBy(rows.map(({ id, ...use }) => [id, use]));
}

/** The last 30 days' readers of assets that the caller may see. `names` is null where it may not know them. */
export function recentReaders(catalog: VisibleCatalog, ids: readonly number[]) {
  const readers = topReaders(catalog, ids, RECENT_DAYS);
  const dashboards = loggedDashboardsOf(catalog, ids);
  return new Map(
    readProfiles(catalog, ids).map((asset) => {
      const logged = dashboards.get(asset.id);
      const names = (logged?.viewers ?? readers.get(asset.id) ?? []).map(({ account }) => account);
      const mayName = mayNameReaders(catalog, asset) && !logged?.isWithheld;
      return [asset.id, { count: logged?.viewerCount ?? names.length, names: mayName ? names : null }];
    }),
  );
}

const VIEWERS_SHOWN = 10;

/** Null unless the job log names it. `viewers` is null where the caller may not know them. */
export function describeDashboard(catalog: VisibleCatalog, asset: AssetProfile) {
  const logged = loggedDashboardsOf(catalog, [asset.id]).get(asset.id);
  if (!logged) return null;
  const { tool, title, successorId, viewers, ...facts } = logged;
  return {
    ...facts,
    tool: toolNamed(tool)?.title ?? tool,
    viewers: viewers && mayNameReaders(catalog, asset) ? viewers.slice(0, VIEWERS_SHOWN) : null,
    /** The name of the asset that it has merged with. */
    mergedInto: (successorId && assetById(catalog, successorId)?.name) || null,
  };
}

export type LoggedDashboard = NonNullable<ReturnType<typeof describeDashboard>>;

/** Finds the dashboard behind a reader, where the caller may know which it is. */
export function dashboardFinder(catalog: VisibleCatalog) {
  const select = catalog.db
    .$prepare<[string, string], number>(
      "select asset_id from logged_dashboards where tool = ? and origin = ? and successor_id is null",
    )
    .pluck();
  const found = new Map<Reader, Pick<AssetProfile, "name" | "title"> | null>();
  function find(reader: Reader) {
    const id = reader.kind === "dashboard" && select.get(dashboardToolOf(reader) ?? "", reader.origin);
    const [asset] = id ? readProfiles(catalog, [id]) : [];
    return asset ? { name: asset.name, title: asset.title } : null;
  }
  return (reader: Reader) => {
    if (!found.has(reader)) found.set(reader, find(reader));
    return found.get(reader) ?? null;
  };
}

/** The accounts whose queries of the last 30 days used a column, or may have. */
export function recentReadersOfColumn(catalog: Catalog, id: number, path: string): string[] {
  const rows = catalog.db
    .$prepare<[object], { account: string; columns: string }>(`${withUses(OF_ASSETS)}
      select distinct account, columns from (select distinct account, pattern_id from uses where account <> '')
      join (${COLUMNS_BY_PATTERN}) using (pattern_id)`)
    .all({ ids: `[${id}]`, since: daysAgo(catalog, RECENT_DAYS) });
  const mayUse = ({ used, complete }: ColumnsRead) => !complete || used.some((other) => overlap(other, path));
  return [
    ...new Set(rows.filter(({ columns }) => JSON.parse(columns).some(mayUse)).map(({ account }) => account)),
  ];
}

const WRITER_DAYS = 90;

interface Authors {
  /** Who wrote it most often in the 90 days up to its last write. */
  mainWriter: Reader;
  /** Who first wrote it; null if the table is older than that write. */
  creator: Reader | null;
}

/** Assets that no logged job wrote are left out. */
export function authorsOf(catalog: Catalog, ids: readonly number[]): Map<number, Authors> {
  const authored = [...everyWrite(catalog, { ids })].filter(({ reader }) =>
    KINDS_OF_USE.includes(reader.kind),
  );
  const byAsset = groupBy(authored.map((write) => [write.assetId, write]));
  return new Map(
    [...byAsset].map(([id, writes]) => [id, authorsIn(writes, crawledFacts(catalog, id).createdAt)]),
  );
}

function authorsIn(writes: AssetWrite[], createdAt = 0): Authors {
  const first = writes.reduce((a, b) => (b.at < a.at ? b : a));
  const last = writes.reduce((a, b) => (b.at > a.at ? b : a));
  const recent = new Tally<Reader>();
  for (const write of writes) if (write.at > last.at - WRITER_DAYS * DAY) recent.add(write.reader, write);
  const mainWriter = recent.ranked()[0]?.key ?? last.reader;
  return { mainWriter, creator: first.at < createdAt + DAY ? first.reader : null };
}
