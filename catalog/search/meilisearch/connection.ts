import { Meilisearch, MeilisearchApiError } from "meilisearch";
import { type Catalog, lastingStateOf, latestChange } from "#catalog/store";
import { messageOf } from "#catalog/util/errors.ts";
import type { SearchIndex } from "../embedded/tables.ts";

type Settings = NonNullable<Catalog["settings"]["search"]["meilisearch"]>;

const SEARCH_PATIENCE_MS = 3_000;
const WRITE_PATIENCE_MS = 30_000;

export const isNotFound = (error: unknown): boolean =>
  error instanceof MeilisearchApiError && error.response.status === 404;

/** The configured server, and whether it worked when last asked. */
export class MeilisearchConnection {
  readonly forSearching: Meilisearch;
  readonly forWriting: Meilisearch;
  readonly uid: string;
  /** Set by a failed call. Only a sync that succeeds clears it, so searches do not each wait to fail. */
  failure: string | undefined;

  constructor(
    private readonly catalog: Catalog,
    { url, key, index }: Settings,
  ) {
    this.forSearching = new Meilisearch({ host: url, apiKey: key, timeout: SEARCH_PATIENCE_MS });
    this.forWriting = new Meilisearch({ host: url, apiKey: key, timeout: WRITE_PATIENCE_MS });
    this.uid = index;
  }

  /** While Meilisearch lags, the embedded index serves, so that an edit is found straight away. */
  canServe({ meilisearchPosition }: SearchIndex): boolean {
    return !this.failure && meilisearchPosition === latestChange(this.catalog);
  }

  fail(error: unknown): void {
    this.failure = messageOf(error);
  }

  /** For everyone, so it leaves out the cause, which may name the server. */
  get notice(): string | undefined {
    return this.failure && "Meilisearch is not available, so these results come from the embedded index.";
  }
}

export const connectionOf = lastingStateOf("search.meilisearch", (catalog) => {
  const { meilisearch } = catalog.settings.search;
  return meilisearch && new MeilisearchConnection(catalog, meilisearch);
});
