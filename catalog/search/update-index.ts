import type { Problem } from "#catalog/model/crawl.ts";
import type { Catalog } from "#catalog/store";
import { updateEmbeddedIndex } from "./embedded/update.ts";
import { warmUp } from "./embedded/warm-up.ts";
import { embedNewWords } from "./meaning/learn-words.ts";
import { modelOf } from "./meaning/model.ts";
import { type EmbeddingOptions, embedAssets } from "./meaning/similar-assets.ts";
import { connectionOf } from "./meilisearch/connection.ts";
import { syncMeilisearch } from "./meilisearch/sync.ts";

/** Brings search up to date with the catalog, and returns notices of what it had to do without. */
export async function updateSearchIndex(catalog: Catalog, signal?: AbortSignal): Promise<Problem[]> {
  await updateEmbeddedIndex(catalog, signal);
  await Promise.all([updateMeanings(catalog, signal), updateMeilisearch(catalog, signal)]);
  return problemsOf(catalog);
}

async function updateMeanings(catalog: Catalog, signal?: AbortSignal): Promise<void> {
  const model = modelOf(catalog);
  if (model && (await model.obtain(signal))) await embedNewWords(catalog, model, signal);
}

/** Search works without these vectors, only less well for questions. So nothing else waits for them. */
export async function updateAssetVectors(catalog: Catalog, options: EmbeddingOptions = {}): Promise<void> {
  const model = modelOf(catalog);
  if (model?.isUsable) await embedAssets(catalog, model, options);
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
 * The jobs that keep a portal's model and Meilisearch in step with its index. `warn` hears once of each thing that
 * search has to do without.
 */
export function searchJobs(catalog: Catalog, warn: (message: string) => void) {
  const warned = new Set<string>();
  function warnOfProblems(): void {
    for (const { message } of problemsOf(catalog)) {
      if (!warned.has(message)) warn(message);
      warned.add(message);
    }
  }
  async function keepModelLoaded(_: Catalog, signal: AbortSignal): Promise<void> {
    await updateMeanings(catalog, signal);
    if (!signal.aborted) await modelOf(catalog)?.warmUp();
  }
  const often = { everyMs: 1_000, yieldsToCrawls: true };
  return [
    { ...often, name: "search by meaning", run: keepModelLoaded, close: () => modelOf(catalog)?.stop() },
    {
      ...often,
      name: "embedding assets",
      run: (_: Catalog, signal: AbortSignal) => updateAssetVectors(catalog, { signal }),
      everyMs: 5_000,
    },
    { ...often, name: "copying to Meilisearch", run: updateMeilisearch },
    { ...often, name: "search warm-up", run: warmUp, everyMs: 15_000 },
    { name: "search notices", run: warnOfProblems, everyMs: 1_000 },
  ];
}
