// A vector for each asset, which finds those that a question in everyday words is about.

import { gt } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { type Catalog, lastingStateOf } from "#catalog/store";
import { forEachPaced, inGroups } from "#catalog/util/pacing.ts";
import { listOf, param, preparedFor } from "#db/queries.ts";
import { assetVectors } from "#db/schema/search.ts";
import { write } from "#db/write.ts";
import { idsFrom, idsQuery, servingIndex, sqlFor } from "../embedded/tables.ts";
import type { QueryText } from "../query/query-text.ts";
import { isFunctionWord } from "../text/words.ts";
import { type Model, modelOf } from "./model.ts";
import { cosine, VectorSpace } from "./vector-space.ts";

/** Bounds time and memory in a catalog of any size. Those of the highest standing come first. */
const MAX_ASSETS = 20_000;
const ASSETS_PER_READ = 200;
const ASSETS_PER_WRITE = 32;

const SIMILAR_COUNT = 30;
const LEAST_SIMILARITY = 0.3;

/** A longer question says mostly what to work out, and its vector finds nothing that its words do not. */
const MOST_WORDS = 8;

const statements = preparedFor((db) => ({
  after: db
    .select({ id: assetVectors.id, assetId: assetVectors.assetId, vector: assetVectors.vector })
    .from(assetVectors)
    .where(gt(assetVectors.id, param("id"))),
  save: db.$prepare("insert or replace into asset_vectors (asset_id, gist, vector) values (?, ?, ?)"),
}));

const stateOf = lastingStateOf("search.assets", () => ({
  space: new VectorSpace<number>(),
  lastId: 0,
  queries: new LRUCache<string, Int8Array>({ max: 1_000 }),
  /** The index and revision at which no asset waited. */
  settled: { id: "", revision: 0 },
}));

/** The assets that have changed since a revision and are due a vector, by standing. */
async function waitingAssets(catalog: Catalog, indexId: string, since: number) {
  const sql = sqlFor(catalog, indexId);
  const changed = idsQuery(
    sql,
    `select id from (select id, revision from $documents where gist is not null order by prior desc, id limit ${MAX_ASSETS})
    where revision > ?`,
  );
  const due = sql<{ id: number; gist: string }>(`
    select chosen.id, chosen.gist from json_each(?) cross join $documents chosen on chosen.id = value
    left join asset_vectors on asset_id = chosen.id
    where chosen.gist is not null and asset_vectors.gist is not chosen.gist`);
  const waiting: { id: number; gist: string }[] = [];
  await forEachPaced(inGroups([...idsFrom(changed.get(since))], ASSETS_PER_READ), (ids) =>
    waiting.push(...due.all(listOf(ids))),
  );
  return waiting;
}

export interface EmbeddingOptions {
  signal?: AbortSignal;
  /** Is told how many assets wait, and may decline them. */
  agrees?(count: number): boolean;
}

/** Embeds the assets that are new, or are described anew. What is done stays done if it is stopped. */
export async function embedAssets(catalog: Catalog, model: Model, { signal, agrees }: EmbeddingOptions) {
  const index = servingIndex(catalog);
  const state = stateOf(catalog);
  const since = index?.id === state.settled.id ? state.settled.revision : 0;
  if (!index || index.revision === since) return;
  const waiting = await waitingAssets(catalog, index.id, since);
  if (waiting.length > 0 && agrees?.(waiting.length) === false) return;
  for (const batch of inGroups(waiting, ASSETS_PER_WRITE)) {
    const rows: [number, string, Buffer][] = [];
    for (const { id, gist } of batch) {
      const [{ vector } = {}] = (!signal?.aborted && (await model.embedInBackground({ text: gist }))) || [];
      if (!vector) return;
      rows.push([id, gist, Buffer.from(vector)]);
    }
    await write(catalog.db, () => {
      for (const row of rows) statements(catalog.db).save.run(...row);
    });
  }
  state.settled = index;
}

/** How close assets are to a query in meaning. */
export interface Likeness {
  /** A cosine. Undefined for an asset that has no vector yet. */
  of(id: number): number | undefined;
  nearest(accepts: (id: number) => boolean): number[];
}

/** Undefined for a name or a single word, which its letters and related words serve better. */
export function likenessTo(catalog: Catalog, wording: QueryText): Promise<Likeness | undefined> | undefined {
  const words = wording.words.filter(({ isIntent }) => !isIntent);
  const { text } = wording;
  const model = modelOf(catalog);
  const isProse = text.includes(" ") && (!text.includes("_") || wording.all.some(isFunctionWord));
  if (!model || !isProse || words.length < 2 || words.length > MOST_WORDS) return undefined;
  const state = stateOf(catalog);
  const { space, queries } = state;
  for (const { id, assetId, vector } of statements(catalog.db).after.all({ id: state.lastId })) {
    space.set(assetId, vector);
    state.lastId = id;
  }
  if (space.size === 0) return undefined;
  const known = queries.get(text);
  const embedding = known ? undefined : model.embedForSearch({ text });
  return Promise.resolve(embedding).then((embedded) => {
    const query = known ?? embedded?.[0]?.vector;
    if (!query) return undefined;
    queries.set(text, query);
    return {
      of(id) {
        const vector = space.get(id);
        return vector && cosine(query, vector);
      },
      nearest: (accepts) =>
        space
          .nearest(query, SIMILAR_COUNT, accepts)
          .flatMap(([id, similarity]) => (similarity >= LEAST_SIMILARITY ? id : [])),
    };
  });
}
