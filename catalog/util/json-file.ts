import { readFile, stat } from "node:fs/promises";
import { HeliosError } from "./errors.ts";
import { formatBytes } from "./format.ts";
import { requireModestJson } from "./json-limits.ts";

const MOST_BYTES = 64 * 1024 * 1024;

export async function readJsonFile(file: string): Promise<unknown> {
  if ((await stat(file)).size > MOST_BYTES) {
    throw new HeliosError("too-large", `It is larger than ${formatBytes(MOST_BYTES)}.`);
  }
  const bytes = await readFile(file);
  requireModestJson("It", bytes, MOST_BYTES);
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    // The parser's own message quotes the text, which may be a secret or a sample value.
    throw new HeliosError("invalid", "It is not JSON, or it was cut short.");
  }
}
