import { closeSync, fsyncSync, openSync, renameSync } from "node:fs";
import { dirname } from "node:path";

/** Renames a finished file so that, after a power cut, the name holds either all of the new file or the old one. */
export function renameDurably(draft: string, file: string): void {
  flush(draft, "r+");
  renameSync(draft, file);
  // Windows cannot open a folder.
  if (process.platform !== "win32") flush(dirname(file), "r");
}

function flush(path: string, flags: string): void {
  const descriptor = openSync(path, flags);
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** `20270102T031500.123Z`, which sorts by time and is a name on every system. */
export const timeInName = (time: number): string => new Date(time).toISOString().replace(/[-:]/g, "");
