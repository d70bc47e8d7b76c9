import { createHash } from "node:crypto";
import { existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { cp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { version } from "../../package.json";
import { DATABASE_FILE, databaseIn, withConnection } from "../connection.ts";
import { publish } from "../files.ts";
import { explainDamage, requireSound } from "../version.ts";
import { MANIFEST, type Manifest, pack } from "./archive.ts";
import { COMPANIONS } from "./names.ts";

/**
 * Writes the data folder as it is at one moment, whoever writes to it meanwhile. `file` appears only once it
 * is whole and checked. Only one backup of a folder may run at a time.
 */
export async function writeBackup(dataFolder: string, file: string): Promise<Manifest> {
  // Beside the backup, so that one to another disk needs no room on the portal's.
  const workshop = join(dirname(file), workshopName(dataFolder));
  rmSync(workshop, { recursive: true, force: true });
  mkdirSync(workshop, { recursive: true, mode: 0o700 });
  try {
    const manifest = { release: version, madeAt: Date.now() };
    writeFileSync(join(workshop, MANIFEST), JSON.stringify(manifest));
    await copyDatabase(dataFolder, databaseIn(workshop));
    const companions = await copyCompanions(dataFolder, workshop);
    const draft = join(workshop, "archive.part");
    await pack(workshop, [MANIFEST, DATABASE_FILE, ...companions], draft);
    publish(draft, file);
    return manifest;
  } finally {
    rmSync(workshop, { recursive: true, force: true });
  }
}

/** Always the same for one data folder, so that the next backup clears away what a killed one left. */
const workshopName = (dataFolder: string) =>
  `.helios-${createHash("sha256").update(realpathSync(dataFolder)).digest("hex").slice(0, 12)}.part`;

async function copyDatabase(dataFolder: string, copy: string): Promise<void> {
  writeFileSync(copy, "", { mode: 0o600 });
  // One read transaction, which holds up no writer. It also leaves out the pages of deleted rows.
  await withConnection(databaseIn(dataFolder), (db) => db.$prepare("vacuum into ?").run(copy)).catch(
    (error) => Promise.reject(explainDamage(error)),
  );
  await withConnection(copy, requireSound);
}

/** Copies, because an upload may replace a file between the moments when tar measures and reads it. */
async function copyCompanions(dataFolder: string, workshop: string): Promise<string[]> {
  const names = Object.values(COMPANIONS).filter((name) => existsSync(join(dataFolder, name)));
  const isFinished = (path: string) => !/[\da-f-]{36}\.part$/.test(path);
  for (const name of names)
    await cp(join(dataFolder, name), join(workshop, name), {
      recursive: true,
      dereference: true,
      filter: isFinished,
    });
  return names;
}
