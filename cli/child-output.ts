import type { Readable } from "node:stream";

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
