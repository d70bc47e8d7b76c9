// A backup is a plain .tar.gz, whose checksum covers every byte in it.
import { createReadStream, createWriteStream, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { constants, createGunzip, createGzip } from "node:zlib";
import { create, extract, type ReadEntry } from "tar";
import { DATABASE_FILE, hasCatalog } from "../connection.ts";
import { EXTRA_FILES } from "./names.ts";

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
