// Where artifacts come from. Each reader gives undefined for a file that is not there.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { type CallOptions, call, MAX_JSON_BYTES, shownUrl, tooLarge, urlBelow } from "../shared/http.ts";
import { ARTIFACT_NAMES, type ArtifactName, type Artifacts, parseArtifact } from "./artifacts.ts";

type ReadFile = (name: ArtifactName) => Promise<{ subject: string; bytes: Buffer } | undefined>;

export const inFolder =
  (folder: string): ReadFile =>
  async (name) => {
    const [path, rival] = [name, `${name}.gz`].map((file) => join(folder, file)).filter(existsSync);
    if (!path) return undefined;
    if (rival) {
      throw new HeliosError(
        "invalid",
        `${path} exists both plain and gzipped. Remove the one that is out of date.`,
      );
    }
    if ((await stat(path)).size > MAX_JSON_BYTES) throw tooLarge(path);
    const bytes = await readFile(path).catch((cause) => {
      throw new HeliosError("unavailable", `Cannot read ${path}: ${messageOf(cause)}`, { cause });
    });
    return { subject: path, bytes };
  };

// Object stores answer 403 for an absent file to those who may not list the bucket.
const ABSENT = [403, 404];

export const atUrl =
  (address: string, token: string | undefined, calling: CallOptions): ReadFile =>
  async (name) => {
    const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
    for (const file of [name, `${name}.gz`]) {
      const url = urlBelow(address, file);
      const { status, bytes } = await call(url, { headers }, calling);
      if (status === 200) return { subject: shownUrl(url), bytes };
      if (!ABSENT.includes(status))
        throw new HeliosError("unavailable", `${shownUrl(url)} answered ${status}.`);
    }
    return undefined;
  };

/** One bad file fails them all, before anything is stored. */
export async function readArtifacts(read: ReadFile): Promise<Artifacts> {
  const artifacts: Artifacts = {};
  for (const name of ARTIFACT_NAMES) {
    const file = await read(name);
    if (file) artifacts[name] = parseArtifact(name, file.subject, file.bytes);
  }
  return artifacts;
}

export async function keepUpload(file: string, bytes: Buffer, folder: string): Promise<void> {
  const name = ARTIFACT_NAMES.find((known) => file === known || file === `${known}.gz`);
  if (!name) throw new HeliosError("invalid", `The file must be one of ${ARTIFACT_NAMES.join(", ")}.`);
  parseArtifact(name, file, bytes);
  const draft = join(folder, `${randomUUID()}.part`);
  try {
    await mkdir(folder, { recursive: true });
    await writeFile(draft, bytes, { flush: true });
    await rename(draft, join(folder, name));
  } catch (cause) {
    await rm(draft, { force: true });
    throw new HeliosError("unavailable", `${file} could not be stored: ${messageOf(cause)}`, { cause });
  }
}
