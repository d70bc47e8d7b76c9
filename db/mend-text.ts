// SQL functions with which a migration replaces the halves of characters that 0.1.0 stored. Each gives null for
// text that holds none.
import type { Database } from "./connection.ts";

const REPLACEMENT = "\ufffd";

/** Takes a blob, since the driver would read each of a half's three bytes as a fault of its own. */
function mended(bytes: Buffer | null): string | null {
  if (!bytes?.includes(0xed)) return null;
  const before = bytes.toString("latin1");
  const after = before.replace(/\xed[\xa0-\xbf][\x80-\xbf]/g, Buffer.from(REPLACEMENT).toString("latin1"));
  return after === before ? null : Buffer.from(after, "latin1").toString();
}

/** `JSON.stringify` escapes a surrogate only where it stands alone. */
function mendedJson(json: string): string | null {
  const after = json.replace(/\\\\|(\\ud[89a-f][\da-f]{2})/g, (found, half) => (half ? REPLACEMENT : found));
  return after === json ? null : after;
}

export function addMendingFunctions({ $client: connection }: Database): void {
  connection.function("mended", { deterministic: true }, mended);
  connection.function("mended_json", { deterministic: true }, mendedJson);
}
