import { createHash } from "node:crypto";
import { existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { cp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { version } from "../../package.json";
import { DATABASE_FILE, databaseIn, withConnection } from "../connection.ts";
import { renameDurably } from "../files.ts";
import { checkIntegrity, explainDamage } from "../version.ts";
import { type BackupManifest, MANIFEST, pack } from "./archive.ts";
import { EXTRA_FILES } from "./names.ts";

/**
 * Writes the data folder as it is at one moment, whoever writes to it meanwhile. `file` appears only once it
 * is whole and checked. Only one backup of a folder may run at a time.
 */
export async function writeBackup(dataFolder: string, file: string): Promise<BackupManifest> {
  // Beside the backup, so that one to another disk needs no room on the portal's.
  const workFolder = join(dirname(file), workFolderName(dataFolder));
  rmSync(workFolder, { recursive: true, force: true });
  mkdirSync(workFolder, { recursive: true, mode: 0o700 });
  try {
    const manifest = { release: version, madeAt: Date.now() };
    writeFileSync(join(workFolder, MANIFEST), JSON.stringify(manifest));
    await copyDatabase(dataFolder, databaseIn(workFolder));
    const companions = await copyExtraFiles(dataFolder, workFolder);
    const draft = join(workFolder, "archive.part");
    await pack(workFolder, [MANIFEST, DATABASE_FILE, ...companions], draft);
    renameDurably(draft, file);
    return manifest;
  } finally {
    rmSync(workFolder, { recursive: true, force: true });
  }
}

/** Always the same for one data folder, so that the next backup clears away what a killed one left. */
const workFolderName = (dataFolder: string) =>
  `.helios-${createHash("sha256").update(realpathSync(dataFolder)).digest("hex").slice(0, 12)}.part`;

async function copyDatabase(dataFolder: string, copy: string): Promise<void> {
  writeFileSync(copy, "", { mode: 0o600 });
  // One read transaction, which holds up no writer. It also leaves out the pages of deleted rows.
  await withConnection(databaseIn(dataFolder), (db) => db.$prepare("vacuum into ?").run(copy)).catch(
    (error) => Promise.reject(explainDamage(error)),
  );
  await withConnection(copy, checkIntegrity);
}

/** Copies, because an upload may replace a file between the moments when tar measures and reads it. */
async function copyExtraFiles(dataFolder: string, workFolder: string): Promise<string[]> {
  const names = Object.values(EXTRA_FILES).filter((name) => existsSync(join(dataFolder, name)));
  const isFinished = (path: string) => !/[\da-f-]{36}\.part$/.test(path);
  for (const name of names)
    await cp(join(dataFolder, name), join(workFolder, name), {
      recursive: true,
      dereference: true,
      filter: isFinished,
    });
  return names;
}
