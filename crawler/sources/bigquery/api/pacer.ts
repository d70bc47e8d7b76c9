import { setTimeout as sleep } from "node:timers/promises";

/** Requests do not arrive as evenly as they leave, so the pace stays just under the limit. */
const SHARE_OF_LIMIT = 0.98;
/** A second, and a little for the way there. */
const WINDOW_MS = 1_012;
const TURNS_LOST_PER_REFUSAL = 5;

/** Spaces out the requests for one API method. */
export class Pacer {
  private readonly interval: number;
  private nextTurn = 0;
  private readonly departures: number[] = [];

  constructor(private readonly requestsPerSecond: number) {
    this.interval = 1000 / (requestsPerSecond * SHARE_OF_LIMIT);
  }

  async waitForTurn(signal: AbortSignal): Promise<void> {
    const now = performance.now();
    const turn = Math.max(now, this.nextTurn);
    this.nextTurn = turn + this.interval;
    if (turn > now) await sleep(turn - now, undefined, { signal });

    // Timers that were held up fire together, which would put too many requests into one second.
    const woken = performance.now();
    const [oldest] = this.departures.splice(
      0,
      this.departures.length + 1 - Math.floor(this.requestsPerSecond),
    );
    const departure = oldest === undefined ? woken : Math.max(woken, oldest + WINDOW_MS);
    this.departures.push(departure);
    if (departure > woken) await sleep(departure - woken, undefined, { signal });
  }

  /** Leaves room for other programs that use the same account's limit. */
  slowDown(): void {
    this.nextTurn += TURNS_LOST_PER_REFUSAL * this.interval;
  }
}
