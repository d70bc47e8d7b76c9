import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { EnqueuedTask, Settings } from "meilisearch";
import { birthOf, type Catalog, changesAfter } from "#catalog/store";
import { acquireLock } from "#db/lock.ts";
import { write } from "#db/write.ts";
import { documentOf, profilesWithDatasets, type SearchDocument } from "../documents.ts";
import { readIndex } from "../embedded/reader.ts";
import { type SearchIndex, saveIndex, servingIndex } from "../embedded/tables.ts";
import { DEEPEST_RESULT } from "../engine.ts";
import { gradeOf, termsOf } from "../terms.ts";
import { analyse } from "../text/words.ts";
import { isNotFound, type MeilisearchConnection } from "./connection.ts";
import { PLACE_FIELDS } from "./retrieve.ts";

const SETTINGS: Settings = {
  searchableAttributes: ["name", "dataset", "prominentText", "otherText"],
  filterableAttributes: ["id", "group", "member", "prominent", ...PLACE_FIELDS],
  sortableAttributes: ["id", "prior", "reads", "modifiedAt", "sortName"],
  rankingRules: ["sort", "words", "attribute", "prior:desc"],
  // Helios has already corrected typos, using only words that the caller may see.
  typoTolerance: { enabled: false },
  pagination: { maxTotalHits: DEEPEST_RESULT },
  faceting: { maxValuesPerFacet: 10_000_000 },
};

/** A special document, in no facet group, that records which index and position the others are a copy of. */
interface Marker {
  id: 0;
  /** Tells one catalog from another. */
  birth?: number;
  indexId: string;
  position: number;
}

const ASSETS_PER_READ = 25;
const ASSETS_PER_TASK = 1_000;
const TASK_PATIENCE_MS = 600_000;
const PROMINENT_STRENGTH = 0.3;

/** Sends the changes that Meilisearch lacks. Where it holds no true copy, builds one beside it and swaps them. */
export async function syncMeilisearch(
  catalog: Catalog,
  connection: MeilisearchConnection,
  signal?: AbortSignal,
) {
  const release = await acquireLock(catalog.dataFolder, "meilisearch", { signal });
  try {
    const index = servingIndex(catalog);
    if (index) await new Sync(catalog, connection, index, signal).run();
    connection.failure = undefined;
  } catch (error) {
    if (!signal?.aborted) connection.fail(error);
  } finally {
    release();
  }
}

class Sync {
  private readonly client;

  constructor(
    private readonly catalog: Catalog,
    private readonly connection: MeilisearchConnection,
    private readonly index: SearchIndex,
    private readonly signal?: AbortSignal,
  ) {
    this.client = connection.forWriting;
  }

  async run(): Promise<void> {
    const { uid, forSearching } = this.connection;
    const marker = await forSearching
      .index(uid)
      .getDocument<Marker>(0)
      .catch((error) => (isNotFound(error) ? undefined : Promise.reject(error)));
    if (marker?.birth && marker.indexId !== this.index.id && marker.birth !== birthOf(this.catalog.db))
      throw new Error(
        `Its index ${uid} is another catalog's. Set search.meilisearch.index, or delete that index.`,
      );
    // The two disagree once either side has been wiped or restored from a backup.
    if (marker?.indexId === this.index.id && marker.position === this.index.meilisearchPosition) {
      await this.send(uid, marker.position, (position) => this.save(position));
    } else await this.rebuild(uid);
  }

  private async rebuild(uid: string): Promise<void> {
    const spare = `${uid}-next`;
    await this.save(null);
    await this.complete(this.client.deleteIndex(spare), "index_not_found");
    await this.complete(this.client.createIndex(uid, { primaryKey: "id" }), "index_already_exists");
    await this.complete(this.client.createIndex(spare, { primaryKey: "id" }));
    await this.complete(this.client.index(spare).updateSettings(SETTINGS));
    await this.complete(this.client.index(spare).addDocuments([this.markerAt(0)]));
    const position = await this.send(spare, 0);
    // The client's own method requires a `rename` key, which older servers refuse.
    const swap = { path: "swap-indexes", body: [{ indexes: [uid, spare] }] };
    await this.complete(this.client.httpRequest.post<EnqueuedTask>(swap));
    await this.save(position);
    await this.complete(this.client.deleteIndex(spare));
  }

