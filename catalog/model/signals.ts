// Shared with the browser, so it imports nothing.

export const SIGNALS = [
  "crawls",
  "freshness",
  "volume",
  "tests",
  "runs",
  "drift",
  "upstream",
  "spend",
] as const;
export type Signal = (typeof SIGNALS)[number];

export const SIGNAL_TITLES: Record<Signal, string> = {
  crawls: "Crawls",
  freshness: "Freshness",
  volume: "Row counts",
  tests: "Tests",
  runs: "Pipeline runs",
  drift: "Drift",
  upstream: "Upstream",
  spend: "Spend",
};

export type Severity = "amber" | "red";

/** `none` means that there is nothing to judge by. */
export type Light = Severity | "green" | "none";

export function worstOf(lights: Light[]): Light {
  return (["red", "amber", "green"] as const).find((light) => lights.includes(light)) ?? "none";
}
