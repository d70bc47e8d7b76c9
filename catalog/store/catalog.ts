import { type CatalogSettings, catalogSettings } from "#catalog/model/settings/catalog.ts";
import { HeliosError, messageOf } from "#catalog/util/errors.ts";
import { type Database, openDatabase } from "#db/open.ts";
import { closeReaders } from "#db/readers.ts";
import { revisionOfRules, type SettingsInForce, settingsInForce } from "./rules.ts";

export interface Catalog {
  db: Database;
  /** The data folder's rules as they are now. Another process may change them, so keep no copy. */
  readonly settings: SettingsInForce;
  /** What this process was given. Once the data folder has rules, it adds only what is no rule. */
  ownSettings: CatalogSettings;
  dataFolder: string;
  /** The clock, which tests move. */
  now(): number;
  /** See `stateOf` and `lastingStateOf`. */
  state: Map<string, unknown>;
  followers: EditFollowers;
  /** See `wake`. */
  wakeUps: EventTarget;
}

/** How the features above the store hear of people's edits; see `commitEdits`. */
export interface EditFollowers {
  /** Inside the transaction, for the edits after `revision`. */
  onEdits(catalog: Catalog, revision: number): void;
  /** Inside the transaction, unless it changed many assets. */
  onFewChanged(catalog: Catalog, assetIds: number[]): void;
  /** The changes are those of the feed after `since`. */
  afterCommit(catalog: Catalog, changes: { since: number; areMany: boolean }): Promise<void>;
}

export async function openStore(
  dataFolder: string,
  ownSettings: CatalogSettings,
  followers: EditFollowers,
): Promise<Catalog> {
  const db = await openDatabase(dataFolder).catch((cause) => {
    throw new HeliosError("unavailable", `Cannot open the data folder ${dataFolder}: ${messageOf(cause)}`, {
      cause,
    });
  });
  const read = (own: CatalogSettings) => ({
    own,
    revision: revisionOfRules(db),
    settings: settingsInForce(db, own),
  });
  let known = read(ownSettings);
  let isChecked = false;
  const catalog: Catalog = {
    db,
    ownSettings,
    dataFolder,
    now: Date.now,
    state: new Map(),
    followers,
    wakeUps: new EventTarget(),
    get settings() {
      if (known.own !== this.ownSettings) known = read(this.ownSettings);
      // Once between two awaits: a loop then pays for one query, and sees one set of rules throughout.
      if (!isChecked && db.$client.open) {
        if (known.revision !== revisionOfRules(db)) known = read(this.ownSettings);
        isChecked = true;
        queueMicrotask(() => {
          isChecked = false;
        });
      }
      return known.settings;
    },
  };
  return catalog;
}

/**
 * The unfiltered catalog behind a visible one; see `asSeenBy`. Use it for writing, and for rules that must consider
 * hidden data. If you read it for a response, you must leave hidden data out yourself.
 */
export const wholeOf = (catalog: Catalog): Catalog =>
  "caller" in catalog ? Object.getPrototypeOf(catalog) : catalog;

/** Many reads in a row. Outside a transaction each takes and frees a lock, which costs several times a look-up. */
export const inSnapshot = <T>({ db: { $client } }: Catalog, read: () => T): T =>
  $client.inTransaction ? read() : $client.transaction(read)();

/** Has a recurring job of this process run within moments; see catalog/background/jobs.ts. */
export function wake(catalog: Catalog, job: "alerts" | "catching up"): void {
  catalog.wakeUps.dispatchEvent(new Event(job));
}

/** What another thread needs to open the same catalog. It leaves out the rest of a configuration. */
export function openingOf({ dataFolder, ownSettings }: Catalog) {
  const keys = Object.keys(catalogSettings.shape) as (keyof CatalogSettings)[];
  return {
    dataFolder,
    settings: Object.fromEntries(keys.map((key) => [key, ownSettings[key]])) as CatalogSettings,
  };
}

export function closeCatalog(catalog: Catalog): void {
  closeReaders(catalog.db);
  catalog.db.$client.close();
}

/**
 * Declares a value that is made on first use and kept with the catalog. It is made again when the settings
 * change, or the version, which a cheap query gives for the data that the value rests on.
 */
export function stateOf<T>(
  key: string,
  create: (catalog: Catalog) => T,
  versionOf?: (catalog: Catalog) => unknown,
): (catalog: Catalog) => T {
  const bySettings = lastingStateOf(
    key,
    () => new WeakMap<SettingsInForce, { version: unknown; value: T }>(),
  );
  return (catalog) => {
    const { settings } = catalog;
    const version = versionOf?.(wholeOf(catalog));
    const known = bySettings(catalog).get(settings);
    if (known && known.version === version) return known.value;
    const value = create(wholeOf(catalog));
    bySettings(catalog).set(settings, { version, value });
    return value;
  };
}

/** Like `stateOf`, but survives a change of settings. For a connection, or work that is waiting. */
export function lastingStateOf<T>(key: string, create: (catalog: Catalog) => T): (catalog: Catalog) => T {
  return (catalog) => {
    if (!catalog.state.has(key)) catalog.state.set(key, create(wholeOf(catalog)));
    return catalog.state.get(key) as T;
  };
}
