import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { parse } from "yaml";
import { openCatalog } from "#catalog/background";
import { type ReplacedState, readReplacedState, rewind } from "#catalog/recovery";
import { closeCatalog } from "#catalog/store";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { formatInstant } from "#catalog/util/format.ts";
import { type BackupManifest, swapIn, unpack } from "#db/backup/archive.ts";
import { databaseIn, withConnection } from "#db/connection.ts";
import { lockFolderExclusive, type Release, tryLock } from "#db/lock.ts";
import { readUpgraded } from "#db/upgrade.ts";
import { checkIntegrity, needsMigration } from "#db/version.ts";
import { applyRules } from "../apply-rules.ts";
import { defaultConfig, loadConfig } from "../config.ts";
import type { GlobalOptions } from "../options.ts";
import { printResult } from "../output.ts";
import { requireSafeStorage } from "../storage.ts";
import { demoFolderIn, generatedConfigIn, ownConfigFile } from "../workspace.ts";

interface Options extends GlobalOptions {
  check?: boolean;
  exact?: boolean;
}

const describe = ({ madeAt, release }: BackupManifest) =>
  `the backup of ${formatInstant(madeAt)}, by Helios ${release}`;

export async function restore(file: string, options: Options): Promise<void> {
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found) throw new HeliosError("not-found", `There is no file ${file}.`);
  if (found.isDirectory()) throw new HeliosError("invalid", `${file} is a folder. Name one backup in it.`);
  if (options.check) return check(file, options);

  const data = resolve(options.data);
  requireSafeStorage(data);
  mkdirSync(data, { recursive: true, mode: 0o700 });
  const endTurn = tryLock(data, "restore");
  if (!endTurn) throw new HeliosError("conflict", `Another restore into ${data} is running.`);
  // On the data's own disk, so that it can be moved into place.
  const unpacked = join(data, "restore.part");
  try {
    // Unpacking may take minutes, so a refusal should come before it.
    (await requireAlone(data))();
    rmSync(unpacked, { recursive: true, force: true });
    mkdirSync(unpacked, { mode: 0o700 });
    const manifest = await unpackAndCheck(file, unpacked);
    const result = {
      file: resolve(file),
      ...manifest,
      ...(await replace(data, unpacked, manifest, options)),
    };
    printResult(options, result, ({ dataFolder, replaced, notes }) => [
      `Restored ${describe(manifest)}, into ${dataFolder}.`,
      ...notes.map((note) => `  ${note}`),
      ...(replaced ? [`What it replaced is in ${replaced}. Delete that once you are sure.`] : []),
    ]);
  } finally {
    rmSync(unpacked, { recursive: true, force: true });
    endTurn();
  }
}

async function check(file: string, options: Options): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "helios-check-"));
  const manifest = await unpackAndCheck(file, folder).finally(() => rmSync(folder, { recursive: true }));
  printResult(options, { file: resolve(file), ...manifest }, () => [
    `${file} is ${describe(manifest)}. It is whole and can be restored.`,
  ]);
}

async function unpackAndCheck(file: string, folder: string): Promise<BackupManifest> {
  try {
    const manifest = await unpack(file, folder);
    await withConnection(databaseIn(folder), (db) => {
      needsMigration(db);
      checkIntegrity(db);
    });
    return manifest;
  } catch (cause) {
    throw new HeliosError("invalid", `Cannot restore ${file}, so nothing was changed. ${messageOf(cause)}`, {
      cause,
    });
  }
}

async function replace(data: string, unpacked: string, { madeAt }: BackupManifest, options: Options) {
  const dataFolder = destinationOf(unpacked, data);
  mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
  const release = await requireAlone(dataFolder);
  try {
    const configFile = [ownConfigFile(options), generatedConfigIn(unpacked)].find(
      (file) => file && existsSync(file),
    );
    const later = await replacedStateIn(dataFolder, unpacked);
    const config = configFile ? loadConfig(configFile) : defaultConfig();
    const catalog = await openCatalog(unpacked, config);
    const opening = {
      configFile: ownConfigFile(options),
      dataFolder,
      need: "nothing",
      adopt: options.adopt,
    } as const;
    const notes = await applyRules(catalog, config, opening)
      .then(() => rewind(catalog, { madeAt, later, exact: options.exact ?? false }))
      .finally(() => closeCatalog(catalog));
    return { dataFolder, replaced: swapIn(unpacked, dataFolder), notes };
  } finally {
    release();
  }
}

/** The database may be absent, damaged or of a newer release, which is often the reason for the restore. */
const replacedStateIn = (dataFolder: string, scratch: string): Promise<ReplacedState | undefined> =>
  readUpgraded(dataFolder, join(scratch, "later.db"), readReplacedState).catch(() => undefined);

/** A backup of the demo never replaces real data, nor the other way round. */
function destinationOf(unpacked: string, data: string): string {
  if (isDemo(unpacked)) return isDemo(data) ? data : demoFolderIn(data);
  if (isDemo(data)) throw new HeliosError("conflict", `${data} is the demo's folder. Choose another --data.`);
  return data;
}

function isDemo(folder: string): boolean {
  const file = generatedConfigIn(folder);
  return existsSync(file) && parse(readFileSync(file, "utf8"))?.demo === true;
}

async function requireAlone(dataFolder: string): Promise<Release> {
  const release = await lockFolderExclusive(dataFolder);
  if (release) return release;
  throw new HeliosError(
    "conflict",
    `A portal, a crawl or another command is running on ${dataFolder}. Stop it, and then restore.`,
  );
}

export function register(program: Command): void {
  program
    .command("restore")
    .description("put a backup in place of the data, which is kept beside it")
    .argument("<file>")
    .option("--check", "only check that the backup can be restored")
    .option("--exact", "take tokens, access, waiting messages and planned drops just as the backup has them")
    .action((file: string, _, command: Command) => restore(file, command.optsWithGlobals()));
}
