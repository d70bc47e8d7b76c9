import { createHash } from "node:crypto";

/** Forty hex digits that depend on the parts alone, for ids that never change. */
export const stableId = (...parts: (string | number)[]): string =>
  createHash("sha1").update(parts.join("/")).digest("hex");

/** A seeded generator. Each day and subject has its own, so that no day depends on another. */
export class Random {
  #state: number;

  constructor(...seed: (string | number)[]) {
    this.#state = Number.parseInt(stableId(...seed).slice(0, 8), 16) || 1;
  }

  /** From 0 up to 1, by Marsaglia's xorshift. */
  fraction(): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) / 2 ** 32;
  }

  /** A whole number from `low` up to, but not including, `high`. */
  between(low: number, high: number): number {
    return Math.floor(low + this.fraction() * (high - low));
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<T>(choices: readonly T[]): T {
    return cycle(choices, this.between(0, choices.length));
  }

  hex(length: number): string {
    let digits = "";
    while (digits.length < length)
      digits += this.between(0, 2 ** 24)
        .toString(16)
        .padStart(6, "0");
    return digits.slice(0, length);
  }

  uuid(): string {
    return `${this.hex(8)}-${this.hex(4)}-4${this.hex(3)}-a${this.hex(3)}-${this.hex(12)}`;
  }
}

/** The choice at `index`, starting again after the last. */
export function cycle<T>(choices: readonly T[], index: number): T {
  const choice = choices[index % choices.length];
  if (choice === undefined) throw new Error("The demo has nothing to choose from.");
  return choice;
}
