// The entry point of the process that runs the model. It answers each request in turn.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { env, InferenceSession, Tensor } from "onnxruntime-web";
import { messageOf } from "#catalog/util/errors.ts";
import { TOKENIZER_FILE, WEIGHTS_FILE } from "./model-files.ts";
import { DIMENSIONS, type Embedding, type Reply, type Request, SCALE } from "./protocol.ts";

env.wasm.numThreads = 1;

/**
 * Unrelated words. Their mean vector is subtracted, since what all single words share would otherwise look like
 * similarity.
 */
const ASSORTED_WORDS = `
  anchor basket candle desert engine feather garden hammer island jacket kitchen ladder mirror needle ocean
  pencil rabbit shadow tunnel valley window arrive borrow divide explain follow gather imagine measure notice
  prepare repeat ancient bitter careful distant equal formal gentle narrow method region status system theory
  volume period source`
  .trim()
  .split(/\s+/);

const LETTERS_PER_PIECE = 2.5;
/** The time to read a text grows with this, and more found no more. */
const TOKENS_READ = 48;

const folder = process.argv[2] as string;

async function load() {
  const tokenizer = new Tokenizer(JSON.parse(readFileSync(join(folder, TOKENIZER_FILE), "utf8")), {});
  const session = await InferenceSession.create(readFileSync(join(folder, WEIGHTS_FILE)));

  /** The words must have the same number of tokens, so that none needs padding. */
  async function run(tokens: number[][]): Promise<number[][]> {
    const length = tokens[0]?.length ?? 0;
    const tensor = (value: (id: number) => number) =>
      new Tensor(
        "int64",
        BigInt64Array.from(tokens.flat(), (id) => BigInt(value(id))),
        [tokens.length, length],
      );
    const inputs = {
      input_ids: tensor((id) => id),
      attention_mask: tensor(() => 1),
      token_type_ids: tensor(() => 0),
    };
    const states = (await session.run(inputs)).last_hidden_state?.data as Float32Array;
    const state = (row: number) => states.subarray(row * DIMENSIONS, (row + 1) * DIMENSIONS);
    return tokens.map((ids, word) => unit(mean(ids.map((_, at) => state(word * length + at)))));
  }

  async function embed(words: string[], centre: number[]): Promise<Embedding[]> {
    const entries = words.map((word) => ({ word, ids: tokenizer.encode(word).ids }));
    const piecesOf = ({ ids }: { ids: number[] }) => ids.length - 2;
    // A word that splits into tokens of a letter or two is a code or a typo, and would seem similar to any other such
    // word.
    const readable = entries.filter((entry) => entry.word.length / piecesOf(entry) >= LETTERS_PER_PIECE);
    const vectors = new Map<string, Int8Array>();
    for (const pieces of new Set(readable.map(piecesOf))) {
      const batch = readable.filter((entry) => piecesOf(entry) === pieces);
      for (const [at, vector] of (await run(batch.map(({ ids }) => ids))).entries()) {
        const bytes = bytesOf(unit(vector.map((value, index) => value - (centre[index] as number))));
        vectors.set(batch[at]?.word as string, bytes);
      }
    }
    return entries.map((entry) => ({
      vector: vectors.get(entry.word) ?? null,
      isRealWord: piecesOf(entry) === 1,
    }));
  }

  const centre = mean(await run(ASSORTED_WORDS.map((word) => tokenizer.encode(word).ids)));
  async function embedText(text: string): Promise<Embedding[]> {
    const { ids } = tokenizer.encode(text);
    const [vector = []] = await run([ids.toSpliced(TOKENS_READ - 1, ids.length - TOKENS_READ)]);
    return [{ vector: bytesOf(vector), isRealWord: false }];
  }
  return (request: Request) => ("text" in request ? embedText(request.text) : embed(request.words, centre));
}

const bytesOf = (vector: number[]) =>
  Int8Array.from(vector, (value) => Math.max(-127, Math.min(127, Math.round(value * SCALE))));

function mean(vectors: ArrayLike<number>[]): number[] {
  const sums = new Array<number>(DIMENSIONS).fill(0);
  for (const vector of vectors)
    for (let at = 0; at < DIMENSIONS; at++) sums[at] = (sums[at] as number) + (vector[at] as number);
  return sums.map((sum) => sum / vectors.length);
}

function unit(vector: number[]): number[] {
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}

let loaded: ReturnType<typeof load> | undefined;

process.on("message", async (request: Request) => {
  loaded ??= load();
  const reply: Reply = await loaded
    .then(async (embed) => ({ embeddings: await embed(request) }))
    .catch((error) => ({ error: messageOf(error) }));
  process.send?.(reply, () => {});
});
