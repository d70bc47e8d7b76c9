import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { timeInName } from "../files.ts";

/** What a data folder holds, besides its database, that cannot be rebuilt. */
export const COMPANIONS = {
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
export function pruneBackups(folder: string, series: Series, keep: number): string[] {
  const pattern = new RegExp(`^${series}-\\d{8}T\\d{6}\\.\\d{3}Z\\.tar\\.gz$`);
  const names = readdirSync(folder).filter((name) => pattern.test(name));
  const old = names
    .sort()
    .slice(0, -keep)
    .map((name) => join(folder, name));
  for (const file of old) rmSync(file);
  return old;
}

const stampIn = (dataFolder: string) => join(dataFolder, "last-backup");

export const noteBackup = (dataFolder: string, file: string) =>
  writeFileSync(stampIn(dataFolder), `${file}\n`);

export const lastBackupAt = (dataFolder: string): number | undefined =>
  statSync(stampIn(dataFolder), { throwIfNoEntry: false })?.mtimeMs;
