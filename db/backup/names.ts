import { appendFileSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { timeInName } from "../files.ts";

/** What a data folder holds, besides its database, that cannot be rebuilt. */
export const EXTRA_FILES = {
  uploads: "uploads",
  generatedConfig: "generated.yaml",
  ownCatalogMark: "set-up-in-portal",
};

/** Each series is counted, and pruned, by itself. */
type Series = "helios" | "before-upgrade";

export const backupsIn = (dataFolder: string): string => join(dataFolder, "backups");

export const newBackupIn = (folder: string, series: Series): string =>
  join(folder, `${series}-${timeInName(Date.now())}.tar.gz`);

/** Removes all but the newest of a series, and no file that was named by anyone else. Returns those removed. */
export function pruneBackups(
  folder: string,
  series: Series,
  keep: number,
  isOwn = (_name: string) => true,
): string[] {
  const pattern = new RegExp(`^${series}-\\d{8}T\\d{6}\\.\\d{3}Z\\.tar\\.gz$`);
  const names = readdirSync(folder).filter((name) => pattern.test(name) && isOwn(name));
  const old = names
    .sort()
    .slice(0, -keep)
    .map((name) => join(folder, name));
  for (const file of old) rmSync(file);
  return old;
}

/** Lists every backup that was made of this data folder. Its time is that of the last. */
const stampIn = (dataFolder: string) => join(dataFolder, "last-backup");

export const noteBackup = (dataFolder: string, file: string) =>
  appendFileSync(stampIn(dataFolder), `${file}\n`);

/** Tells this data folder's backups by name, since other catalogs may write theirs to the same place. */
export function madeOf(dataFolder: string): (name: string) => boolean {
  const files = readFileSync(stampIn(dataFolder), "utf8").split("\n");
  const names = new Set(files.map((file) => basename(file)));
  return (name) => names.has(name);
}

export const lastBackupAt = (dataFolder: string): number | undefined =>
  statSync(stampIn(dataFolder), { throwIfNoEntry: false })?.mtimeMs;
