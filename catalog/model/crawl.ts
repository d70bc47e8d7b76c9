export interface Problem {
  /** What could not be read, such as a dataset's name or a file and line. */
  subject: string;
  /** The cause, and what to do about it. */
  message: string;
  /** A notice leaves the result whole, like a slower fallback. Anything else makes the crawl partial. */
  notice?: boolean;
}

/** Counters that a source adds to as it works. They are stored with the run. */
export interface Meter {
  apiCalls: number;
  retries: number;
  bytesBilled: number;
}

export const newMeter = (): Meter => ({ apiCalls: 0, retries: 0, bytesBilled: 0 });
