import { confirmClock } from "#catalog/store";
import { DAY } from "#catalog/util/time.ts";

/** Moves the clock to `time` and a month on, after which retention believes `time` with no job log to show it. */
export function liveThrough(catalog, time) {
  for (const now of [time, time + 30 * DAY]) {
    catalog.now = () => now;
    confirmClock(catalog);
  }
}
