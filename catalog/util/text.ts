// Text from outside may hold terminal control characters, and lone surrogates. JSON can encode a lone surrogate
// (`"\ud83d"`), but UTF-8 and so SQLite cannot, and `encodeURIComponent` throws on one.

/** Any but a tab or the end of a line. A carriage return by itself lets text overwrite its own line. */
export const CONTROL_CHARACTER = /[^\P{Cc}\t\n\r]|\r(?!\n)/u;

/** `001b` */
export const hexOf = (char: string): string => char.charCodeAt(0).toString(16).padStart(4, "0");

/** JSON with the same meaning and no control character: `JSON.stringify` leaves those above ASCII's 31 as they are. */
export const printableJson = (json: string): string =>
  json.replace(/[\x7f-\x9f]/g, (char) => `\\u${hexOf(char)}`);

const isContainer = (value: unknown): value is Record<string, unknown> =>
  Array.isArray(value) || (Boolean(value) && Object.getPrototypeOf(value) === Object.prototype);

/** The path to the first string or key that holds a lone surrogate. */
export function illFormedPath(value: unknown): PropertyKey[] | undefined {
  if (typeof value === "string") return value.isWellFormed() ? undefined : [];
  if (!isContainer(value)) return undefined;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const rest = illFormedPath(key) ?? illFormedPath(value[key]);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

/** Replaces each lone surrogate with U+FFFD, at any depth. Returns the same value if there is none. */
export function wellFormed<T>(value: T): T {
  if (!illFormedPath(value)) return value;
  if (typeof value === "string") return value.toWellFormed() as T;
  if (Array.isArray(value)) return value.map(wellFormed) as T;
  return Object.fromEntries(Object.entries(value as object).map(wellFormed)) as T;
}
