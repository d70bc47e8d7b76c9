import { count } from "drizzle-orm";
import type { Catalog } from "#catalog/store";
import { inGroups } from "#catalog/util/pacing.ts";
import { wordVectors } from "#db/schema/search.ts";
import { write } from "#db/write.ts";
import { saveIndex, servingIndex, sqlFor } from "../embedded/tables.ts";
import { isStopWord } from "../text/words.ts";
import type { Model } from "./model.ts";

/** Bounds the time to embed a catalog of any size. Words from names come first, then the commonest. */
const MAX_WORDS = 40_000;

/** Few enough that a search which needs the model does not wait long behind them. */
const WORDS_PER_CALL = 64;

/** The model knows English. */
export const mayHaveMeaning = (word: string): boolean => /^[a-z]{3,24}$/.test(word) && !isStopWord(word);

/** Embeds the words that are new to the catalog. A match through a related word can be shown like any other. */
export async function embedNewWords(catalog: Catalog, model: Model, signal?: AbortSignal): Promise<void> {
  const { db } = catalog;
  const index = servingIndex(catalog);
  if (!index) return;
  const sql = sqlFor(catalog, index.id);
  const lastWord = sql<number | null>("select max(id) from $words").pluck().get() ?? 0;
  if (lastWord <= index.lastLearnedWord) return;

  const room = MAX_WORDS - (db.select({ known: count() }).from(wordVectors).get()?.known ?? 0);
  const words = sql<string>(`
    select word from $words where id > ? and word not in (select word from word_vectors) and word not glob '*[^a-z]*'
    order by in_name desc, uses desc limit ?`)
    .pluck()
    .all(index.lastLearnedWord, Math.max(room, 0))
    .filter(mayHaveMeaning);

  for (const batch of inGroups(words, WORDS_PER_CALL)) {
    const embeddings = signal?.aborted ? undefined : await model.embedInBackground({ words: batch });
    if (!embeddings) return;
    const rows = embeddings.flatMap(({ vector }, position) =>
      vector ? { word: batch[position] as string, vector: Buffer.from(vector) } : [],
    );
    if (rows.length > 0)
      await write(db, () => db.insert(wordVectors).values(rows).onConflictDoNothing().run());
  }
  await write(db, () => saveIndex(catalog, index.id, { lastLearnedWord: lastWord }));
}
