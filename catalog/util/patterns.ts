import picomatch from "picomatch";

/** Matches names against shell-style patterns from the configuration, such as `tmp_*`. */
export function matchesAny(patterns: string[], { ignoreCase = false } = {}): (name: string) => boolean {
  const options = { dot: true, bash: true, nocase: ignoreCase, nonegate: true };
  // Its own matcher builds several objects for each name and pattern.
  const expressions = patterns.map((pattern) => picomatch.makeRe(pattern, options));
  return (name) => name !== "" && (patterns.includes(name) || expressions.some((it) => it.test(name)));
}
