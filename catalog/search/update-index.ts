import { setTimeout as sleep } from "node:timers/promises";
import type { Problem } from "#catalog/model/crawl.ts";
import { type Catalog, isCrawling, lastingStateOf } from "#catalog/store";
import { messageOf } from "#catalog/util/errors.ts";
import { indexNewestChanges, updateEmbeddedIndex } from "./embedded/update.ts";
import { warmUp } from "./embedded/warm-up.ts";
import { learnNewWords } from "./meaning/learn-words.ts";
import { modelOf } from "./meaning/model.ts";
import { connectionOf } from "./meilisearch/connection.ts";
import { syncMeilisearch } from "./meilisearch/sync.ts";

const UPKEEP_INTERVAL_MS = 1_000;

const WARM_UP_INTERVAL_MS = 15_000;

/** It stays set while the portal stops, so that its last edits do not start the model or wait for Meilisearch. */
const upkeep = lastingStateOf("search.upkeep", () => ({ isInPortal: false }));

/**
 * Brings search up to date with the catalog, and returns notices of what it had to do without. In a portal
 * it only indexes the latest changes, so that an edit returns at once; the upkeep sees to the rest.
 */
export async function updateSearchIndex(catalog: Catalog, signal?: AbortSignal): Promise<Problem[]> {
  if (upkeep(catalog).isInPortal) {
    await indexNewestChanges(catalog);
    return [];
  }
  await updateEmbeddedIndex(catalog, signal);
  await Promise.all([updateMeanings(catalog, signal), updateMeilisearch(catalog, signal)]);
  return problemsOf(catalog);
}

async function updateMeanings(catalog: Catalog, signal?: AbortSignal): Promise<void> {
  const model = modelOf(catalog);
  if (model && (await model.obtain(signal))) await learnNewWords(catalog, model, signal);
}

async function updateMeilisearch(catalog: Catalog, signal?: AbortSignal): Promise<void> {
  const connection = connectionOf(catalog);
  if (connection && !signal?.aborted) await syncMeilisearch(catalog, connection, signal);
}

function problemsOf(catalog: Catalog): Problem[] {
  const model = modelOf(catalog)?.failure?.message;
  const meilisearch = connectionOf(catalog)?.failure;
  const messages = [
    model &&
      `Search works on words alone, because the model is not available: ${model} Set search.modelFolder to a copy of it, or search.semantic to false.`,
    meilisearch && `The embedded index serves searches, because Meilisearch is not available: ${meilisearch}`,
  ];
  return messages.flatMap((message) => (message ? { subject: "Search", message, notice: true } : []));
}

/**
 * Keeps search up to date in the background: after edits, when the index is lost, when Meilisearch comes
 * back. `warn` hears of each new trouble once. Returns the function that stops it.
 */
export function startSearchUpkeep(catalog: Catalog, warn: (message: string) => void): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  const warned = new Set<string>();
  const warnOnce = (message: string) => {
    if (!warned.has(message) && !signal.aborted) warn(message);
    warned.add(message);
  };

  // Each job has a loop of its own, so that a slow download or server holds up no other.
  async function repeat(
    job: (catalog: Catalog, signal: AbortSignal) => Promise<void>,
    intervalMs = UPKEEP_INTERVAL_MS,
  ) {
    while (!signal.aborted) {
      // A crawl ends by doing all of this itself.
      try {
        if (!isCrawling(catalog)) await job(catalog, signal);
      } catch (error) {
        warnOnce(`Search could not be updated: ${messageOf(error)}`);
      }
      for (const { message } of problemsOf(catalog)) warnOnce(message);
      await sleep(intervalMs, undefined, { signal }).catch(() => {});
    }
  }

  async function keepModelLoaded() {
    await updateMeanings(catalog, signal);
    if (!signal.aborted) await modelOf(catalog)?.warmUp();
  }

  upkeep(catalog).isInPortal = true;
  const loops = [
    repeat(updateEmbeddedIndex),
    repeat(keepModelLoaded),
    repeat(updateMeilisearch),
    repeat(warmUp, WARM_UP_INTERVAL_MS),
  ];
  return async () => {
    stopping.abort();
    await Promise.all(loops);
    modelOf(catalog)?.stop();
  };
}
