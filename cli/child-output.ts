import type { ChildProcess } from "node:child_process";
import type { Readable } from "node:stream";
import { getHeapStatistics } from "node:v8";
import { formatBytes } from "#catalog/util/format.ts";

const CHARACTERS_KEPT = 4_000;

/** The last whole lines that a child process wrote, which is where it says why it failed. */
export async function tailOf(stream: Readable | null): Promise<string> {
  let tail = "";
  for await (const text of stream?.setEncoding("utf8") ?? []) {
    tail += text;
    // Cut between lines, since half of a secret would not be recognised and taken out.
    if (tail.length > CHARACTERS_KEPT)
      tail = tail.slice(tail.lastIndexOf("\n", tail.length - CHARACTERS_KEPT) + 1);
  }
  return tail.trim();
}

/** Node aborts when its heap is full, and Linux kills a process when the machine's memory is. */
export function memoryFaultOf({ signalCode }: ChildProcess): string | undefined {
  if (signalCode === "SIGKILL") return "was killed, as happens when the machine runs out of memory";
  if (signalCode !== "SIGABRT") return undefined;
  const heap = formatBytes(getHeapStatistics().heap_size_limit);
  return `ran out of memory at Node's limit of ${heap}, which NODE_OPTIONS=--max-old-space-size=MB raises`;
}
