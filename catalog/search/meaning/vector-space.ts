import { DIMENSIONS, SCALE } from "./protocol.ts";

const SIGN_WORDS = DIMENSIONS / 32;

/** The signs of two vectors tell their likeness only roughly, so this many times as many are compared in full. */
const OVERSAMPLING = 5;

/** Vectors by key, and those that lie closest to another. */
export class VectorSpace<Key> {
  private readonly positions = new Map<Key, number>();
  private readonly keys: Key[] = [];
  private readonly vectors: Int8Array[] = [];
  private signs = new Int32Array(SIGN_WORDS);

  get size(): number {
    return this.keys.length;
  }

  get(key: Key): Int8Array | undefined {
    return this.vectors[this.positions.get(key) ?? -1];
  }

  set(key: Key, bytes: Buffer): void {
    const vector = new Int8Array(bytes.buffer, bytes.byteOffset, DIMENSIONS);
    const at = this.positions.get(key) ?? this.keys.push(key) - 1;
    this.positions.set(key, at);
    this.vectors[at] = vector;
    if (at * SIGN_WORDS === this.signs.length) {
      const larger = new Int32Array(2 * this.signs.length);
      larger.set(this.signs);
      this.signs = larger;
    }
    this.signs.set(signsOf(vector), at * SIGN_WORDS);
  }

  /** The closest first, each with its cosine similarity. */
  nearest(vector: Int8Array, count: number, accepts = (_: Key) => true): [Key, number][] {
    const wanted = signsOf(vector);
    const { keys, signs } = this;
    // The keys at each distance, as linked lists of positions.
    const first = new Int32Array(DIMENSIONS + 1).fill(-1);
    const next = new Int32Array(keys.length);
    for (let at = 0; at < keys.length; at++) {
      let distance = 0;
      for (let word = 0; word < SIGN_WORDS; word++)
        distance += bitCount((wanted[word] as number) ^ (signs[at * SIGN_WORDS + word] as number));
      next[at] = first[distance] as number;
      first[distance] = at;
    }

    const close: [Key, number][] = [];
    for (let distance = 0; distance <= DIMENSIONS && close.length < count * OVERSAMPLING; distance++) {
      for (let at = first[distance] as number; at >= 0; at = next[at] as number) {
        const key = keys[at] as Key;
        if (accepts(key)) close.push([key, cosine(vector, this.vectors[at] as Int8Array)]);
      }
    }
    return close.sort(([, a], [, b]) => b - a).slice(0, count);
  }
}

export function cosine(a: Int8Array, b: Int8Array): number {
  let sum = 0;
  for (let at = 0; at < DIMENSIONS; at++) sum = (sum + (a[at] as number) * (b[at] as number)) | 0;
  return Math.min(1, sum / SCALE ** 2);
}

function signsOf(vector: Int8Array): Int32Array {
  const signs = new Int32Array(SIGN_WORDS);
  for (let at = 0; at < DIMENSIONS; at++)
    signs[at >> 5] = (signs[at >> 5] as number) | (((vector[at] as number) >>> 31) << at);
  return signs;
}

function bitCount(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
