import { HeliosError } from "./errors.ts";
import { formatNumber } from "./format.ts";

/** A column that is nested 50 deep takes about 100. */
const DEEPEST_JSON = 200;

/** Real metadata takes more. A parsed value takes up to 60 bytes of memory, however short its text. */
const BYTES_PER_VALUE = 16;

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

/**
 * Refuses, before parsing, JSON that would take far more memory or stack than its size suggests. `maxBytes` is the size
 * limit for such input, and `subject` names it in a message.
 */
export function checkJsonLimits(subject: string, bytes: Uint8Array, maxBytes: number): void {
  const mostValues = maxBytes / BYTES_PER_VALUE;
  const refusal = (excess: string) => new HeliosError("too-large", `${subject} ${excess}.`);
  let depth = 0;
  let values = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) at = endOfString(bytes, at);
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
    else if (byte === COMMA || byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (byte !== COMMA && ++depth > DEEPEST_JSON)
        throw refusal(`is nested over ${DEEPEST_JSON} levels deep`);
      if (++values > mostValues) throw refusal(`holds over ${formatNumber(mostValues)} values`);
    }
  }
}

function endOfString(bytes: Uint8Array, start: number): number {
  let at = start + 1;
  while (at < bytes.length && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
  return at;
}
