// The cache and the checkpoint interval grow with the database, since no fixed size suits both megabytes and gigabytes.
import type { Database } from "./connection.ts";

/** In pages of 4 KiB. */
export const LARGEST_CACHE = 8_000;

function shareOfPages(db: Database, share: number, least: number, most: number): number {
  const pages = db.$prepare("select page_count from pragma_page_count").pluck().get() as number;
  return Math.min(Math.max(Math.round(pages * share), least), most);
}

/** For a process that lasts. The system caches the file too, and a small one need not be held twice. */
export function fitCache(db: Database): void {
  db.$client.pragma(`cache_size = ${shareOfPages(db, 1 / 8, 500, LARGEST_CACHE)}`);
}

/**
 * A crawl rewrites the same index pages in batch after batch, and each checkpoint copies them all again. An urgent
 * write leaves the checkpoint to such work, if any is under way.
 */
export function fitCheckpoints(db: Database, { isUrgent }: { isUrgent: boolean }): void {
  const pages = shareOfPages(db, 1 / 16, 1_000, 12_000);
  db.$client.pragma(`wal_autocheckpoint = ${isUrgent ? pages + 2_000 : pages}`);
}
