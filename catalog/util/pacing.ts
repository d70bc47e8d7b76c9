import { setImmediate as nextTurn } from "node:timers/promises";

const TURN_MS = 10;

/** Works through a long list while letting the process answer other requests. */
export async function forEachPaced<T>(items: Iterable<T>, work: (item: T) => void): Promise<void> {
  let turnEnds = performance.now() + TURN_MS;
  for (const item of items) {
    work(item);
    if (performance.now() < turnEnds) continue;
    await nextTurn();
    turnEnds = performance.now() + TURN_MS;
  }
}

export function* inGroups<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
