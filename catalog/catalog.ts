import { type Database, openDatabase } from "#db/open.ts";
import { chooseLayers, type Layer } from "./inventory/layer-presets.ts";
import { HeliosError, messageOf } from "./model/errors.ts";
import type { CatalogSettings } from "./settings.ts";

export interface Catalog {
  db: Database;
  settings: CatalogSettings & { layers: Layer[] };
  dataFolder: string;
  /** The clock, which tests move. */
  now(): number;
  /** State that lives as long as the catalog is open; see `stateOf`. */
  state: Map<string, unknown>;
}

export async function openCatalog(dataFolder: string, settings: CatalogSettings): Promise<Catalog> {
  const db = await openDatabase(dataFolder).catch((cause) => {
    throw new HeliosError("unavailable", `Cannot open the data folder ${dataFolder}: ${messageOf(cause)}`, {
      cause,
    });
  });
  const layers = chooseLayers(settings.layers, settings.conventions.preset);
  return { db, settings: { ...settings, layers }, dataFolder, now: Date.now, state: new Map() };
}

export function closeCatalog(catalog: Catalog): void {
  catalog.db.$client.close();
}

/** Declares state that is made on first use and kept with the catalog. */
export function stateOf<T>(key: string, create: (catalog: Catalog) => T): (catalog: Catalog) => T {
  return (catalog) => {
    if (!catalog.state.has(key)) catalog.state.set(key, create(catalog));
    return catalog.state.get(key) as T;
  };
}
