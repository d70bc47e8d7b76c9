import { existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Command } from "commander";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { formatBytes } from "#catalog/util/format.ts";
import { backupsIn, madeOf, newBackupIn, noteBackup, pruneBackups } from "#db/backup/names.ts";
import { writeBackup } from "#db/backup/write.ts";
import { databaseIn, withConnection } from "#db/connection.ts";
import { acquireLock, lockFolderShared } from "#db/lock.ts";
import { needsMigration } from "#db/version.ts";
import { type GlobalOptions, wholeNumber } from "../options.ts";
import { printResult } from "../output.ts";
import { findWorkspace, requireCatalog } from "../workspace.ts";

interface Options extends GlobalOptions {
  keep?: number;
}

/** It reads no configuration and upgrades nothing, so it works whatever state those are in. */
async function backUp(path: string | undefined, options: Options): Promise<void> {
  const { dataFolder } = findWorkspace(options);
  const { keep } = options;
  if (keep === 0) throw new HeliosError("configuration", "--keep must be at least 1.");
  requireCatalog(dataFolder);

  const endTurn = await acquireLock(dataFolder, "backup", {
    onWait: () => console.error("Waiting for another backup to end…"),
  });
  const release = await lockFolderShared(dataFolder);
  try {
    const file = chooseFile(path ?? `${backupsIn(dataFolder)}/`, keep);
    const manifest = await checkAndWrite(dataFolder, file).catch((cause) => {
      throw new HeliosError("unavailable", `Cannot back up ${dataFolder}: ${messageOf(cause)}`, { cause });
    });
    const bytes = statSync(file).size;
    noteBackup(dataFolder, file);
    const removed = keep ? pruneBackups(dirname(file), "helios", keep, madeOf(dataFolder)) : [];
    printResult(options, { file, bytes, ...manifest, removed }, () => [
      `Backed up ${dataFolder} to ${file} (${formatBytes(bytes)}, checked).`,
      ...removed.map((old) => `Removed ${old}.`),
    ]);
  } finally {
    release();
    endTurn();
  }
}

async function checkAndWrite(dataFolder: string, file: string) {
  // A newer release may keep files that this one would leave out.
  await withConnection(databaseIn(dataFolder), needsMigration);
  return writeBackup(dataFolder, file);
}

function chooseFile(path: string, keep: number | undefined): string {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? /[/\\]$/.test(path);
  if (isFolder) return newBackupIn(resolve(path), "helios");
  if (existsSync(path))
    throw new HeliosError("conflict", `${path} exists already. Name a new file, or a folder.`);
  if (keep) throw new HeliosError("configuration", `--keep needs a folder. To make one, write ${path}/`);
  return resolve(path);
}

export function register(program: Command): void {
  program
    .command("backup")
    .description("write a checked backup of the data folder, even while the portal runs")
    .argument("[path]", 'a new file, or a folder to put one in (default: "backups" in the data folder)')
    .option("--keep <n>", "then remove all but the newest n backups from that folder", wholeNumber)
    .action((path: string | undefined, _, command: Command) => backUp(path, command.optsWithGlobals()));
}
