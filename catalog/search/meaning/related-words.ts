import { gt } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { type Catalog, lastingStateOf } from "#catalog/store";
import { param } from "#db/queries.ts";
import { wordVectors } from "#db/schema/search.ts";
import type { QueryText } from "../query/query-text.ts";
import { mayHaveMeaning } from "./learn-words.ts";
import { modelOf } from "./model.ts";
import type { Embedding } from "./protocol.ts";
import { VectorSpace } from "./vector-space.ts";

export interface Meaning {
  isRealWord: boolean;
  /** The catalog's closest words, closest first, with their cosine similarity. */
  related: Map<string, number>;
}

const LEAST_SIMILARITY = 0.3;
const MAX_RELATED = 80;

/** The vectors of the catalog's words, and what has been found close to typed ones. */
class WordSpace {
  readonly vectors = new VectorSpace<string>();
  readonly meanings = new LRUCache<string, Meaning>({ max: 2_000 });
  private readonly after;
  private lastId = 0;

  constructor({ db }: Catalog) {
    this.after = db
      .select()
      .from(wordVectors)
      .where(gt(wordVectors.id, param("id")))
      .prepare();
  }

  catchUp(): void {
    const rows = this.after.all({ id: this.lastId });
    for (const { id, word, vector } of rows) {
      this.vectors.set(word, vector);
      this.lastId = id;
    }
    if (rows.length > 0) this.meanings.clear();
  }

  meaningOf({ vector, isRealWord }: Embedding): Meaning {
    const close = vector ? this.vectors.nearest(vector, MAX_RELATED) : [];
    return { isRealWord, related: new Map(close.filter(([, similarity]) => similarity >= LEAST_SIMILARITY)) };
  }
}

const spaceOf = lastingStateOf("search.words", (catalog) => new WordSpace(catalog));

/** By typed word. A long question gets none, as its own words say enough. Nor does a name, which is meant as it is. */
export async function meaningsOf(catalog: Catalog, wording: QueryText): Promise<Map<string, Meaning>> {
  const meanings = new Map<string, Meaning>();
  const model = modelOf(catalog);
  if (!model || wording.isLong || wording.text.includes("_")) return meanings;
  const space = spaceOf(catalog);
  space.catchUp();

  const typed = wording.words.filter(({ text, isLiteral }) => !isLiteral && mayHaveMeaning(text));
  const unread = typed.filter(({ text }) => !space.meanings.has(text));
  const words = unread.flatMap(({ text, isAcronym }) => (isAcronym || space.vectors.get(text) ? [] : text));
  const embeddings =
    (words.length > 0 && space.vectors.size > 0 && (await model.embedForSearch({ words }))) || [];
  for (const { text } of unread) {
    const vector = space.vectors.get(text);
    const embedding = vector ? { vector, isRealWord: false } : embeddings[words.indexOf(text)];
    if (embedding) space.meanings.set(text, space.meaningOf(embedding));
  }
  for (const { text } of typed) {
    const meaning = space.meanings.get(text);
    if (meaning) meanings.set(text, meaning);
  }
  return meanings;
}
