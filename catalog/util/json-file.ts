import { readFile, stat } from "node:fs/promises";
import { HeliosError } from "./errors.ts";
import { formatBytes } from "./format.ts";
import { checkJsonLimits } from "./json-limits.ts";

const MAX_BYTES = 64 * 1024 * 1024;

export async function readJsonFile(file: string): Promise<unknown> {
  if ((await stat(file)).size > MAX_BYTES) {
    throw new HeliosError("too-large", `It is larger than ${formatBytes(MAX_BYTES)}.`);
  }
  const bytes = await readFile(file);
  checkJsonLimits("It", bytes, MAX_BYTES);
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    // The parser's own message quotes the text, which may be a secret or a sample value.
    throw new HeliosError("invalid", "It is not JSON, or it was cut short.");
  }
}
