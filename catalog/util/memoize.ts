const MAX_CHARACTERS = 1_500_000;
const CHARACTERS_PER_ENTRY = 40;

/**
 * Caches a pure function of text, because a warehouse repeats the same words, column names and descriptions endlessly.
 * The cache is emptied when full, since tracking the order of use costs more than it saves.
 */
export function memoize<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  let size = 0;
  return (text) => {
    let value = known.get(text);
    if (value !== undefined) return value;
    size += text.length + CHARACTERS_PER_ENTRY;
    if (size > MAX_CHARACTERS) {
      known.clear();
      size = text.length;
    }
    value = compute(text);
    known.set(text, value);
    return value;
  };
}