  /**
   * Sends changes only as far as the embedded index has got, since the facet groups come from there. Returns the
   * position reached.
   */
  private async send(uid: string, from: number, onSent?: (position: number) => Promise<void>) {
    const target = this.client.index(uid);
    let position = from;
    while (position < this.index.position) {
      const changes = changesAfter(this.catalog, position, ASSETS_PER_TASK).filter(
        (change) => change.position <= this.index.position,
      );
      const ids = changes.map(({ assetId }) => assetId);
      const documents: { id: number }[] = [];
      for (let at = 0; at < ids.length; at += ASSETS_PER_READ) {
        documents.push(...this.read(ids.slice(at, at + ASSETS_PER_READ)));
        await nextTurn(undefined, { signal: this.signal });
      }
      const present = new Set(documents.map(({ id }) => id));
      const gone = ids.filter((id) => !present.has(id));
      position = changes.at(-1)?.position ?? this.index.position;
      if (gone.length > 0) await this.complete(target.deleteDocuments(gone));
      await this.complete(target.addDocuments([...documents, this.markerAt(position)]));
      await onSent?.(position);
    }
    return position;
  }

  private read(ids: number[]) {
    const documents = readIndex(this.catalog, ({ groupOf, priorOf }) =>
      profilesWithDatasets(this.catalog, ids).flatMap(({ asset, dataset }) => {
        const document = documentOf(this.catalog, asset, dataset);
        return document ? { ...fieldsOf(document), group: groupOf[asset.id], prior: priorOf[asset.id] } : [];
      }),
    );
    if (!documents) throw new Error("The embedded index was lost while it was being copied.");
    return documents;
  }

  private markerAt(position: number): Marker {
    return { id: 0, birth: birthOf(this.catalog.db), indexId: this.index.id, position };
  }

  private save(meilisearchPosition: number | null): Promise<void> {
    return write(this.catalog.db, () => saveIndex(this.catalog, this.index.id, { meilisearchPosition }));
  }

  /** A task that fails does not throw by itself. */
  private async complete(enqueued: Promise<EnqueuedTask>, harmlessError?: string): Promise<void> {
    const { taskUid } = await enqueued;
    const deadline = Date.now() + TASK_PATIENCE_MS;
    for (;;) {
      const { status, error } = await this.client.tasks.getTask(taskUid);
      if (status === "succeeded" || (error && error.code === harmlessError)) return;
      if (status === "failed" || status === "canceled" || Date.now() > deadline) {
        throw new Error(error?.message ?? `Its task ${taskUid} is ${status}.`);
      }
      await sleep(20, undefined, { signal: this.signal });
    }
  }
}

function fieldsOf(document: SearchDocument) {
  const { asset, texts, mainId } = document;
  const codes = new Map(termsOf(document));
  const terms = [...codes.keys()];
  const isProminent = (term: string) => gradeOf(codes.get(term) ?? "00").strength >= PROMINENT_STRENGTH;
  const termsAt = (place: number) => terms.filter((term) => gradeOf(codes.get(term) ?? "00").place === place);
  const wordTerms = (list: string[]) => [...new Set(list.flatMap((text) => analyse(text).terms))];
  const allWords = wordTerms(Object.values(texts).flat());
  return {
    id: asset.id,
    name: wordTerms([...texts.name, ...texts.aliases]).join(" "),
    dataset: wordTerms(texts.dataset).join(" "),
    prominentText: allWords.filter(isProminent),
    otherText: allWords.filter((term) => !isProminent(term)),
    ...Object.fromEntries(PLACE_FIELDS.map((field, place) => [field, termsAt(place)])),
    prominent: terms.filter(isProminent),
    member: mainId ? asset.id : undefined,
    reads: asset.usage?.reads ?? 0,
    modifiedAt: asset.modifiedAt ?? 0,
    sortName: asset.shortName.toLowerCase(),
  };
}
