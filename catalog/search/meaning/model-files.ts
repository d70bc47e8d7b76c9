import { hash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { guardedFetch } from "#catalog/util/http-client.ts";

const MODEL = "Xenova/all-MiniLM-L6-v2";
const REVISION = "751bff37182d3f1213fa05d7196b954e230abad9";

export const TOKENIZER_FILE = "tokenizer.json";
export const WEIGHTS_FILE = "onnx/model_quantized.onnx";

const SHA256 = {
  [TOKENIZER_FILE]: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
  [WEIGHTS_FILE]: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
};

const DOWNLOAD_PATIENCE_MS = 300_000;

export const cacheFolder = (): string =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "helios", "models", MODEL);

export const missingFiles = (folder: string): string[] =>
  Object.keys(SHA256).filter((file) => !existsSync(join(folder, file)));

/** The request says nothing about the catalog. A file appears only once it is whole and checked. */
export async function downloadModel(folder: string, signal?: AbortSignal): Promise<void> {
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
  const { host } = new URL(hub);
  const patience = AbortSignal.any([AbortSignal.timeout(DOWNLOAD_PATIENCE_MS), ...(signal ? [signal] : [])]);
  for (const [file, sha256] of Object.entries(SHA256)) {
    const path = join(folder, file);
    if (existsSync(path)) continue;
    const response = await guardedFetch(`${hub}/${MODEL}/resolve/${REVISION}/${file}`, {
      signal: patience,
    }).catch((cause) => {
      throw new Error(`${host} could not be reached.`, { cause });
    });
    if (!response.ok) throw new Error(`${host} answered ${response.status} for ${file}.`);
    const bytes = Buffer.from(await response.arrayBuffer());
    if (hash("sha256", bytes) !== sha256) throw new Error(`${host} sent a damaged ${file}.`);
    const partial = `${path}.${randomUUID()}`;
    await mkdir(dirname(path), { recursive: true });
    await writeFile(partial, bytes);
    await rename(partial, path);
  }
}
