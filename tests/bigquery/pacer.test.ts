import { expect, onTestFinished, test, vi } from "vitest";
import { Pacer } from "#crawler/sources/bigquery/api/api.ts";

const stall = vi.hoisted(() => ({ until: 0 }));

// Timers that come due while the process is busy all fire when it is free again.
vi.mock("node:timers/promises", () => ({
  setTimeout: (ms) =>
    new Promise((resolve) => setTimeout(resolve, Math.max(Math.ceil(ms), stall.until - performance.now()))),
}));

test.each([0, 2_500])("no second holds more requests than the limit, after a stall of %i ms", async (ms) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  stall.until = performance.now() + ms;
  const pacer = new Pacer(10);
  const { signal } = new AbortController();
  const departures = Promise.all(
    Array.from({ length: 50 }, () => pacer.waitForTurn(signal).then(() => performance.now())),
  );
  await vi.runAllTimersAsync();
  const times = await departures;
  const inSecondFrom = (start) => times.filter((time) => time >= start && time < start + 1_000).length;
  expect(Math.max(...times.map(inSecondFrom))).toBe(10);
});
