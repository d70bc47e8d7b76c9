import { cpSync, existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { acquireLock } from "#db/lock.ts";
import { startHelios } from "./helios.ts";
import { scratchFolder, scratchRoot } from "./scratch.ts";

/** A `cwd` with its own copy of the demo as a first start leaves it. Whoever asks first in a run has it crawled. */
export async function crawledDemo() {
  const original = join(scratchRoot(), "demo");
  const release = await acquireLock(scratchRoot(), "demo");
  try {
    if (!existsSync(original)) {
      const cwd = scratchFolder();
      await (await startHelios({ cwd })).stop();
      renameSync(cwd, original);
    }
  } finally {
    release();
  }
  const copy = scratchFolder();
  cpSync(original, copy, { recursive: true, preserveTimestamps: true });
  return copy;
}
