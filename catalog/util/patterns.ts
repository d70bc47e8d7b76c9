import picomatch from "picomatch";

/** Matches names against shell-style patterns from the configuration, such as `tmp_*`. */
export function matchesAny(patterns: string[], { ignoreCase = false } = {}): (name: string) => boolean {
  return picomatch(patterns, { dot: true, bash: true, nocase: ignoreCase, nonegate: true });
}
