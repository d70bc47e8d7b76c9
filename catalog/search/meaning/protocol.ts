// What passes between Helios and the process that runs the model.

export const DIMENSIONS = 384;

/** Vectors are of unit length, multiplied by this to fill a byte: hardly any coordinate is beyond ±0.3. */
export const SCALE = 400;

export interface Embedding {
  /** Null for what the model cannot read as a word. */
  vector: Int8Array | null;
  /** The model's vocabulary has it as one token, so it is not a typo. */
  isRealWord: boolean;
}

/** Single words, or one text that is read as a whole. */
export type Request = { words: string[] } | { text: string };

export type Reply = { embeddings: Embedding[] } | { error: string };
