// The cache and the checkpoint interval grow with the database, since no fixed size suits both megabytes and gigabytes.
import type { Database } from "./connection.ts";

function shareOfPages(db: Database, share: number, least: number, most: number): number {
  const pages = db.$prepare("select page_count from pragma_page_count").pluck().get() as number;
  return Math.min(Math.max(Math.round(pages * share), least), most);
}

/** In pages of 4 KiB. */
const LASTING_CACHE = 2_000;

/** For a process that lasts. The system caches the file too, so little of it need be held twice. */
export function fitCache(db: Database): void {
  db.$client.pragma(`cache_size = ${shareOfPages(db, 1 / 8, 500, LASTING_CACHE)}`);
}

const LATELY_MS = 3_000;
const othersWrites = new WeakMap<Database, { version: unknown; at: number }>();

function haveOthersWrittenLately(db: Database): boolean {
  const version = db.$prepare("select data_version from pragma_data_version").pluck().get();
  const known = othersWrites.get(db) ?? { version, at: Number.NEGATIVE_INFINITY };
  const at = known.version === version ? known.at : performance.now();
  othersWrites.set(db, { version, at });
  return performance.now() - at < LATELY_MS;
}

/**
 * A crawl rewrites the same index pages in batch after batch, and each checkpoint copies them all again. That can
 * take half a second, so an urgent write leaves it to such work, unless the log has grown tenfold.
 */
export function fitCheckpoints(db: Database, { isUrgent }: { isUrgent: boolean }): void {
  const pages = shareOfPages(db, 1 / 16, 1_000, 12_000);
  db.$client.pragma(`wal_autocheckpoint = ${isUrgent && haveOthersWrittenLately(db) ? 10 * pages : pages}`);
}
