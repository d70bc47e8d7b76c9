// A backup is a plain .tar.gz, whose checksum covers every byte in it.
import {
  createReadStream,
  createWriteStream,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  renameSync,
} from "node:fs";
import { join } from "node:path";
import { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { constants, createGunzip, createGzip } from "node:zlib";
import { create, extract, type ReadEntry } from "tar";
import { DATABASE_FILE, databaseIn, hasCatalog, JOURNAL_FILES } from "../connection.ts";
import { renameDurably, timeInName } from "../files.ts";
import { EXTRA_FILES } from "./names.ts";

/**
 * Moves an unpacked backup into a data folder that nobody has open, and the old contents into the returned folder. The
 * data folder always holds a database meanwhile, or it would look like a new catalog.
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

export const MANIFEST = "helios-backup.json";

export interface BackupManifest {
  release: string;
  madeAt: number;
}

const CHUNK_BYTES = 1024 * 1024;

export async function pack(folder: string, names: string[], archive: string): Promise<void> {
  await pipeline(
    create({ cwd: folder, portable: true, strict: true, maxReadSize: CHUNK_BYTES }, names),
    createGzip({ level: constants.Z_BEST_SPEED, chunkSize: CHUNK_BYTES }),
    createWriteStream(archive, { mode: 0o600 }),
  );
  await readToEnd(archive, new Writable({ write: (_chunk, _encoding, next) => next() }));
}

/** Unpacks nothing but the files and folders that a backup holds. */
export async function unpack(archive: string, folder: string): Promise<BackupManifest> {
  const expected = [MANIFEST, DATABASE_FILE, ...Object.values(EXTRA_FILES)];
  const isExpected = ({ path, type }: ReadEntry) =>
    (type === "File" || type === "Directory") && expected.includes(path.split("/")[0] ?? "");
  const filter = (_: string, entry: unknown) => isExpected(entry as ReadEntry);
  await readToEnd(archive, extract({ cwd: folder, strict: true, preserveOwner: false, filter })).catch(
    (cause) => {
      if (!/^(Z|TAR)_/.test(cause.code)) throw cause;
      throw new Error(`It is damaged, cut short, or no backup of Helios (${cause.message}).`, { cause });
    },
  );
  if (!existsSync(join(folder, MANIFEST)) || !hasCatalog(folder))
    throw new Error("It is no backup of Helios.");
  return JSON.parse(readFileSync(join(folder, MANIFEST), "utf8"));
}

const readToEnd = (archive: string, reader: NodeJS.WritableStream) =>
  pipeline(
    createReadStream(archive, { highWaterMark: CHUNK_BYTES }),
    createGunzip({ chunkSize: CHUNK_BYTES }),
    reader,
  );
