import { setTimeout as sleep } from "node:timers/promises";
import { spawnHelios } from "#tests/support/helios.ts";

export async function medianMs(runs, work, { clock = () => performance.now(), before = () => {} } = {}) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    await before();
    const start = clock();
    await work();
    times.push(clock() - start);
  }
  return Number(times.sort((a, b) => a - b)[Math.floor(runs / 2)].toFixed(1));
}

/** Runs a command and drops its output, since an export of the largest catalog is longer than any string. */
export function runUnread(args, options) {
  const { child, done } = spawnHelios(args, options);
  child.stdout.removeAllListeners("data").resume();
  return done;
}

/** The times of one request after another, for as long as `running` is pending. */
export async function timesDuring(running, request, pauseMs = 50) {
  const times = [];
  const ended = running.then(() => true);
  do times.push(await medianMs(1, request));
  while (!(await Promise.race([ended, sleep(pauseMs)])));
  return times;
}
