// `helios export` lists its files with their checksums, so that a copy shows when it is cut, emptied or mixed up.
import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { z } from "zod";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { readJsonFile } from "#catalog/util/json-file.ts";
import { parseInput } from "#catalog/util/validation.ts";

export const MANIFEST_FILE = "manifest.json";

/** Names and checksums are those of the unpacked files, so that they hold for a gunzipped copy too. */
const manifestFormat = z.object({ sha256: z.record(z.string(), z.string()) });

const ADVICE = `Copy or export it again. If you changed the export on purpose, remove ${MANIFEST_FILE}.`;

export function openUnpacked(path: string): Readable {
  const file = createReadStream(path);
  // Whoever iterates the last stream of a pipeline gets its errors.
  return path.endsWith(".gz") ? pipeline(file, createGunzip({ chunkSize: 65_536 }), () => {}) : file;
}

async function checksumOf(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of openUnpacked(path)) hash.update(chunk);
  return hash.digest("hex");
}

/** Lists every file of the folder. */
export async function writeManifest(folder: string): Promise<void> {
  const sha256: Record<string, string> = {};
  for (const name of (await readdir(folder)).sort())
    sha256[name.replace(/\.gz$/, "")] = await checksumOf(join(folder, name));
  await writeFile(join(folder, MANIFEST_FILE), `${JSON.stringify({ sha256 }, null, 2)}\n`, { flush: true });
}

/** Undefined for a file that no manifest lists, as in an export that another tool wrote. */
export async function listedChecksum(folder: string, name: string): Promise<string | undefined> {
  const path = join(folder, MANIFEST_FILE);
  if (!existsSync(path)) return undefined;
  try {
    return parseInput(manifestFormat, await readJsonFile(path)).sha256[name];
  } catch (error) {
    throw new HeliosError("invalid", `It cannot be checked against ${path}: ${messageOf(error)}`);
  }
}

export const NOT_AS_EXPORTED = `The file is cut short, or is not the one that ${MANIFEST_FILE} lists. ${ADVICE}`;

/** Undefined if the export has no such file. Throws a `HeliosError` for one that is not as it was exported. */
export async function readExportedJson(folder: string, name: string): Promise<unknown> {
  const path = join(folder, name);
  const listed = await listedChecksum(folder, name);
  if (!existsSync(path)) {
    if (listed)
      throw new HeliosError("not-found", `The file is gone, but ${MANIFEST_FILE} lists it. ${ADVICE}`);
    return undefined;
  }
  if (listed && listed !== (await checksumOf(path))) throw new HeliosError("invalid", NOT_AS_EXPORTED);
  return readJsonFile(path);
}
