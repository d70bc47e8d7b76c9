import { setImmediate as nextTurn } from "node:timers/promises";
import type { Catalog } from "#catalog/store";
import { columnTerm, startTerm, termOf } from "../text/words.ts";
import { readIndex, readIndexAhead } from "./reader.ts";

const SLICE_MS = 5;

/** Loads the index in slices, and then the postings of the commonest words, since those are the long ones. */
export async function warmUp(catalog: Catalog, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && readIndexAhead(catalog)) await nextTurn();
  if (signal.aborted) return;
  const words = readIndex(catalog, ({ cache, vocabulary }) =>
    cache.beginWarmUp() ? vocabulary.commonest() : [],
  );
  const terms = (words ?? []).flatMap((word) => [
    termOf(word),
    columnTerm([word]),
    startTerm(word.slice(0, 1)),
    startTerm(word.slice(0, 2)),
  ]);
  const waiting = [...new Set(terms)].reverse();
  while (waiting.length > 0 && !signal.aborted) {
    const mayGoOn = readIndex(catalog, (reader) => {
      const deadline = performance.now() + SLICE_MS;
      while (waiting.length > 0 && performance.now() < deadline) reader.postings(waiting.pop() as string);
      return reader.cache.hasRoom;
    });
    if (!mayGoOn) return;
    await nextTurn();
  }
}
