import { existsSync, linkSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { databaseIn, hasCatalog, JOURNAL_FILES } from "../connection.ts";
import { renameDurably, timeInName } from "../files.ts";
import { EXTRA_FILES } from "./names.ts";

/**
 * Moves an unpacked backup into a data folder that nobody has open. What was there moves, as it is, into the
 * returned folder. At no moment does the data folder lack a database, which would pass for a new catalog.
 */
export function swapIn(unpacked: string, dataFolder: string): string | undefined {
  const companions = Object.values(EXTRA_FILES);
  const present = (folder: string, names: string[]) => names.filter((name) => existsSync(join(folder, name)));
  const leaving = present(dataFolder, [...companions, ...JOURNAL_FILES]);
  const replaced =
    hasCatalog(dataFolder) || leaving.length > 0
      ? join(dataFolder, `replaced-${timeInName(Date.now())}`)
      : undefined;
  if (replaced) {
    mkdirSync(replaced, { mode: 0o700 });
    if (hasCatalog(dataFolder)) linkSync(databaseIn(dataFolder), databaseIn(replaced));
    for (const name of leaving) renameSync(join(dataFolder, name), join(replaced, name));
  }
  renameDurably(databaseIn(unpacked), databaseIn(dataFolder));
  for (const name of present(unpacked, companions)) renameSync(join(unpacked, name), join(dataFolder, name));
  return replaced;
}
