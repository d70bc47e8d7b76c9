// Shared by removing and restoring.
import pLimit from "p-limit";
import type { Remover } from "#catalog/model/removal.ts";
import type { Catalog } from "#catalog/store";
import { HeliosError } from "#catalog/util/errors.ts";
import { tryLock } from "#db/lock.ts";

/** The operator's connections, by source. Only the command line has any. */
export interface Removers {
  has(source: string): boolean;
  open(source: string): Promise<Remover>;
}

export interface RemovalOutcome {
  name: string;
  /** Absent when it was done. */
  problem?: string;
}

// Well under BigQuery's limit of 100 snapshot jobs at once.
const TABLES_AT_ONCE = 8;

/** Lets every task end before it throws, so that nothing is still under way when the next step starts. */
export async function forEachTable<Item, Result>(
  items: Item[],
  task: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const limit = pLimit(TABLES_AT_ONCE);
  const tasks = items.map((item) => limit(task, item));
  await Promise.allSettled(tasks);
  return Promise.all(tasks);
}

export async function withRemovalLock<T>(catalog: Catalog, work: () => Promise<T>): Promise<T> {
  const release = tryLock(catalog.dataFolder, "removal");
  if (!release) throw new HeliosError("conflict", "Another removal or restore is running.");
  return work().finally(release);
}
